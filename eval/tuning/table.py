"""A tuning as text."""

from pyragym.envs.files import printable
from pyragym.eval.blocks import Block, Drawing, Table
from pyragym.eval.matches.table import evaluation_blocks, scale_of
from pyragym.eval.results import Json


def tuning_blocks(tuning: Json) -> list[Block]:
    scale, trials = scale_of(tuning), tuning["trials"]
    best = scale.show(max(trial["validation"] for trial in trials))
    lead = (
        f"The best of {len(trials)} trials scored {best} on {tuning['validation_deals']:,} "
        "validation deals, which flatters it. It is:"
    )
    table = [["keyword", "tuned", "searched"]]
    for name, (low, high) in tuning["ranges"].items():
        table.append([name, f"{tuning['parameters'][name]:g}", f"{low:g} to {high:g}"])
    parts: list[Block] = [lead, Drawing(f"  {printable(tuning['agent'])}"), Table(table)]
    parts += evaluation_blocks(tuning)
    if gain := tuning["gain"]:
        interval = scale.interval(gain["difference_low"], gain["difference_high"], "+")
        noise = ", which is within noise" if gain["within_noise"] else ""
        parts.append(
            f"Tuning gained {scale.show(gain['difference'], '+')} {scale.unit} ({interval}){noise}."
        )
    return parts
