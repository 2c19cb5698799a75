"""The public generator of levels."""

import hashlib

import pytest

import pyragym


def test_a_seed_names_its_levels_for_good(here):
    pyragym.random_levels(600, out="levels")
    texts = b"".join(path.read_bytes() for path in sorted((here / "levels").iterdir()))
    assert hashlib.sha256(texts).hexdigest()[:16] == "51704161aee1e124"


def test_the_folder_is_the_same_game_and_a_longer_list_begins_alike(here):
    game = pyragym.random_levels(12, seed=3, out="new/levels")
    assert pyragym.make_game("new/levels") == game
    assert game.variants[11].options["name"] == "3-0011"
    assert pyragym.random_levels(1, seed=3) == game.variants[0]
    assert pyragym.random_levels(12, seed=4).options["layout"] != game.options["layout"]
    with pytest.raises(pyragym.UserError, match="already exists"):
        pyragym.random_levels(2, out="new/levels")


@pytest.mark.parametrize("arguments", [(0,), (10**6,), (2.0,), (2, -1), (2, "a")])
def test_bad_numbers_are_refused(arguments):
    with pytest.raises(pyragym.UserError, match=r"(count|seed) must be a whole number"):
        pyragym.random_levels(*arguments)


def test_levels_can_be_kept_small():
    sizes = {
        level.notation.layout.size for level in pyragym.random_levels(50, most_cards=9).variants
    }
    assert sizes == {6, 7, 8, 9}
    with pytest.raises(pyragym.UserError, match="most_cards must be a whole number from 6"):
        pyragym.random_levels(1, most_cards=5)
