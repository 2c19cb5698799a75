"""The API reference, from the docstrings of the public names.

To write docs/api.md again: PYTHONPATH=tests python -m support.api
"""

import importlib
import inspect
import re
import textwrap

from support.cli import ROOT

PAGE = ROOT / "docs/api.md"
MODULES = ("pyragym", "pyragym.agents", "pyragym.eval", "pyragym.train")
HEAD = """# API reference

Every public function and class, as `help()` shows it. This page is written from the docstrings: see
[tests/support/api.py](../tests/support/api.py).
"""


def public_things():
    """Each under the shortest of its names."""
    found = {}
    for module in map(importlib.import_module, MODULES):
        for name in sorted(module.__all__, key=str.lower):
            if not inspect.ismodule(thing := getattr(module, name)):
                found.setdefault(thing, f"{module.__name__}.{name}")
    return {name: thing for thing, name in found.items()}


def is_called_by_users(thing):
    return not (inspect.isclass(thing) and issubclass(thing, BaseException | dict))


def sections(thing):
    """A docstring's parts by heading, with the text before the first under ""."""
    lead, *rest = re.split(r"^(Args|Returns|Example):\n", inspect.getdoc(thing), flags=re.M)
    parts = zip(["", *rest[::2]], [lead, *rest[1::2]], strict=True)
    return {heading: textwrap.dedent(text).strip() for heading, text in parts}


def arguments(thing):
    """What the docstring says of each."""
    entries = re.split(r"\n(?=\S)", sections(thing).get("Args", ""))
    return dict(" ".join(entry.split()).split(": ", 1) for entry in entries if entry)


def _signature(name, thing):
    signature = inspect.signature(thing)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    text = str(signature.replace(parameters=bare, return_annotation=signature.empty))
    text = re.sub(
        r"<AutoresetMode\.\w+: ('\w+')>", r"\1", re.sub("<function .*?>(?=[,)])", "...", text)
    )
    return textwrap.fill(name + text, 100, subsequent_indent="    ")


def _entry(name, thing):
    parts = sections(thing)
    blocks = [f"## {name}", parts[""]]
    if is_called_by_users(thing):
        rows = (f"| `{argument}` | {meaning} |" for argument, meaning in arguments(thing).items())
        blocks.append(f"```\n{_signature(name, thing)}\n```")
        blocks.append("\n".join(["| Argument | Meaning |", "|---|---|", *rows]))
    if "Returns" in parts:
        blocks.append(textwrap.fill(f"**Returns:** {' '.join(parts['Returns'].split())}", 100))
    if "Example" in parts:
        gap = "\n\n\n" if parts["Example"].startswith("class") else "\n\n"
        blocks.append(f"```python\nimport pyragym{gap}{parts['Example']}\n```")
    return "\n\n".join(blocks) + "\n"


def page():
    return "\n".join([HEAD, *(_entry(name, thing) for name, thing in public_things().items())])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
