"""What the page calls the games, their rules and the agents. A player never reads an id."""

import re
from collections.abc import Mapping

from pyragym.envs.core.family import Family
from pyragym.envs.core.options import spell
from pyragym.envs.core.table_game import isolated
from pyragym.envs.games import Game
from pyragym.envs.notation.replays import Replay
from pyragym.envs.plug_ins import FAMILIES
from pyragym.eval.results import Json
from pyragym.session.session import Session
from pyragym.web import ladder

OWN_LEVEL = "of your own"


def option_labels(family: Family) -> Mapping[str, str]:
    """Those that a form offers. A game without labels offers each option by its name."""
    return family.labels.options or {option.name: option.name for option in family.options}


def in_plain_words(message: str) -> str:
    """An error that was worded for a programmer."""
    jargon = {"payoffs": "scores"}
    for labels in (family.labels for family in FAMILIES.values()):
        jargon |= {preset: title for preset, (title, _) in labels.presets.items() if "-" in preset}
        for name, label in labels.options.items():
            if "_" in name or name not in label.lower():  # and so it is no word of a player's
                jargon[name] = f'"{label}"'
    return re.sub(r"[\w/.-]*\w", lambda word: jargon.get(word[0], word[0]), message)


def value_in_words(game: Game, value: object) -> str:
    return game.family.labels.values.get(spell(value), spell(value))


def game_title(game: Game) -> str:
    name = game.options.get("name", OWN_LEVEL)
    if name == OWN_LEVEL:
        return game.family.labels.presets.get(game.preset, (game.preset,))[0]
    return isolated(name.replace("-", " ").capitalize())


def house_rules(game: Game) -> str:
    """Those that its title does not tell."""
    usual = game.family.resolve(game.preset, {}) | {"players": game.options.get("players")}
    if ladder.rung_of(game):
        usual["stock"] = game.options["stock"]
    sentences = []
    for name, label in option_labels(game.family).items():
        if (value := game.options.get(name)) != usual.get(name):
            sentence = f"{label}: {value_in_words(game, value)}"
            if isinstance(value, bool):
                sentence = label if value else game.family.labels.switched_off.get(name, sentence)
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


def result_in_words(replay: Replay) -> str:
    who = isolated(replay.players[replay.seat])
    if replay.payoffs is None:
        return f"{who} stopped after {len(replay.moves)} moves"
    if replay.game.is_solitaire:
        left, moves = int(replay.states()[-1][0].cards_left), len(replay.moves)
        return f"{who} lost, with {left} left" if left else f"{who} won in {moves} moves"
    gave, took = Session(replay, {}).tabletop().players[replay.seat].tally.values()
    return f"{who} gave {gave} and took {took}, from seat {replay.seat + 1}"
