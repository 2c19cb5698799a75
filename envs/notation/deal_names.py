"""Deals as people name them: by our numbers, or by PySolFC's."""

import re
import warnings

import numpy as np

from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.cards import format_deck
from pyragym.envs.core.deals import check_deal
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game
from pyragym.envs.notation.decks import parse_deck

LAST_PYSOL_DEAL = 10**20 - 1
LAST_MICROSOFT_DEAL = 2**33 - 1
MOST_PYSOL_DEALS = 1_000_000  # in one range

# PySolFC shows "# ms617" for a deal from Microsoft's generator.
_DEAL = re.compile(r"(?P<pysol>pysol:)?\s*+#?\s*+(?P<ms>ms)?(?P<number>[0-9][0-9_,\s-]{0,30})")
_ONE_NUMBER = re.compile(r"[0-9]+(_[0-9]+)*|[0-9]{1,3}(,[0-9]{3})+")
_PYSOL_GROUPS = re.compile(r"[0-9]+(-[0-9]{4,})+")
_COULD_BE_SEVERAL = re.compile(r"[0-9]+((,[1-9][0-9]*)+|-[1-9][0-9]*)")
_RANGE = re.compile(
    r"(?P<prefix>(pysol:\s*+#?(ms)?)?)\s*+(?P<first>0|[1-9][0-9_]{0,26})"
    r"\s*+(-|\u2013|\.\.)\s*+(?P=prefix)?(?P<last>0|[1-9][0-9_]{0,26})"
)


def parse_deals(deals: object) -> range | list[str]:
    """One deal, or a range such as "5-9" with both its ends: numbers, or names of PySolFC's."""
    if isinstance(deals, range) and deals:
        return range(check_deal(deals[0]), check_deal(deals[-1]) + deals.step, deals.step)
    match = _RANGE.fullmatch(deals.strip().lower()) if isinstance(deals, str) else None
    if match is None:
        deal = parse_deal(deals)
        return range(deal, deal + 1) if isinstance(deal, int) else [str(deals).strip().lower()]
    first, last = (int(match[end].replace("_", "")) for end in ("first", "last"))
    if first > last:
        raise UserError(
            f"the range {deals!r} runs backwards; write {match['prefix']}{last}-{first}"
        )
    if not match["prefix"]:
        return range(check_deal(first), check_deal(last) + 1)
    if last - first >= MOST_PYSOL_DEALS:
        raise UserError(f"a range of PySolFC's deals may have {MOST_PYSOL_DEALS:,} at most")
    for end in (first, last):
        parse_deal(f"{match['prefix']}{end}")
    return [f"{match['prefix']}{number}" for number in range(first, last + 1)]


def parse_deal(deal: object, game: Game | None = None) -> int | str:
    """A deal's number, or for "pysol:N" the deck of that PySolFC deal, in the game's order."""
    if not isinstance(deal, str):
        return check_deal(deal)
    match = _DEAL.fullmatch(deal.strip().lower())
    if match is None or (match["ms"] and not match["pysol"]):
        raise UserError(f"a deal is a whole number from 0 on, or pysol:NUMBER, not {deal[:40]!r}")
    digits = match["number"]
    if not (_ONE_NUMBER.fullmatch(digits) or (match["pysol"] and _PYSOL_GROUPS.fullmatch(digits))):
        raise UserError(f"{deal!r} looks like a range or a list; give each deal by itself")
    number = int(re.sub("[,-]", "", digits))
    if _COULD_BE_SEVERAL.fullmatch(digits):
        warnings.warn(f"{digits} is read as the one deal {number}", stacklevel=2)
    if not match["pysol"]:
        return check_deal(number)
    deck = _pysol_deck(number, bool(match["ms"]))
    return format_deck(deck[np.argsort(game.piles.pysol_order)] if game and game.piles else deck)


def _pysol_deck(number: int, is_microsoft: bool) -> Array:
    from pysol_cards.cards import CardRenderer, createCards
    from pysol_cards.random import MTRandom, RandomBase, shuffle

    last = LAST_MICROSOFT_DEAL if is_microsoft else LAST_PYSOL_DEAL
    if not 1 <= number <= last:
        raise UserError(f"such a PySolFC deal has a number from 1 to {last}, not {number}")
    if is_microsoft:
        cards = shuffle(createCards(1), number, RandomBase.DEALS_MS)
    elif number == 32000:  # PySolFC changes generator here, and pysol-cards one deal later
        cards = MTRandom(number).shuffle(createCards(1))
    else:
        cards = shuffle(createCards(1), number, RandomBase.DEALS_PYSOLFC)
    return parse_deck(CardRenderer(True).render_l(reversed(cards)))
