"""The games that a browser may choose, as its forms need them, and the game that a form means."""

from dataclasses import dataclass, field
from typing import Any

from pyragym.envs.core.family import Family
from pyragym.envs.core.options import Option, spell
from pyragym.envs.core.table_game import TableGame
from pyragym.envs.drawing import scene_of
from pyragym.envs.errors import UserError, one_of
from pyragym.envs.games import Game, drawn_level, make_game
from pyragym.envs.plug_ins import FAMILIES, PRESETS
from pyragym.envs.solitaire.appearance import COLUMN_WIDTH, ROW_HEIGHT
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
        if not _has_a_screen(game.family):
            raise UserError(f"{game} has no picture for a browser; use pyragym play")
        if self.game == _OWN_LEVEL:
            game = drawn_level(self.drawing, words.OWN_LEVEL)
        offered = {option.name: option for option in _options_on_offer(game)}
        changes = {
            name: offered[one_of("option", name, offered)].parse(text)
            for name, text in self.rules.items()
        }
        return make_game(game, **changes)


def menu(roster: Roster) -> list[dict[str, Any]]:
    families = [family for family in FAMILIES.values() if _has_a_screen(family)]
    names = [name for family in families for name in (*family.labels.presets, *family.presets)]
    presets = [name for name in dict.fromkeys(names) if name != _OWN_LEVEL]
    return [_entry(name, roster) for name in [*presets, *ladder.NAMES, _OWN_LEVEL]]


def _has_a_screen(family: Family) -> bool:
    if isinstance(family, TableGame):
        return bool(family.prompts and family.prompts.tabletop)
    return family.lay_out is not None


def _entry(name: str, roster: Roster) -> dict[str, Any]:
    game = _named_game(name)
    title = ": ".join(game.family.labels.presets.get(name, [name]))
    if name in ladder.NAMES:
        title = f"{words.game_title(game)}: {ladder.description(name)}"
    return {
        "game": name,
        "title": title,
        "family": game.family.labels.title or game.family.name,
        "is_solitaire": game.is_solitaire,
        "needs_drawing": name == _OWN_LEVEL,
        "outline": outline(game),
        "agents": roster.described(game),
        "options": [
            {
                "name": option.name,
                "label": words.option_labels(game.family)[option.name],
                "value": game.options[option.name],
                "values": [(spell(v), words.value_in_words(game, v)) for v in option.values],
            }
            for option in _options_on_offer(game)
        ],
    }


def outline(game: Game) -> list[tuple[int, int]]:
    """The column and row of each card of the layout, for a small picture of it."""
    if not game.is_solitaire:
        return outline(make_game("pyramid"))[:15]
    if not game.has_notation:
        sprites = scene_of(game, game.deal([0]), 0).sprites
        return [(sprite.x // COLUMN_WIDTH, sprite.y // ROW_HEIGHT) for sprite in sprites]
    layout = game.notation.layout
    return [(layout.columns.item(slot), layout.rows.item(slot)) for slot in layout.deepest_first]


def _named_game(name: str) -> Game:
    return make_game(name) if name in PRESETS else ladder.level(name)


def _options_on_offer(game: Game) -> list[Option]:
    options = {option.name: option for option in game.family.options}
    if game.options.keys() - options.keys():  # a solved game, whose rules are fixed
        return []
    return [options[name] for name in words.option_labels(game.family) if name in game.options]
