"""A small instruction model plays TriPeaks, with and without the tips in its prompt.

    pip install transformers
    python examples/language_model.py [MODEL] [DEALS]

The model comes from Hugging Face, and runs on the CPU. Stop the script at any time: its replies are
in transcript.jsonl, and the next run goes on from there.
"""

import sys
from collections.abc import Callable

import pyragym
from pyragym.agents import TextAgent

MODEL, DEALS = "HuggingFaceTB/SmolLM2-135M-Instruct", 10


def local_model(name: str) -> Callable[[str], str]:
    """For a hosted model, call its client here, and give `TextAgent` a `concurrency` above 1."""
    from transformers import pipeline

    chat = pipeline("text-generation", name, dtype="float32")

    def ask(prompt: str) -> str:
        # So small a model rambles, unless its reply is begun for it and cut off after the move.
        messages = [
            {"role": "user", "content": prompt},
            {"role": "assistant", "content": "<answer>"},
        ]
        stops = {"stop_strings": ["</", ".", "\n"], "tokenizer": chat.tokenizer}
        (answer,) = chat(messages, max_new_tokens=8, do_sample=False, **stops)
        return answer["generated_text"][-1]["content"]

    return ask


def main(model: str = MODEL, deals: int | str = DEALS) -> None:
    ask = local_model(model)
    readers = [
        TextAgent(ask, "tripeaks", name, tips=tips, retries=1, transcript="transcript.jsonl")
        for name, tips in ((model, False), (f"{model} with tips", True))
    ]
    print(pyragym.evaluate("tripeaks", [*readers, "random"], int(deals), baseline="random"))


if __name__ == "__main__":
    main(*sys.argv[1:])
