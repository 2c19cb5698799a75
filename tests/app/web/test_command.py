"""`pyragym web` as a process of its own."""

import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx2
import psutil
import pytest

from support.cli import cli_error
from support.web import Tab, running

pytestmark = pytest.mark.slow


def api_of(server):
    return httpx2.Client(base_url=f"{server.address}api", timeout=120)


def test_it_listens_on_loopback_and_loses_nothing_when_it_is_killed(here):
    with running(here) as server, api_of(server) as api:
        tab = Tab(api, "tripeaks")
        tab.go_on(), tab.go_on()
        sockets = psutil.Process(server.pid).net_connections()
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    port = str(urlsplit(server.address).port)
    with running(here, "--port", port), api_of(server) as api:
        assert Tab(api, name=tab.name).screen == tab.screen


def test_ctrl_c_stops_it_quietly_in_the_middle_of_a_search(here, capfd):
    (here / "mine.py").write_text(
        "import time\ndef play(view, rng): print(flush=True), time.sleep(600)"
    )
    with (
        ThreadPoolExecutor(1) as pool,
        running(here, "--agent", "slow=py:mine.py:play") as server,
        api_of(server) as api,
    ):
        pool.submit(api.post, "replays/watched", json={"game": "golf", "agents": ["slow"]})
        while server.stdout.readline().strip():  # until the agent's empty line
            pass
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 130
    assert "Traceback" not in capfd.readouterr().err


def test_with_a_host_it_prints_a_new_token_and_its_qr_code(here):
    addresses = []
    for _ in range(2):
        with running(here, "--host", "127.0.0.1") as server, httpx2.Client() as phone:
            assert phone.get(server.address.partition("?")[0]).status_code == 401
            assert "<title>pyragym" in phone.get(server.address, follow_redirects=True).text
            server.kill()
            assert "▄▄▄▄▄" in server.stdout.read()
            addresses.append(server.address)
    tokens = {address.partition("token=")[2] for address in addresses}
    assert len(tokens) == 2 and min(map(len, tokens)) > 20


def test_behind_a_proxy_it_listens_on_loopback_and_prints_the_proxys_address(here):
    with running(here, "--host", "https://lab.test/proxy/8731/") as server:
        assert server.address.startswith("https://lab.test/proxy/8731/?token=")
        sockets = psutil.Process(server.pid).net_connections()
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


def test_a_port_in_use_and_a_folder_that_cannot_be_made_are_explained(here):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in cli_error("web", "--port", taken.getsockname()[1])
    (here / "replays/web").rmdir()
    (here / "replays/web").write_text("a file")
    assert "cannot save games" in cli_error("web")
