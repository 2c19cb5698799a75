"""The routes for playing. A reply holds only what everyone who is at the screen may see."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from pyragym.agents.core.limits import QUICK_LIMITS
from pyragym.agents.families import tips_of, why_no_tips
from pyragym.envs.core.cards import DECK_SIZE
from pyragym.envs.core.family import MOST_ACTIONS
from pyragym.envs.errors import UserError
from pyragym.eval.results import Json
from pyragym.web import ladder, party, record, starting, words
from pyragym.web.boards import solitaire_json, with_signs
from pyragym.web.menu import menu
from pyragym.web.rivals import games_of_rivals
from pyragym.web.saved_game import SavedGame
from pyragym.web.site import Reply, Site, TheSite

router = APIRouter()

_Action = Annotated[int, Field(ge=0, lt=MOST_ACTIONS)]
_Place = Annotated[int, Field(ge=0, le=2 * DECK_SIZE)]  # those after the deck are empty piles


@dataclass(frozen=True)
class Step:
    revision: int  # of the position that the browser was showing


@dataclass(frozen=True)
class Play(Step):
    action: _Action


@dataclass(frozen=True)
class Pick(Step):
    places: Annotated[list[_Place], Field(min_length=1, max_length=2)]


@dataclass(frozen=True)
class Answer(Step):
    actions: list[_Action]


@dataclass(frozen=True)
class Claim(Play):
    seat: int


@dataclass(frozen=True)
class Again(Step):
    same_deal: bool = False


def _screen(saved: SavedGame) -> Json:
    screen = words.heading(saved.replay) | {
        "revision": saved.notes.revision,
        "is_over": saved.is_over,
        "given_up": saved.notes.given_up,
    }
    if saved.replay.game.is_solitaire:
        return screen | {"solitaire": _solitaire(saved)}
    secret = saved.secret and {
        "seat": saved.secret.seat,
        "what": saved.secret.what,
        "times_opened": party.times_opened(saved),
    }
    more = {"people": saved.replay.people, "can_take_back": bool(saved.notes.answers)}
    return screen | {"table": vars(saved.tabletop) | more | {"secret": secret}}


def _solitaire(saved: SavedGame) -> Json:
    replay, session, rung = saved.replay, saved.session(), ladder.rung_of(saved.replay.game)
    return solitaire_json(replay, session.scene(), session.moves()) | {
        "the_one_rule": replay.game.family.labels.first_move,
        "moves_made": len(replay.moves),
        "run": session.run,
        "can_undo": session.can_undo and not saved.notes.given_up,
        "is_won": saved.is_won,
        "was_unaided": saved.was_unaided,
        "first_result": saved.notes.first_result,
        "stars": saved.notes.stars if rung else None,
        "next_level": rung and ladder.after(rung),
    }


def _take(
    site: Site, name: str, request: Step, step: Callable[[SavedGame], SavedGame]
) -> SavedGame:
    def if_still_open(saved: SavedGame) -> SavedGame:
        if saved.notes.given_up:
            raise UserError("this game was given up")
        after = step(saved)
        if after.is_won and not saved.is_won:
            return after.with_its_stars(site.store.was_seen(after.replay, name))
        return after

    return site.store.change(name, request.revision, if_still_open)


def _step(site: Site, name: str, request: Step, step: Callable[[SavedGame], SavedGame]) -> Reply:
    return Reply(_screen(_take(site, name, request, step)))


def _finished_solitaire(site: Site, name: str) -> SavedGame:
    saved = site.store.load(name)
    saved.replay.game.require_solitaire("only a solitaire is reviewed")
    if not saved.is_over:
        raise UserError("a game is reviewed when it is over")
    return saved


# Choosing a game


@router.get("/menu")
def get_menu(site: TheSite) -> Reply:
    return Reply(menu(site.roster))


@router.get("/games")
def list_games(site: TheSite) -> Reply:
    games = [
        {
            "name": name,
            **words.heading(saved.replay),
            "is_solitaire": saved.replay.game.is_solitaire,
            "revision": saved.notes.revision,
        }
        for name, saved in site.store.unfinished().items()
    ]
    return Reply(games)


@router.get("/ladder")
def get_ladder(site: TheSite) -> Reply:
    return Reply(record.rungs(site.store))


@router.get("/record")
async def get_record(site: TheSite) -> Reply:
    return Reply(await site.search(lambda: record.win_rates(site.store)))


@router.post("/games")
def new_game(site: TheSite, form: starting.NewGame) -> Reply:
    return Reply({"name": site.start(starting.new_game(form))})


# Any game


@router.get("/games/{name}")
def get_game(site: TheSite, name: str) -> Reply:
    saved = site.store.load(name)
    if not saved.is_over:
        site.agents_of(name)  # now, so that the first move is as quick as the rest
    return Reply(_screen(saved))


@router.get("/games/{name}/rules")
def get_rules(site: TheSite, name: str) -> Reply:
    session = site.store.load(name).session()
    rules = session.game.family.wording.rules(session.view()[0], session.names)
    tips = [] if why_no_tips(session.game) else list(tips_of(session.game).advice.values())
    return Reply({"rules": rules, "tips": tips})


@router.post("/games/{name}/give-up")
def give_up(site: TheSite, name: str, request: Step) -> Reply:
    return _step(site, name, request, SavedGame.give_up)


@router.post("/games/{name}/again")
def play_again(site: TheSite, name: str, request: Again) -> Reply:
    fresh = starting.again(site.store.load(name), request.same_deal)
    site.store.change(name, request.revision, SavedGame.give_up)
    return Reply({"name": site.start(fresh)})


# A solitaire


@router.post("/games/{name}/play")
def play(site: TheSite, name: str, request: Play) -> Reply:
    return _step(site, name, request, lambda saved: saved.play(request.action))


@router.post("/games/{name}/pick")
def pick(site: TheSite, name: str, request: Pick) -> Reply:
    return _step(site, name, request, lambda saved: saved.pick(request.places))


@router.post("/games/{name}/undo")
def undo(site: TheSite, name: str, request: Step) -> Reply:
    return _step(site, name, request, SavedGame.undo)


@router.post("/games/{name}/ask-for-hint")
def ask_for_hint(site: TheSite, name: str, request: Step) -> Reply:
    return _step(site, name, request, SavedGame.ask_for_hint)


@router.get("/games/{name}/hint")
async def get_hint(site: TheSite, name: str) -> Reply:
    """Apart from the asking, so that the game can go on during the search."""

    def find() -> Json:
        saved = site.store.load(name)
        if saved.is_over or not saved.notes.hints:
            raise UserError("no hint was asked for")
        action, text = saved.session().hint(QUICK_LIMITS)
        return {"revision": saved.notes.revision, "action": action, "text": with_signs(text)}

    return Reply(await site.search(find))


@router.post("/games/{name}/rivals")
async def compare_with_rivals(site: TheSite, name: str) -> Reply:
    """The games are saved in one file, so that they can be watched side by side."""

    def compare() -> Json:
        own = _finished_solitaire(site, name).replay
        games = [own, *(played for (played,) in games_of_rivals([own]))]
        results = [record.result_json(each) for each in games]
        return {"results": results, "watched": site.library.add_watched(games)}

    return Reply(await site.search(compare))


@router.get("/games/{name}/review")
async def review(site: TheSite, name: str) -> Reply:
    def judge() -> Json:
        return record.costliest_moves(_finished_solitaire(site, name).replay.to_line())

    return Reply(await site.search(judge))


# A table


@router.post("/games/{name}/look")
def look(site: TheSite, name: str, request: Step) -> Reply:
    """The only reply with a secret in it. Its owner is told how often it has been asked for."""
    opened = _take(site, name, request, party.open_secret)
    assert opened.secret
    return Reply(_screen(opened) | {"secret_cards": opened.secret.scene})


@router.post("/games/{name}/hide")
def hide(site: TheSite, name: str, request: Step) -> Reply:
    return _step(site, name, request, lambda saved: party.hide_secret(saved, site.agents_of(name)))


@router.post("/games/{name}/turn")
def turn_card(site: TheSite, name: str, request: Step) -> Reply:
    return _step(site, name, request, lambda saved: party.next_card(saved, site.agents_of(name)))


@router.post("/games/{name}/claim")
def claim(site: TheSite, name: str, request: Claim) -> Reply:
    def step(saved: SavedGame) -> SavedGame:
        return party.claim(saved, request.seat, request.action, site.agents_of(name))

    return _step(site, name, request, step)


@router.post("/games/{name}/answer")
def answer(site: TheSite, name: str, request: Answer) -> Reply:
    def step(saved: SavedGame) -> SavedGame:
        return party.answer(saved, request.actions, site.agents_of(name))

    return _step(site, name, request, step)


@router.post("/games/{name}/take-back")
def take_back(site: TheSite, name: str, request: Step) -> Reply:
    return _step(site, name, request, party.take_back)
