"""Playing the drinking game, with people and agents at one keyboard."""

import contextlib
import functools
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from pyragym.agents.built_in import expert_name
from pyragym.agents.core.agent import Agent
from pyragym.agents.registry import make_agent
from pyragym.agents.seating import Seating, Turn
from pyragym.envs.compiled.jit import State, States
from pyragym.envs.core.cards import card_name
from pyragym.envs.core.scene import CARD_HEIGHT, CARD_WIDTH, Label, Scene, Sprite
from pyragym.envs.drawing import NOBODY, scene_of
from pyragym.envs.drinking import typed_moves
from pyragym.envs.drinking.state import CONTINUE, CONTINUING, GIVING
from pyragym.envs.drinking.text import Narrator, describe_action
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game
from pyragym.terminal import console
from pyragym.terminal.sitting import Sitting

AGENT_PREFIX = "agent:"
LONGEST_NAME = 60


def seat_players(game: Game, given: Sequence[str]) -> tuple[list[str], dict[int, Agent]]:
    """Every seat's name, and the agents by seat. `tips` takes the seats that are left."""
    if len(given) > game.players:
        raise UserError(f"{len(given)} players are named, and {game} seats {game.players}")
    entries = [*(given or ["Player"]), *[f"{AGENT_PREFIX}tips"] * game.players][: game.players]
    names, agents = [entry.strip() for entry in entries], {}
    people = [name.casefold() for name in names if not name.startswith(AGENT_PREFIX)]
    for name, count in Counter(people).items():
        if count > 1:
            raise UserError(f"two players are called {name!r}; give each a name of their own")
        if not 1 <= len(name) <= LONGEST_NAME or name in ("pass", "quit", "exit"):
            raise UserError(
                f"a name needs 1 to {LONGEST_NAME} characters, and cannot be pass, quit or exit"
            )
    for seat, entry in enumerate(entries):
        if names[seat].startswith(AGENT_PREFIX):
            agent = entry.strip().removeprefix(AGENT_PREFIX)
            agents[seat] = make_agent(agent, game)
            spellings = itertools.chain([agent], (f"{agent}#{n}" for n in itertools.count(2)))
            taken = [name.casefold() for name in names]
            names[seat] = next(name for name in spellings if name.casefold() not in taken)
    return names, agents


class Table:
    def __init__(self, sitting: Sitting, agents: Mapping[int, Agent]) -> None:
        self.sitting, self.agents = sitting, agents
        self.game, self.names = sitting.game, sitting.replay.players
        self.people = [seat for seat in range(self.game.players) if seat not in agents]

    def play(self) -> None:
        """One deal, until the players ask for another."""
        sitting, players = self.sitting, self.game.players
        self._keys = sitting.rng.integers(2**63, size=(1, players)).astype(np.uint64)
        self._seating: Seating | None = None
        self._at_keyboard, self._told = NOBODY, dict.fromkeys(self.people, 0)
        console.say(f"{sitting.title()}. Type hint for advice, or quit to save and leave.")
        state = sitting.state
        if not state[0].quick and state[0].legal:
            for seat in self.people:
                self._show_secretly(seat, "your hand", state[0].pictures[seat, : state[0].hand])
        while state[0].legal:
            self._take_turn(state)
            state = sitting.state
        sitting.save()
        self._show_table(state, since_move=0)
        if console.choose("Play again? (yes or no)", "yes", "no") == "no":
            raise console.Quit

    def _take_turn(self, state: States) -> None:
        sitting, seat = self.sitting, int(state[0].seat)
        if state[0].phase == CONTINUING:
            sitting.replay = sitting.replay.then(CONTINUE)
        elif seat in self.agents:
            agents = [
                self.agents.get(other, self.agents[seat]) for other in range(self.game.players)
            ]
            occupants = np.array([[s if s in self.agents else NOBODY for s in range(len(agents))]])
            self._seating = self._seating or Seating(self.game, agents, occupants, self._keys)
            turns: list[Turn] = []
            self._seating.on_turn = turns.append
            self._seating.play(state, np.array([NOBODY]), np.arange(1), np.zeros(occupants.shape))
            sitting.replay = sitting.replay.then(*(turn.actions[0] for turn in turns))
        else:
            self._pass_keyboard(seat)
            self._show_table(state, self._told[seat])
            view, self._told[seat] = self.game.views(state)[0], len(sitting.replay.moves)
            actions = self._ask_for_actions(state)
            sitting.replay = sitting.replay.then(*actions)
            after = sitting.state[0]
            if after.reserve != view.reserve and after.legal:
                slot = describe_action(view, actions[0])[2] or 0
                console.say(f"You showed {card_name(after.shown[view.flip, seat, view.claim])}.")
                self._show_secretly(
                    seat, "your new card", after.pictures[seat, slot : slot + 1], slot
                )

    def _ask_for_actions(self, state: States) -> list[int]:
        view, names = self.game.views(state)[0], self.names
        asks_for_hint = {"?", "hint"} - {name.casefold() for name in names}

        def read(answer: str) -> list[int]:
            if answer.casefold() in asks_for_hint:
                return []
            return typed_moves.read_actions(view, names, answer)

        while not (actions := console.ask_until(typed_moves.prompt(view, names), read)):
            self._show_hint(state)
        return actions

    def _show_hint(self, state: States) -> None:
        views, seat = self.game.views(state), int(state[0].seat)
        chances = self._expert.decide_afresh(views, self._keys[:, seat]).probabilities[0]
        advice = typed_moves.tell_chances(views[0], self.names, chances)
        hint = f"hint: {self._expert.name} would {advice}."
        if len(self.people) == 1:
            console.say(hint)
            return
        with self._in_private(seat):  # it gives the hand away
            console.say(hint)
            console.ask("Press Enter to hide it.")
        self._show_table(state, self._told[seat])

    @functools.cached_property
    def _expert(self) -> Agent:
        return make_agent(expert_name(self.game), self.game)

    @contextlib.contextmanager
    def _in_private(self, seat: int) -> Iterator[None]:
        if len(self.people) > 1:
            self._pass_keyboard(seat)
            console.ask(f"{self.names[seat]}, press Enter when nobody else is looking.")
        try:
            yield
        finally:
            console.clear()

    def _pass_keyboard(self, seat: int) -> None:
        if seat != self._at_keyboard and len(self.people) > 1:
            console.clear()
            console.say(f"Pass the keyboard to {self.names[seat]}.")
        self._at_keyboard = seat

    def _show_secretly(
        self, seat: int, what: str, cards: Sequence[int], first_slot: int = 0
    ) -> None:
        scene = Scene(CARD_WIDTH * len(cards), CARD_HEIGHT + 1, note_lines=0)
        for index, card in enumerate(cards):
            scene.sprites.append(Sprite(index * CARD_WIDTH, 0, card))
            scene.labels.append(
                Label(index * CARD_WIDTH + 2, CARD_HEIGHT, f"{first_slot + index + 1}")
            )
        with self._in_private(seat):
            console.show(scene)
            console.ask(f"{self.names[seat]}, this is {what}. Memorise it, and press Enter.")

    def _show_table(self, state: States, since_move: int) -> None:
        states = [each[0] for each in self.sitting.replay.states()]
        scene = scene_of(self.game, state, NOBODY, names=self.names)
        narrator = Narrator(self.game.views(state)[0], self.names)
        gifts = self._gifts(states, self.sitting.replay.moves)
        scene.notes = narrator.news(int(states[since_move].flip) if since_move else 0, gifts)
        if state[0].legal:
            scene.notes.pop()  # the prompt says who is next
        console.show(scene)

    def _gifts(
        self, states: Sequence[State], moves: Sequence[int]
    ) -> Counter[tuple[int, int, int]]:
        """Who gave how much to whom on which flip, which the state does not keep."""
        return Counter(
            (int(state.flip), int(state.seat), describe_action(state, action)[1] or 0)
            for state, action in zip(states, moves, strict=False)
            if state.phase == GIVING
        )
