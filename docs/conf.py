"""Sphinx's settings. `make docs` builds the manual into docs/_build."""

import typer
from docutils import nodes
from sphinx.util.docutils import SphinxDirective

import pyragym
from pyragym import cli

project = "pyragym"
version = release = pyragym.__version__
copyright = "2026, the pyragym authors"

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["_build"]
html_theme = "furo"
html_title = f"pyragym {release}"

myst_heading_anchors = 3
smartquotes = False  # people copy strings and flags from the text
highlight_language = "none"  # a block with no language is a command, or its output
default_role = "code"  # as backticks are meant in the docstrings
autodoc_typehints = "none"  # the docstrings say it in words
autodoc_preserve_defaults = True


class CommandHelp(SphinxDirective):
    """What Typer prints for `pyragym NAME --help`."""

    required_arguments = 1

    def run(self):
        (name,) = self.arguments
        command = typer.main.get_command(cli.app).commands[name]
        text = command.get_help(
            typer.Context(command, info_name=f"pyragym {name}", terminal_width=84)
        )
        return [nodes.literal_block(text, text)]


def show_example_as_code(_app, _what, _name, _thing, _options, lines):
    """Napoleon would take a docstring's example for prose."""
    if "Example:" in lines:
        at = lines.index("Example:")
        lines[at : at + 1] = [".. code-block:: python", ""]


def setup(app):
    app.add_directive("command-help", CommandHelp)
    app.connect("autodoc-process-docstring", show_example_as_code, priority=0)
