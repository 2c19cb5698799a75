"""What the agents know about the drinking game."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.family import AgentMaker, Equilibrium, FamilyAgents, Habits
from pyragym.agents.core.tip_selection import TipSelection
from pyragym.agents.drinking import odds, scripted, training
from pyragym.agents.drinking.features.countables import COUNTABLES
from pyragym.agents.drinking.features.past import TIERS
from pyragym.agents.drinking.readable import ReadableView
from pyragym.agents.drinking.response.search import LocalBestResponse
from pyragym.agents.drinking.response.values import expected_gains
from pyragym.agents.drinking.tips import ADVICE, TIPS, WEIGHTS, play_by_tips, settings_of
from pyragym.agents.drinking.tracker import Tracker
from pyragym.agents.drinking.tree import public_tree
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.drinking.options import SOLVED
from pyragym.envs.games import Game


class DrinkingAgents(FamilyAgents):
    tips = TIPS
    advice = ADVICE
    simple_player = "odds"
    features = TIERS
    countables = COUNTABLES
    readable_view = ReadableView

    report_deals = 2000
    explanation_deals = 1000
    tip_study_deals = 10_000  # eight players play each from every seat, and effects are large
    tip_study_opponent = "mixed"

    def tip_weights(self, game: Game) -> Mapping[str, float]:
        return WEIGHTS

    def tips_agent(
        self, name: str, game: Game, tips: TipSelection, weights: Mapping[str, float]
    ) -> Agent:
        return scripted.ScriptedAgent(name, game, play_by_tips, settings_of(tips, weights))

    def why_tips_do_not_apply(self, game: Game) -> str | None:
        if _is_quick(game):
            return "the tips are about bluffing, which quick mode lacks; use drinking-bluff"
        return None

    def scripted_agents(self, game: Game) -> Mapping[str, AgentMaker]:
        styles = scripted.BLUFF_STYLES + (scripted.QUICK_STYLES if _is_quick(game) else ())
        makers = {style: functools.partial(scripted.styled_agent, style) for style in styles}
        can_slip = np.min(game.options.get("recall", 1)) < 1
        return {
            **makers,
            "mixed": scripted.MixedAgent,
            **({"tracker": Tracker} if can_slip else {}),
        }

    def networks(self, game: Game) -> Mapping[str, str]:
        if game.preset in SOLVED:
            return {}
        if _is_quick(game):
            return {"best": "drinking-quick"}
        return {"best": f"bluff-{game.options['objective']}", "solid": "solid"}

    def equilibrium(self, game: Game) -> Equilibrium | None:
        from pyragym.agents.drinking.cfr import CfrAgent  # not before, as it is also run by -m

        if game.preset not in SOLVED:
            return None
        return Equilibrium(functools.partial(public_tree, game.preset), "cfr", CfrAgent)

    def local_best_responses(self, target: Agent, base: Agent) -> list[Agent]:
        if _is_quick(target.game):  # no hand is hidden
            return []
        if target.game.preset in SOLVED:  # a whole game is only a few claims
            return [LocalBestResponse(target, base, worlds=256, whole_game=True)]
        return [
            LocalBestResponse(target, base, worlds=256, whole_game=False),
            LocalBestResponse(target, base, worlds=64, whole_game=True),
        ]

    def outlook(self, agent: Agent, views: States) -> tuple[Array, str]:
        """By playouts. Sips are paid as they happen, so those can stop early, with less noise."""
        whole_game = agent.game.options["objective"] == "titles"
        gain = "the score at the end" if whole_game else "the gain by the end of this turn"
        return expected_gains(agent, views, whole_game), f"{gain}, if all play alike"

    def open_spiel_game(self, game: Game) -> Any:
        from pyragym.agents.drinking.open_spiel import spiel_game  # needs the extra

        return spiel_game(game)

    def habits(self, game: Game) -> Habits | None:
        if _is_quick(game):
            return None
        tables = game.blank_states(game.options["rows"])
        tables["row"] = range(1, len(tables) + 1)
        rates = {"bluff": odds.balanced_bluff_rate, "call": odds.balanced_call_rate}
        return Habits(
            "Bluffs and calls",
            "Claims among the turns without the rank, and calls among the claims faced, in the "
            "games above. The dashed line is the rate at which the other side is indifferent.",
            {habit: [min(rate(table), 1) for table in tables] for habit, rate in rates.items()},
        )

    def ppo_settings(self, game: Game) -> Mapping[str, Any]:
        if game.preset in SOLVED:
            return training.SOLVED
        return training.QUICK if _is_quick(game) else training.BLUFF

    def response_settings(self, game: Game) -> Mapping[str, Any]:
        return {} if game.preset in SOLVED or _is_quick(game) else training.FORESIGHT

    def mlp_settings(self, game: Game) -> Mapping[str, Any]:
        return training.MLP if game.preset in SOLVED or _is_quick(game) else training.BLUFF_MLP


def _is_quick(game: Game) -> bool:
    return bool(game.options["mode"] == "quick")
