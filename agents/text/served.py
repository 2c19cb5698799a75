"""`openai:MODEL`: a language model on any server that speaks OpenAI's chat protocol."""

from typing import Any

from pyragym.agents.core.keywords import defaults_of, spell_keywords
from pyragym.agents.spec import AgentSpec
from pyragym.agents.text.agent import TextAgent
from pyragym.envs.errors import UserError, import_extra
from pyragym.envs.games import Game


def served_agent(spec: AgentSpec, game: Game) -> TextAgent:
    """The keywords that `TextAgent` does not take go into each request, as `temperature` does."""
    openai = import_extra("openai", "openai")
    try:
        client = openai.OpenAI()  # it reads OPENAI_BASE_URL and OPENAI_API_KEY
    except openai.OpenAIError as error:
        raise UserError(
            f"{spec.text} needs OPENAI_API_KEY, which may be any word for a server of your own, "
            "and OPENAI_BASE_URL for any server but OpenAI's"
        ) from error
    ours = defaults_of(TextAgent, 0).keys() - {"ask", "game", "name"}
    settings = {name: value for name, value in spec.keywords.items() if name in ours}
    request = {name: value for name, value in spec.keywords.items() if name not in ours}

    def ask(prompt: str) -> Any:
        messages = [{"role": "user", "content": prompt}]
        reply = client.chat.completions.create(model=spec.argument, messages=messages, **request)
        return reply.choices[0].message.content

    # Stored replies are found by this name, so it has only what can change a reply.
    model = ":".join(filter(None, ["openai", spec.argument, spell_keywords(request)]))
    agent = TextAgent(ask, game, model, **settings)
    agent.name = spec.text
    return agent
