"""Every function takes a game's options in the same two ways."""

import inspect

import pytest

import pyragym
from support.cli import cli_json
from support.manual import PUBLIC

TAKE_A_GAME = [
    name
    for name, thing in PUBLIC.items()
    if inspect.isfunction(thing)
    and "game" in inspect.signature(thing).parameters
    and thing is not pyragym.register_game
]


@pytest.mark.parametrize("name", TAKE_A_GAME)
@pytest.mark.parametrize("options", [{"players": 99}, {"rules": {"players": 99}}], ids=str)
def test_an_option_reaches_the_game(name, options, here):
    function = PUBLIC[name]
    needed = [
        each.name
        for each in inspect.signature(function).parameters.values()
        if each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD
    ]
    arguments = ["drinking-bluff" if each == "game" else "tips" for each in needed]
    with pytest.raises(pyragym.UserError, match=r"players.*99"):
        function(*arguments, **options).__enter__()  # `track` does nothing until it is entered


@pytest.mark.slow
def test_exploit_does_as_the_command(here):
    assert pyragym.exploit("drinking-small", "odds") == cli_json(
        "exploit", "drinking-small", "odds"
    )
    found = pyragym.exploit("drinking-bluff", "honest", steps=1, deals=4, search_deals=0, players=2)
    assert found["options"]["players"] == 2 and not found["exact"] and found["gain"] > 0
