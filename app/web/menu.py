"""The games that a browser may choose, as its forms need them, and the game that a form means."""

from dataclasses import dataclass, field
from typing import Any

from pyragym.envs.core.options import Option, spell
from pyragym.envs.errors import one_of
from pyragym.envs.games import PRESETS, Game, drawn_level, make_game
from pyragym.web import ladder
from pyragym.web.roster import Roster

_OWN_LEVEL = "level"  # the preset that is offered with a box to draw in
_FAMILIES = {
    "pyramid": "Pyramid",
    "tripeaks": "TriPeaks",
    "golf": "Golf",
    "black-hole": "Black Hole",
    "level": "Levels",
    "drinking": "Drinking game",
}
_PRESETS = {
    "pyramid": "Strict: clear all 52 cards in one pass",
    "pyramid-forced": "Forced: a pair that can go must go",
    "pyramid-relaxed": "Relaxed: clear only the pyramid",
    "pyramid-covering": "Covering: pair a card with the one beneath",
    "pyramid-redeal": "Two redeals",
    "pyramid-microsoft": "Microsoft's: relaxed, with two redeals",
    "tuts-tomb": "Tut's Tomb: draw three, redeal freely",
    "tripeaks": "Classic",
    "tripeaks-wrap": "Wrap: king and ace are neighbours",
    "golf": "Classic",
    "golf-wrap": "Wrap: king and ace are neighbours",
    "golf-strict": "Strict: nothing goes on a king",
    "black-hole": "Classic",
    "level": "A level of your own",
    "drinking-bluff": "Bluff: secret hands and calls",
    "drinking-quick": "Quick: open hands",
    "drinking-memory": "Bluff, with slips of memory",
    "drinking-small": "Small: the solved game, with one card each",
    "drinking-medium": "Medium: the solved game, with two cards each",
}
# The options that a form offers. A level's layout is not among them, as it could name a file.
OPTION_LABELS = {
    "relaxed": "Win by clearing only the pyramid",
    "redeals": "Redeals",
    "covering_pairs": "A card may pair with the one beneath it",
    "draw": "Cards in a draw",
    "open_stock": "The stock's top card lies face up",
    "must_remove": "A card that can go must go",
    "wrap": "King and ace are neighbours",
    "dead_king": "Nothing goes on a king",
    "ace_starts": "The ace of spades starts the waste",
    "stock": "Cards in the stock",
    "players": "Players",
    "hand": "Cards in a hand",
    "rows": "Rows in the pyramid",
    "cap": "Largest penalty",
    "unit": "Play for",
    "give_take": "Rows 2 and 4 are take rows: a match costs its holder",
    "claims_per_card": "Claims on each card",
    "replace_shown": "A card that was shown is replaced",
    "recall": "Chance that a hand keeps its order at a flip: 0.8, or 1,0.8,… by player",
    "objective": "The agents' objective",
}


@dataclass(frozen=True, kw_only=True)
class GameChoice:
    game: str  # a preset, or a level of the ladder
    rules: dict[str, str] = field(default_factory=dict)  # changes, as `--rule` takes them
    drawing: str = ""  # with the preset `level`: the text of a level file

    def resolve(self) -> Game:
        game = _named_game(one_of("game", self.game, [*PRESETS, *ladder.NAMES]))
        if self.game == _OWN_LEVEL:
            game = drawn_level(self.drawing, "of your own")
        offered = {option.name: option for option in _options_on_offer(game)}
        changes = {
            name: offered[one_of("option", name, offered)].parse(text)
            for name, text in self.rules.items()
        }
        return make_game(game, **changes)


def menu(roster: Roster) -> list[dict[str, Any]]:
    titles = {preset: _PRESETS.get(preset, preset) for preset in PRESETS}
    levels = {name: f"{name}: {ladder.description(name)}" for name in ladder.NAMES}
    presets = [name for name in titles if name != _OWN_LEVEL]
    names = [*presets, *levels, _OWN_LEVEL]
    return [_entry(name, (titles | levels)[name], roster) for name in names]


def _entry(name: str, title: str, roster: Roster) -> dict[str, Any]:
    game = _named_game(name)
    return {
        "game": name,
        "title": title,
        "family": _FAMILIES.get(game.family.name, game.family.name),
        "is_solitaire": game.is_solitaire,
        "needs_drawing": name == _OWN_LEVEL,
        "outline": outline(game),
        "agents": roster.names(game),
        "options": [
            {
                "name": option.name,
                "label": OPTION_LABELS[option.name],
                "value": game.options[option.name],
                "values": [spell(value) for value in option.values],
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
    return [options[name] for name in OPTION_LABELS if name in game.options]
