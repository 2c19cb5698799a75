"""`openai:MODEL`, with the real client and a server of our own."""

import sys

import pytest

import pyragym
from pyragym.agents.spec import parse_agent
from support.cli import cli_error, cli_json

pytestmark = pytest.mark.usefixtures("here")


def test_a_model_is_asked_with_its_keywords_and_plays_its_answers(chat_server):
    name = "openai:org/tiny:8b:temperature=0,tips=true"
    (row,) = cli_json("eval", "golf", name, "--deals", 1)["agents"]
    assert (row["agent"], row["calls"], row["illegal_moves"]) == (name, len(chat_server), 0)
    (message,) = chat_server[0].pop("messages")
    assert chat_server[0] == {"model": "org/tiny:8b", "temperature": 0}
    assert "Tips:" in message["content"]


def test_replies_are_reused_for_the_same_model_and_request_alone(chat_server):
    def new_calls(name):
        before = len(chat_server)
        pyragym.evaluate("golf", f"openai:{name}transcript=t.jsonl", 1)
        return len(chat_server) - before

    assert new_calls("a:") > 0 and new_calls("a:concurrency=2,") == 0
    assert new_calls("b:") > 0 and new_calls("a:temperature=1,") > 0


def test_a_filtered_reply_is_counted_apart(chat_server):
    (row,) = pyragym.evaluate("golf", "openai:filtered:retries=1", 1)["agents"]
    assert (row["calls"], row["empty_replies"], row["illegal_moves"]) == (2, 2, 1)


def test_few_deals_are_played_unless_more_are_asked_for(chat_server):
    assert pyragym.evaluate("golf", "openai:filtered:retries=0")["deals"] == 100


def test_a_missing_key_extra_or_model_is_named(chat_server, monkeypatch):
    with pytest.raises(pyragym.AgentFailure, match="no such model"):
        pyragym.evaluate("golf", "openai:missing", 1)
    assert "write openai:MODEL" in cli_error("eval", "golf", "openai:")
    monkeypatch.delenv("OPENAI_API_KEY")
    assert "needs OPENAI_API_KEY" in cli_error("eval", "golf", "openai:a")
    monkeypatch.setitem(sys.modules, "openai", None)
    assert '".[openai]"' in cli_error("eval", "golf", "openai:a")


def test_no_stored_file_can_choose_a_server():
    assert parse_agent("openai:a").runs_code
