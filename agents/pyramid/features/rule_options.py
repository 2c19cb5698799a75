"""The fifth tier: the rule options, so that one network can learn them all."""

from pyragym.envs.pyramid.rules import REDEAL, UNLIMITED, PyramidState
from pyragym.kit import Feature, Record, capped_axis, kernel

_MOST_REDEALS = 6  # that are told apart

FIELDS = (
    Feature("relaxed", "only the pyramid must be cleared"),
    Feature("covering_pairs", "a card may pair with one that it lies on"),
    Feature("draws_three", "a draw turns three cards"),
    Feature("open_stock", "the stock's top card lies face up"),
    Feature("must_remove", "a card that can go must go"),
    Feature("unlimited", "the redeals are unlimited"),
    Feature("redeals_left", "the redeals left", (capped_axis("redeals", 0, _MOST_REDEALS),)),
)


@kernel
def describe(view: PyramidState, action: int, out: Record) -> None:
    out.relaxed, out.covering_pairs = view.relaxed, view.covering_pairs
    out.draws_three, out.open_stock = view.draw == 3, view.open_stock
    out.must_remove, out.unlimited = view.must_remove, view.redeals_left == UNLIMITED
    redeals = view.redeals_left - (action == REDEAL)
    out.redeals_left[min(redeals, _MOST_REDEALS)] = 1
