"""A sweep that takes seconds."""

SWEEP = """
games = ["tripeaks"]
seeds = 2
deals = 200
validation_deals = 200

[settings.brief]
steps = 1

[settings.longer]
steps = 20_000

[grid]
envs = [64]
validation_deals = [20]
"""


def weights(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("best.safetensors")
    }
