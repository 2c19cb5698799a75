"""The manual's pages, and the public names that its reference is made from."""

import importlib
import inspect
import textwrap

from support.cli import ROOT

PAGES = [
    ROOT / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
    *sorted(ROOT.glob("docs/g*/*.md")),
]


def _public():
    """Each function and class, under the shortest of its names."""
    found = {}
    for package in ("pyragym", "pyragym.agents", "pyragym.eval", "pyragym.jax", "pyragym.train"):
        module = importlib.import_module(package)
        for name in module.__all__:
            if not inspect.ismodule(thing := getattr(module, name)):
                found.setdefault(thing, f"{package}.{name}")
    return {name: thing for thing, name in found.items()}


PUBLIC = _public()


def example_of(thing):
    return textwrap.dedent(inspect.getdoc(thing).partition("Example:\n")[2])
