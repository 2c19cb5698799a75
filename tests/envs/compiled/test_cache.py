"""The disk cache, on a small package that the tests may edit."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pyragym
from pyragym.envs.compiled.jit import entry

CALLEE = """
from pyragym.envs.compiled.jit import kernel

@kernel
def answer():
    return {}
"""
CALLER = """
from pyragym.{layer}.callee import answer
from pyragym.envs.compiled.jit import entry

def make(offset):
    @entry
    def ask():
        return answer() + offset
    return ask
"""
ASK = """
from pyragym.{layer}.caller import make
for ask in make(0), make(100):
    print(ask(), "compiled" if ask.stats.cache_misses else "cached")
"""
LOOPS = """
import numpy as np
from numba.extending import intrinsic
from pyragym.envs.compiled import jit

@intrinsic
def never_inline(_typing):  # as in a long kernel, which is left for the linker to find
    def emit(context, builder, _signature, _arguments):
        builder.function.attributes.add("noinline")
        return context.get_dummy_value()
    return jit.numba.none(), emit

def loop(callee):
    @jit.entry
    def drive(*arguments):
        return callee(*arguments)
    return drive

def by_closure(number):
    @jit.kernel
    def inner(factor):
        never_inline()
        return factor * number
    return loop(inner)(1)

@jit.kernel
def read(record):
    never_inline()
    return record.number

@jit.entry
def read_first(records):
    return read(records[0])

def by_record(number):
    records = np.zeros(1, [("padding", np.int64, (number,)), ("number", np.int64)])
    records["number"] = number
    return read_first(records)
"""


@pytest.fixture
def package(tmp_path):
    for layer in ("envs/compiled", "agents", "train"):
        (tmp_path / "pyragym" / layer).mkdir(parents=True)
    for name in ("compiled/jit.py", "compiled/cache.py", "compiled/linking.py", "errors.py"):
        shutil.copy(Path(pyragym.__file__).parent / "envs" / name, tmp_path / "pyragym/envs" / name)
    (tmp_path / "pyragym/__init__.py").touch()
    (tmp_path / "pyragym/envs/caller.py").write_text(CALLER.format(layer="envs"))
    (tmp_path / "pyragym/envs/callee.py").write_text(CALLEE.format(1))
    (tmp_path / "pyragym/envs/loops.py").write_text(LOOPS)
    return tmp_path


def run(folder, code, **variables):
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"} | variables
    command = [sys.executable, "-B", "-c", code]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def ask(folder, layer="envs", **variables):
    return run(folder, ASK.format(layer=layer), **variables).stdout.splitlines()


def cache_files(folder):
    return set(folder.rglob("*.nb[ic]"))


@pytest.mark.slow
@pytest.mark.parametrize(("caller", "callee"), [("envs", "envs"), ("train", "agents")])
def test_a_second_process_compiles_nothing_until_a_callee_is_edited(package, caller, callee):
    (package / f"pyragym/{caller}/caller.py").write_text(CALLER.format(layer=callee))
    (package / f"pyragym/{callee}/callee.py").write_text(CALLEE.format(1))
    assert ask(package, caller) == ["1 compiled", "101 compiled"]
    assert ask(package, caller) == ["1 cached", "101 cached"]
    old_files = cache_files(package)
    (package / f"pyragym/{callee}/callee.py").write_text(CALLEE.format(2))
    assert ask(package, caller) == ["2 compiled", "102 compiled"]
    new_files = cache_files(package)
    assert len(new_files) == len(old_files) == 4 and not new_files & old_files


@pytest.mark.slow
@pytest.mark.parametrize("module", ["pyragym.train.callee", "elsewhere", "envs"])
def test_an_edit_to_a_kernel_that_a_loop_was_handed_is_seen(package, module):
    code = f"import {module} as m, pyragym.envs.loops as d; print(d.loop(m.answer)())"
    for number in (1, 2):
        (package / f"{module.replace('.', '/')}.py").write_text(CALLEE.format(number))
        assert run(package, code).stdout == f"{number}\n"


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["by_closure", "by_record"])
def test_variants_that_two_processes_cached_work_together_in_a_third(package, variant):
    def play(*numbers):
        code = f"from pyragym.envs.loops import *; print(*map({variant}, {numbers}))"
        finished = run(package, code, PYTHONHASHSEED="0")
        return finished.stdout.strip(), finished.stderr.count("compiling")

    assert [play(1), play(2)] == [("1", 1), ("2", 1)]
    files = cache_files(package)
    assert play(1, 2) == ("1 2", 0)
    assert cache_files(package) == files


@pytest.mark.slow
def test_code_that_was_saved_for_other_types_is_not_run(package):
    code = "from pyragym.envs.loops import *; print(by_record(1), by_record(2))"
    assert run(package, code).stdout == "1 2\n"
    first, second = package.rglob("*.nbc")
    shutil.copy(first, second)  # as when two processes save at once
    assert run(package, code).stdout == "1 2\n"


@pytest.mark.slow
def test_code_without_bounds_checks_is_not_taken_for_code_with_them(package):
    assert ask(package)[0] == "1 compiled"
    assert ask(package, NUMBA_BOUNDSCHECK="1")[0] == "1 compiled"


def test_an_entry_may_close_over_nothing_that_lacks_a_name():
    table = np.arange(5)
    with pytest.raises(TypeError, match="closes over a ndarray"):
        entry(lambda index: table[index])


@pytest.mark.slow
def test_only_a_run_that_compiles_says_so_and_only_once(package):
    notices = [run(package, ASK.format(layer="envs")).stderr.count("compiling") for _ in range(2)]
    assert notices == [1, 0]


@pytest.mark.slow
def test_it_runs_where_no_cache_folder_can_be_made(package):
    # A file in the way stops even root.
    blocked = package / "pyragym/envs/__pycache__"
    blocked.touch()
    assert ask(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked))[0] == "1 compiled"
    assert not cache_files(package)


@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_an_empty_file_is_compiled_again_and_mended(package, pattern):
    ask(package)
    for path in package.rglob(pattern):
        path.write_bytes(b"")
    assert [ask(package)[0], ask(package)[0]] == ["1 compiled", "1 cached"]


@pytest.mark.slow
def test_it_runs_where_a_cache_file_cannot_be_read_or_written(package):
    ask(package)
    for path in cache_files(package):
        path.unlink()
        path.mkdir()  # which stops even root
    assert ask(package) == ["1 compiled", "101 compiled"]


@pytest.mark.slow
def test_code_for_another_processor_never_shares_a_file(package):
    ask(package)
    names = {path.name.rsplit(".", 2)[0] for path in package.rglob("*.nbc")}
    assert ask(package, NUMBA_CPU_NAME="generic")[0] == "1 compiled"
    assert len({path.name.rsplit(".", 2)[0] for path in package.rglob("*.nbc")}) == 2 * len(names)
