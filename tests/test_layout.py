"""What moving a file could break without a sign."""

import tomllib
from pathlib import Path

from pyragym.envs.compiled import cache
from support.cli import ROOT

SETUP = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]


def test_the_cache_hashes_every_source_beneath_the_learners(monkeypatch):
    hashed = []
    monkeypatch.setattr(Path, "read_bytes", lambda path: hashed.append(path.parts[-2:]) or b"")
    cache._digest_of_sources.__wrapped__("train")
    folders = set(SETUP["package-dir"].values()) - {"app"}
    sources = [path.parts[-2:] for folder in folders for path in (ROOT / folder).rglob("*.py")]
    assert sorted(hashed) == sorted(sources)
