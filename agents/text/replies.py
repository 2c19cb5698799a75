"""Finding the move that a reply chooses. In any doubt it finds none, and the reader is asked again.

A marked answer counts wherever it stands. Other prose counts only if one of its sentences is a
plain choice, and no other move is mentioned.
"""

import contextlib
import re

from pyragym.agents.text.prompts import move_names
from pyragym.envs.compiled.bits import has_bit
from pyragym.envs.core.card_words import as_it_looks, read_card, split_words
from pyragym.envs.core.family import FORFEIT
from pyragym.envs.core.state import State
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

_REASONING = "(?:think|thinking|thought|reasoning)"
_REASONING_BEGINS = re.compile(rf"[<\[]{_REASONING}[>\]]|<\|channel\|>analysis")
_REASONING_ENDS = re.compile(rf"[<\[]/{_REASONING}[>\]]|<\|channel\|>final<\|message\|>")
_CHAT_TOKEN = re.compile(r"<\|[^<>]*>|</?(?:s|eos|pad|\w+_of_turn)>")
_MARKUP = re.compile(r"[_`$]|\\[\[\]() ,;]|\\(?:text|math)[a-z]*|(?<=\w)['\u2019](?:ll|d|m|s)\b")
_MARKS = (
    re.compile(r"<(?:answer|move)>([^<]*)(?:</|\Z)"),  # a server may stop at the closing tag
    re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*\})*+)\}"),
    re.compile(r'"(?:answer|move|action)": ?"([^"]*)"'),
    # A label begins a line or a sentence, so that "Worst move:" is none.
    re.compile(
        r"(?:^[# ]*+|[.!] )(?:my )?(?:final )?(?:answer|move|action)(?: is)?:\s*+"
        r"(.*?)(?=[.!](?: |$)| [(\u2014-]| because|$)",
        re.MULTILINE,
    ),
)

_SENTENCE_END = re.compile(r"[.!](?!\S)|(?<![:\s]) *\n|, so(?= i )")
_CHOICE = re.compile(
    r"(?:(?:ok|okay|so|now|therefore|i think) )*"
    r"(?P<intent>(?:i(?: will|(?: am)? going| want| should)?(?: choose| pick| go with)?|let"
    r"|(?:my|the)(?: best)? (?:move|choice) is)(?: to)? )?"
    r"(?P<move>.*?)(?P<reason> (?:because|since) .*)?"
)
_SECOND_THOUGHTS = re.compile(
    r"(?<!\w )\b(?:but )?(?:wait\b|actually|on second thought|scratch that|correction|no[,.!])"
)
_DOUBT = re.compile(
    rf"{_SECOND_THOUGHTS.pattern}|n['\u2019]t\b|\?|\b(?:not|cannot|never|if|unless|or|but|maybe|"
    r"perhaps|however|avoid|mistake|wrong|bad|worse|worst)\b"
)
_FILLERS = re.compile(r"\b(?:a|card|the|and|with|against|slot|one|to|for|sips?|points?)\b")
_A_RANK = re.compile(r"\bthe \w\w?\b")  # as in "show the 3", which names no slot


def read_move(game: Game, view: State, reply: str) -> int:
    """The legal action that a reply chooses. If there is none, the error says why."""
    text = _REASONING_ENDS.split(as_it_looks(reply).lower())[-1]
    if _REASONING_BEGINS.search(text):
        raise UserError("its reasoning was not finished")
    text = _MARKUP.sub(" ", _CHAT_TOKEN.sub("\n", text).replace("*", ""))
    text = "\n".join(" ".join(line.split()) for line in text.splitlines())
    marks = sorted((m for mark in _MARKS for m in mark.finditer(text)), key=lambda m: m.start(1))
    if not marks:
        return _read_prose(game, view, text)
    *earlier, last = marks
    action = _read_choice(game, view, _choice_in(last[1]))
    if any(_try_choice(game, view, _choice_in(mark[1])) not in (action, None) for mark in earlier):
        raise UserError("it marks more than one move as its answer")
    if _SECOND_THOUGHTS.search(text, last.end()):
        raise UserError("it has second thoughts after its answer")
    return action


def illegal_action(game: Game, view: State) -> int:
    """One that forfeits the game."""
    return next((a for a in range(game.action_count) if not has_bit(int(view.legal), a)), FORFEIT)


def _read_prose(game: Game, view: State, text: str) -> int:
    """Its last choice is either "I will MOVE", or the name of a move alone at the very end."""
    sentences = [each for each in _SENTENCE_END.split(text) if each.strip()]
    if len(sentences) == 1 and not _choice_in(sentences[0])["reason"]:
        return _read_choice(game, view, _choice_in(sentences[0]))
    names = _words_of_moves(game, view)
    for place in reversed(range(len(sentences))):
        choice, after = _choice_in(sentences[place]), ". ".join(sentences[place + 1 :])
        if (action := _try_choice(game, view, choice)) is None:
            continue
        if choice["intent"]:
            is_plain = not _DOUBT.search(f"{after}.")
        else:
            is_plain = (
                not (after or _DOUBT.search(text)) and _words(choice["move"]) == names[action]
            )
        others = {word for name in names.values() for word in name} - set(names[action])
        if is_plain and not others.intersection(_words(re.sub(r"[^\w\s♣♦♥♠]|ing\b", " ", text))):
            return action
        break
    raise UserError("it has no marked answer, and does not plainly choose just one move")


def _choice_in(sentence: str) -> re.Match[str]:
    choice = _CHOICE.fullmatch(
        " ".join(split_words(re.sub("[{}<>()+]", " ", sentence))).rstrip(".")
    )
    assert choice  # any text can be its move
    return choice


def _try_choice(game: Game, view: State, choice: re.Match[str]) -> int | None:
    with contextlib.suppress(UserError):
        return _read_choice(game, view, choice)
    return None


def _read_choice(game: Game, view: State, choice: re.Match[str]) -> int:
    """Every word must belong to the move."""
    words = _words(choice["move"] if game.is_solitaire else _A_RANK.sub("", choice["move"]))
    names = _words_of_moves(game, view)
    if len(exact := [action for action, name in names.items() if name == words]) == 1:
        return exact[0]
    if game.is_solitaire:
        return game.moves(view).read(" ".join(words))
    if not any(read_card(word) for name in names.values() for word in name):
        words = [word for word in words if not read_card(word)]  # a rank, or a number of sips
    fitting = [action for action, name in names.items() if words and set(words) <= set(name)]
    if len(fitting) != 1:
        raise UserError(f"{choice['move'][:40]!r} is no move")
    return fitting[0]


def _words_of_moves(game: Game, view: State) -> dict[int, list[str]]:
    return {action: _words(name) for action, name in move_names(game, view).items()}


def _words(text: str) -> list[str]:
    """Those that tell moves apart, with each card spelled in one way."""
    words = split_words(_FILLERS.sub(" ", text.lower()))
    return [word if word.isdecimal() else str(read_card(word) or word).lower() for word in words]
