"""What each well-known tip is worth, and what the learned ones are."""

from depends import of_play
from markup import prose, result_and_gain, table
from measured import Result, figures, kept

import pyragym
from pyragym.eval.tips import effect_rows

TIP_STUDIES = {
    "pyramid": 300_000,
    "tripeaks": 100_000,
    "golf": 50_000,
    "black-hole": 5000,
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


def tip_study(preset: str) -> str:
    deals = TIP_STUDIES[preset]
    study = tip_effects(preset, deals)
    unit = "Payoff a game at a table of `mixed`" if study["against"] else "Points of win rate"
    return f"### {preset}\n\n{unit}, over {deals:,} deals.\n\n{table(study['rows'])}"


def tip_studies() -> str:
    effects = prose(
        "The tips are described on each game's page. These tables show what each one adds: alone "
        "on top of a plain player, and to the full set of the others. The intervals are corrected "
        "for the number of comparisons. A row such as `spare=second` is another reading of the tip "
        "above it."
    )
    adherence = prose(
        "The last column is how often `best` does as the tip says, among the turns at which the "
        "tip applies. [Methods](methods.md#the-worth-of-a-tip) has the details."
    )
    return "\n\n".join([effects, adherence, *map(tip_study, TIP_STUDIES)])


@kept(lambda preset, *_: of_play(preset, "learned-tips"))
def learned(preset: str, against: str | None, deals: int) -> Result:
    return figures(pyragym.evaluate(preset, "learned-tips", deals, against=against)["agents"][0])


def learned_tips() -> str:
    rows = [["Game", "At a table of", "Deals", "Result", "Paired difference from `tips`"]]
    for preset, against, deals in LEARNED_TIPS:
        cells = result_and_gain(learned(preset, against, deals), preset, 2)
        rows.append([f"`{preset}`", f"`{against}`" if against else "", f"{deals:,}", *cells])
    lead = prose(
        "The win %, or the payoff, of `learned-tips`: the few rules that "
        "[`pyragym explain`](guides/tips.md#turn-an-agent-into-rules) distils from `best`."
    )
    return f"{lead}\n\n{table(rows)}"
