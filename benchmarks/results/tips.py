"""What each well-known tip is worth, and what the learned ones are."""

import re

from depends import of_play
from markup import plus_or_minus, prose, result_and_gain, table
from measured import Result, figures, kept

import pyragym
from pyragym.eval.tips import effect_rows

TIP_STUDIES = {
    "pyramid": 300_000,
    "tripeaks": 100_000,
    "golf": 50_000,
    "black-hole": 5000,
    "klondike": 20_000,
    "klondike-draw1": 20_000,
    "drinking-bluff": 5000,
    "drinking-memory": 5000,
}
LEARNED_TIPS = [  # the game, the table and the deals
    ("tripeaks", None, 100_000),
    ("pyramid", None, 300_000),
    ("pyramid-microsoft", None, 100_000),
    ("pyramid-redeal", None, 100_000),
    ("drinking-bluff", "tips", 20_000),
    ("drinking-bluff", "mixed", 20_000),
]


@kept(lambda preset, _deals: of_play(preset, "best"))
def tip_effects(preset: str, deals: int) -> Result:
    study = pyragym.study_tips(preset, deals)
    return {"against": study["against"], "rows": effect_rows(study)}


def effects(preset: str) -> list[list[str]]:
    """Each tip's name, effect and verdict alone, the same in the full set, and its following."""
    return tip_effects(preset, TIP_STUDIES[preset])["rows"][1:]


def _shorter(effect: str) -> str:
    figures = re.findall(r"[-+][0-9.]+", effect)
    return effect and plus_or_minus(*map(float, figures), f"+.{len(figures[0].split('.')[1])}f")


def tip_studies() -> str:
    rows = [["Game and deals", "Tip", "Alone", "In the full set", "`best` follows it"]]
    for preset, deals in TIP_STUDIES.items():
        for index, (tip, alone, _, in_full_set, _, followed) in enumerate(effects(preset)):
            game, share = "" if index else f"`{preset}`, {deals:,}", followed.partition(" ")[0]
            rows.append([game, f"`{tip}`", _shorter(alone), _shorter(in_full_set), share])
    lead = prose(
        "[What each tip adds](methods.md#the-worth-of-a-tip), in points of win rate, or in sips at "
        "a table of `mixed`. A row such as `spare=second` is another reading of a tip."
    )
    return f"{lead}\n\n{table(rows)}"


@kept(lambda preset, *_: of_play(preset, "learned-tips"))
def learned(preset: str, against: str | None, deals: int) -> Result:
    return figures(pyragym.evaluate(preset, "learned-tips", deals, against=against)["agents"][0])


def learned_tips() -> str:
    rows = [["Game", "At a table of", "Deals", "Result", "Paired difference from `tips`"]]
    for preset, against, deals in LEARNED_TIPS:
        cells = result_and_gain(learned(preset, against, deals), preset, 2)
        rows.append([f"`{preset}`", f"`{against}`" if against else "", f"{deals:,}", *cells])
    return f"The win %, or the payoff, of `learned-tips`.\n\n{table(rows)}"
