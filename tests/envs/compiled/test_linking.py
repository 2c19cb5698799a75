import numba
import pytest
from numba.core import event

from pyragym.envs.compiled.jit import entry, inline, kernel


@kernel
def less(first, second):
    return first - second


def test_a_kernel_takes_keywords_and_any_types():
    @entry
    def differences():
        return less(second=1, first=5), less(0.5, 2)

    assert differences() == (4, -1.5)


def test_a_kernel_is_lowered_once_and_only_its_entry_becomes_machine_code(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))  # so that it must compile

    @kernel
    def twice(number):
        return 2 * number

    @inline
    def four_times(number):
        return twice(twice(number))

    @entry
    def six_times(number):
        return four_times(number) + twice(number)

    with (
        event.install_recorder("numba:run_pass") as passes,
        event.install_recorder("numba:compile") as compiles,
    ):
        assert six_times(7) == 42
    names = [each.data["name"] for _, each in passes.buffer if each.is_start]
    assert sum(name.startswith("native_lowering") and ".twice." in name for name in names) == 1
    assert {each.data["dispatcher"] for _, each in compiles.buffer} == {six_times}


@pytest.mark.filterwarnings("error")  # such as that Numba falls back on Python objects
def test_a_mistake_in_a_kernel_names_its_line():
    @kernel
    def broken(number):
        return number.no_such_field

    with pytest.raises(numba.TypingError, match=r"(?s)no_such_field.*test_linking\.py"):
        entry(lambda: broken(1))()
