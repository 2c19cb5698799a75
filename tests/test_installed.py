"""The package outside its checkout, in a clean venv: make test-installed."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support.cli import ROOT

pytestmark = pytest.mark.installed

# Root ignores permissions, unless it gives that right up.
WITHOUT_ROOT = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]


def run(*command, **keywords):
    finished = subprocess.run(list(map(str, command)), capture_output=True, text=True, **keywords)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of the working tree, so that changes count before they are committed."""
    folder = tmp_path_factory.mktemp("source")
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ("-c", "user.name=test", "-c", "user.email=test@localhost")
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "source"]):
        run("git", *command, cwd=folder)
    return folder


@pytest.mark.parametrize(("origin", "is_read_only"), [("wheel", True), ("git", False)])
def test_train_eval_and_solve_work_when_installed(origin, is_read_only, source, tmp_path):
    venv, home, work = (tmp_path / name for name in ("venv", "home", "work"))
    home.mkdir(), work.mkdir()
    clean = {
        k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "XDG", "NUMBA", "MPL"))
    }
    run(sys.executable, "-m", "venv", venv)
    pip, package = [venv / "bin/python", "-m", "pip"], f"git+{source.as_uri()}"
    if origin == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source, env=clean)
        (package,) = tmp_path.glob("*.whl")
    run(*pip, "install", "--constraint", ROOT / "constraints.txt", package, env=clean)
    if origin == "wheel":
        run(*pip, "install", source / "examples/own_game", env=clean)

    user = WITHOUT_ROOT if is_read_only and os.geteuid() == 0 else []
    if is_read_only:
        run("chmod", "-R", "a-w", venv, home)
        assert subprocess.run([*user, "touch", home / "file"], capture_output=True).returncode

    def pyragym(line):
        command = [*user, venv / "bin/pyragym", *line.split()]
        environment = clean | {"HOME": str(home)}
        return subprocess.run(command, cwd=work, env=environment, capture_output=True, text=True)

    def result_of(line):
        finished = pyragym(f"{line} --json")
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    try:
        assert result_of("train tripeaks --steps 1 --deals 50 --out run")["steps"] > 0
        assert (work / "run/report.html").stat().st_size > 10_000
        assert result_of("eval tripeaks best --deals 2000")["agents"][0]["difference_low"] > 0
        assert result_of("solve tripeaks-wrap --deal pysol:1")["solvable"] is True
        assert result_of("eval tripeaks learned-tips --deals 20")["agents"]
        if origin == "wheel":
            trained = result_of("train climb --steps 1000000 --deals 20000")
            assert trained["agents"][-1]["difference_low"] > 0
        assert 'pip install ".[ray]"' in pyragym("eval tripeaks tips --ray auto").stderr
        assert 'pip install ".[web]"' in pyragym("web").stderr
        (installed,) = venv.glob("lib/*/site-packages/pyragym")
        for shipped, source_folder in (
            ("web/static", "app/web/static"),
            ("levels", "examples/levels"),
        ):
            assert files_in(installed / shipped) == files_in(source / source_folder)
        assert any(venv.rglob("*.nbi")) != is_read_only
    finally:
        run("chmod", "-R", "u+w", venv, home)
        shutil.rmtree(venv)
