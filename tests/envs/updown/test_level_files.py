import pytest

import pyragym
from support.cli import cli_error
from support.levels import EXAMPLES, GATES

CLEAN = GATES.read_text()
DRAWING = "  ?       ?\n ? ?     ? ?\no ? o   o ? o\n o o  o  o o\n"


def options_of(content, folder):
    (folder / "gates.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return pyragym.make_game(folder / "gates.txt").options


def test_a_file_gives_its_drawing_settings_and_name():
    assert pyragym.make_game(GATES).options == {
        "layout": DRAWING,
        "top": "last",
        "stock": 14,
        "wrap": False,
        "must_remove": False,
        "ace_starts": False,
        "dead_king": False,
        "name": "gates",
    }


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.upper(),
        CLEAN.replace("\n", "\n    "),
        CLEAN.replace("\n", "  \t\n"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.rstrip(),
        f"\n  \n{DRAWING}\n\n Stock =\t14  # short\n\n",
        f"stock: 14\nwrap: no\nmust remove: False\n\n{DRAWING}",
        CLEAN.replace("o ? o\n", "o ? o # the arches\n# and the gates\n"),
        (CLEAN + "# caf\xe9").encode("cp1252"),
    ],
)
def test_a_level_as_people_save_it_reads_the_same(saved, tmp_path):
    assert options_of(saved, tmp_path) == pyragym.make_game(GATES).options


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# top\n ?\no\to", "line 3, column 2: a tab"),
        ("\t?\n\to", "line 1, column 1: a tab"),
        (" ?\no o?", "line 2, column 3: two cards touch"),
        (" ?\no 0", "line 2, column 3: unknown character '0'"),
        ("My level\no o", "line 1, column 1: unknown character 'M'"),
        ("o \x1b[2J", "unknown character '\\x1b'"),
        ("", "no card"),
        ("# only this\nstock: 3", "no card"),
        ("o o o o o o o o o o o o o\n" * 5, "line 4: the layout has 65 cards, and may have 51"),
        ("o o\nstock: 50", "line 2: a stock of 50 is too long"),
        ("stock: 900\no o", "line 1: a stock of 900 is too long"),
        ("o o\nstock: -1", "line 2: a stock of -1 is too short"),
        ("o o\nstock: few", "line 2: stock cannot be 'few'"),
        ("o o\nstock 14", "line 2: a setting needs a colon"),
        ("o o\nwarp: true", "line 2: unknown option 'warp'; did you mean 'wrap'?"),
        ("o o\nwrap: perhaps", "line 2: wrap cannot be 'perhaps'"),
        ("stock: 3\no o\nstock: 4", "line 3: stock is given twice"),
        (" ?\n\no o", "line 2: a blank line splits the drawing"),
        ("o" + " " * 200 + "o", "line 1: the drawing is over 128 columns wide"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message, here):
    (here / "bad.txt").write_text(text)
    line = cli_error("eval", "bad.txt", "tips")
    assert line.startswith("error: bad.txt, ") and message in line


def test_a_missing_file_or_a_mistyped_preset_gets_a_hint(here):
    (here / "gates.txt").write_text(CLEAN)
    assert "did you mean 'gates.txt'" in cli_error("eval", "gate.txt", "tips")
    assert "did you mean 'golf'" in cli_error("eval", "gold", "tips")
    (here / "empty").mkdir()
    assert "holds no level file" in cli_error("eval", "empty", "tips")


def test_keywords_come_before_the_file():
    assert pyragym.make_game(GATES, stock=3, wrap=True).changes == {
        "layout": DRAWING,
        "stock": 3,
        "wrap": True,
        "name": "gates",
    }
    with pytest.raises(pyragym.UserError, match="gates: a stock of 35 is too long"):
        pyragym.make_game(GATES, stock=35)
    with pytest.raises(pyragym.UserError, match="stock has 3 values for 2 levels"):
        pyragym.make_game([GATES, "golf"], stock=[1, 2, 3])


@pytest.mark.parametrize("source", [GATES, EXAMPLES, [GATES, "black-hole"], "o\no", "level"])
def test_a_games_options_make_it_again_without_any_file(source, here):
    game = pyragym.make_game(source)
    assert pyragym.make_game("level", **game.options) == game
    assert pyragym.make_game("level", **game.changes) == game
    assert str(EXAMPLES) not in str(game.options)


def test_a_files_name_stays_text(here):
    (here / "=a\x1b[2J b.txt").write_text(CLEAN)
    game = pyragym.make_game("=a\x1b[2J b.txt")
    assert str(game) == "level =a\\x1b[2J b (cards=17, stock=14)"
    assert game.label == "level-_a_2J_b"


@pytest.mark.slow
def test_a_drawing_may_be_indented_as_far_as_the_limit_allows():
    assert pyragym.make_game(" " * 500_000 + "o o\n").options["layout"] == "o o\n"


def test_no_byte_is_replaced(tmp_path):
    for encoding in ("utf-8", "utf-16", "cp1252"):
        with pytest.raises(pyragym.UserError, match="unknown option 'café'"):
            options_of(f"{CLEAN}café: 1".encode(encoding), tmp_path)
    with pytest.raises(pyragym.UserError, match="save it as UTF-8"):
        options_of(CLEAN.encode() + b"# \x81\x8d\x90", tmp_path)
