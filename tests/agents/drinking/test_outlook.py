"""What a move at a table is worth, against figures that can be worked out by hand."""

import pytest

import pyragym
from pyragym.agents.families import agents_for
from pyragym.envs.drinking.state import CALL, DRINK, FIRST_CLAIM, FIRST_GIVE, PASS
from support.tables import act, table

pytestmark = pytest.mark.slow


def outlook(env, name):
    views = env.game.views(env.batch.states)
    return (
        agents_for(env.game)
        .analysis.valuer(pyragym.make_agent(name, env.game))
        .action_values(views)[0]
    )


@pytest.mark.parametrize(("name", "claiming"), [("honest", 1), ("caller", -2)])
def test_a_bluff_gains_its_stake_or_loses_double(name, claiming):
    env = table(["775K", "9234"], "7TJJJK")
    act(env, "claim 1", "drink", "pass")  # what is already won does not count
    assert outlook(env, name)[[PASS, FIRST_CLAIM]].tolist() == [0, claiming]


def test_a_claim_is_believed_of_an_honest_player_and_not_of_a_liar():
    env = table(["775K", "9234"], "7TJJJK")
    act(env, "claim 1")
    honest, liar = (outlook(env, name) for name in ("honest", "liar"))
    assert honest[DRINK] == liar[DRINK] == -1
    # The liar's four cards hold one of the three sevens among 47 with a chance of 0.239.
    assert honest[CALL] == pytest.approx(-2, abs=0.02)
    assert liar[CALL] == pytest.approx(2 - 4 * 0.239, abs=0.2)


def test_in_quick_mode_it_is_the_payoff_of_the_titles():
    env = table(["775K", "9234"], "TTTJJK", mode="quick")
    assert outlook(env, "random")[FIRST_GIVE] == 1
