"""What the page calls the games, their rules and the agents. A player never reads an id."""

import re

from pyragym.envs.core.options import spell
from pyragym.envs.core.tabletop import isolated
from pyragym.envs.games import Game, make_game
from pyragym.envs.notation.replays import Replay
from pyragym.eval.results import Json
from pyragym.session.session import Session
from pyragym.web import ladder

OWN_LEVEL = "of your own"
FAMILIES = {
    "pyramid": "Pyramid",
    "tripeaks": "TriPeaks",
    "golf": "Golf",
    "black-hole": "Black Hole",
    "level": "Levels",
    "drinking": "Drinking game",
}
# A title, and what sets it apart. A family opens on its first, which people usually win.
PRESETS = {
    "pyramid-microsoft": ("Microsoft Pyramid", "clear the pyramid, with two redeals"),
    "pyramid-relaxed": ("Relaxed Pyramid", "clear the pyramid in one pass"),
    "pyramid-redeal": ("Pyramid with redeals", "clear all 52 cards, with two redeals"),
    "pyramid": ("Strict Pyramid", "clear all 52 cards in one pass"),
    "pyramid-forced": ("Forced Pyramid", "a pair that can go must go"),
    "pyramid-covering": ("Covering Pyramid", "pair a card with the one beneath"),
    "tuts-tomb": ("Tut's Tomb", "draw three, and redeal freely"),
    "tripeaks": ("TriPeaks", "the classic"),
    "tripeaks-wrap": ("Wrap-around TriPeaks", "king and ace are neighbours"),
    "golf": ("Golf", "the classic"),
    "golf-wrap": ("Wrap-around Golf", "king and ace are neighbours"),
    "golf-strict": ("Strict Golf", "nothing goes on a king"),
    "black-hole": ("Black Hole", "every card is in sight"),
    "drinking-bluff": ("Bluff", "secret hands and calls"),
    "drinking-quick": ("Quick", "open hands"),
    "drinking-memory": ("Bluff with slips", "cards move in your hand"),
    "drinking-small": ("Small bluff", "the solved game, with one card each"),
    "drinking-medium": ("Medium bluff", "the solved game, with two cards each"),
    "level": ("A level of your own", "draw it here"),
}
# The options that a form offers. A level's layout is not among them, as it could name a file.
OPTION_LABELS = {
    "relaxed": "Clearing the pyramid wins",
    "redeals": "Redeals",
    "covering_pairs": "A card may pair with the one beneath it",
    "draw": "Cards in a draw",
    "open_stock": "The stock's top card lies face up",
    "must_remove": "You must play a card if one fits",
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
    "recall": "Chance that a hand keeps its order at a flip",
    "objective": "The agents try to",
}
_SWITCHED_OFF = {
    "relaxed": "All 52 cards must go",
    "covering_pairs": "Only free cards pair",
    "open_stock": "The stock lies face down",
    "must_remove": "You may draw though a card fits",
    "wrap": "King and ace are not neighbours",
    "dead_king": "A queen may go on a king",
    "ace_starts": "Any card starts the waste",
}
_VALUES = {"net": "give more than they take", "sober": "take the least", "titles": "win titles"}
AGENTS = {
    "tips": "follows the well-known tips",
    "best": "a trained network",
    "solid": "a trained network that is hard to outwit",
    "learned-tips": "follows a few rules learned from best",
    "search": "looks ahead, guided by best",
    "optimal": "plays perfectly, and slowly",
    "clairvoyant": "cheats: it sees every card",
    "cfr": "cannot be beaten in the long run",
    "greedy": "takes any card that it can",
    "random": "moves at random",
    "honest": "never bluffs, and never calls",
    "liar": "always bluffs",
    "caller": "always calls",
    "odds": "bluffs and calls by the odds",
    "mixed": "has a secret style in each game",
    "tracker": "works out where its cards have slipped",
    "spread": "spreads the sips evenly",
    "pile-on": "picks on whoever has had the most",
    "retaliate": "gives back what it got",
}
_JARGON = (
    {preset: title for preset, (title, _) in PRESETS.items() if "-" in preset}
    | {name: f'"{label}"' for name, label in OPTION_LABELS.items() if "_" in name}
    | {name: f'"{OPTION_LABELS[name]}"' for name in ("wrap", "recall")}
    | {"payoffs": "scores"}
)


def in_plain_words(message: str) -> str:
    """An error that was worded for a programmer."""
    return re.sub(r"[\w/.-]*\w", lambda word: _JARGON.get(word[0], word[0]), message)


def value_in_words(value: object) -> str:
    return _VALUES.get(spell(value), spell(value))


def game_title(game: Game) -> str:
    name = game.options.get("name", OWN_LEVEL)
    if name == OWN_LEVEL:
        return PRESETS.get(game.preset, (game.preset,))[0]
    return isolated(name.replace("-", " ").capitalize())


def house_rules(game: Game) -> str:
    """Those that its title does not tell."""
    usual = game.family.resolve(game.preset, {}) | {"players": game.options.get("players")}
    if ladder.rung_of(game):
        usual["stock"] = game.options["stock"]
    sentences = []
    for name, label in OPTION_LABELS.items():
        if (value := game.options.get(name)) != usual.get(name):
            sentence = f"{label}: {value_in_words(value)}"
            if isinstance(value, bool):
                sentence = label if value else _SWITCHED_OFF[name]
            sentences.append(f"{sentence}.")
    return " ".join(sentences)


def heading(replay: Replay) -> Json:
    """People at a table never see the deal's number, since every hand follows from it."""
    game, which = replay.game, "a given deck"
    if not game.is_solitaire and replay.people:
        which = ", ".join(map(isolated, replay.players))
    elif isinstance(replay.deal, int):
        which = f"deal {replay.deal}"
    return {"title": f"{game_title(game)} · {which}", "house_rules": house_rules(game)}


def the_one_rule(game: Game) -> str:
    """Enough for a newcomer to make a first move."""
    if game.family is make_game("pyramid").family:
        return "Tap two free cards that add up to 13, or a king. A jack is 11, and a queen 12."
    return "Tap a free card that is one higher or lower than the top of the waste."


def result_in_words(replay: Replay) -> str:
    who = isolated(replay.players[replay.seat])
    if replay.payoffs is None:
        return f"{who} stopped after {len(replay.moves)} moves"
    if replay.game.is_solitaire:
        left, moves = int(replay.states()[-1][0].cards_left), len(replay.moves)
        return f"{who} lost, with {left} left" if left else f"{who} won in {moves} moves"
    gave, took = Session(replay, {}).tabletop().players[replay.seat].tally.values()
    return f"{who} gave {gave} and took {took}, from seat {replay.seat + 1}"
