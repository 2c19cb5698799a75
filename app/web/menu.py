"""The games that a browser may choose, as its forms need them, and the game that a form means."""

from dataclasses import dataclass, field
from typing import Any

from pyragym.envs.core.options import Option, spell
from pyragym.envs.errors import one_of
from pyragym.envs.games import PRESETS, Game, drawn_level, make_game
from pyragym.web import ladder, words
from pyragym.web.roster import Roster

_OWN_LEVEL = "level"  # the preset that is offered with a box to draw in


@dataclass(frozen=True, kw_only=True)
class GameChoice:
    game: str  # a preset, or a level of the ladder
    rules: dict[str, str] = field(default_factory=dict)  # changes, as `--rule` takes them
    drawing: str = ""  # with the preset `level`: the text of a level file

    def resolve(self) -> Game:
        game = _named_game(one_of("game", self.game, [*PRESETS, *ladder.NAMES]))
        if self.game == _OWN_LEVEL:
            game = drawn_level(self.drawing, words.OWN_LEVEL)
        offered = {option.name: option for option in _options_on_offer(game)}
        changes = {
            name: offered[one_of("option", name, offered)].parse(text)
            for name, text in self.rules.items()
        }
        return make_game(game, **changes)


def menu(roster: Roster) -> list[dict[str, Any]]:
    presets = [name for name in dict.fromkeys([*words.PRESETS, *PRESETS]) if name != _OWN_LEVEL]
    return [_entry(name, roster) for name in [*presets, *ladder.NAMES, _OWN_LEVEL]]


def _entry(name: str, roster: Roster) -> dict[str, Any]:
    game, title = _named_game(name), ": ".join(words.PRESETS.get(name, [name]))
    if name in ladder.NAMES:
        title = f"{words.game_title(game)}: {ladder.description(name)}"
    return {
        "game": name,
        "title": title,
        "family": words.FAMILIES.get(game.family.name, game.family.name),
        "is_solitaire": game.is_solitaire,
        "needs_drawing": name == _OWN_LEVEL,
        "outline": outline(game),
        "agents": roster.described(game),
        "options": [
            {
                "name": option.name,
                "label": words.OPTION_LABELS[option.name],
                "value": game.options[option.name],
                "values": [(spell(each), words.value_in_words(each)) for each in option.values],
            }
            for option in _options_on_offer(game)
        ],
    }


def outline(game: Game) -> list[tuple[int, int]]:
    """The column and row of each card of the layout, for a small picture of it."""
    if not game.is_solitaire:
        return outline(make_game("pyramid"))[:15]
    layout = game.notation.layout
    return [(layout.columns.item(slot), layout.rows.item(slot)) for slot in layout.deepest_first]


def _named_game(name: str) -> Game:
    return make_game(name) if name in PRESETS else ladder.level(name)


def _options_on_offer(game: Game) -> list[Option]:
    options = {option.name: option for option in game.family.options}
    if game.options.keys() - options.keys():  # a solved game, whose rules are fixed
        return []
    return [options[name] for name in words.OPTION_LABELS if name in game.options]
