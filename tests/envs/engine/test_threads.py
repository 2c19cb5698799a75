import multiprocessing
import time

import pytest

from pyragym.envs.engine.threads import in_parts


@pytest.mark.parametrize("size", [0, 1, 10])
@pytest.mark.parametrize("threads", [1, 2, 3])
def test_the_parts_cover_each_row_once_and_in_order(size, threads):
    parts = in_parts(range, size, threads)
    assert [row for part in parts for row in part] == list(range(size))


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_is_raised_only_once_every_part_is_done(failing):
    done = []

    def work(first, _stop):
        if first == failing:
            raise KeyError(first)
        time.sleep(0.05)
        done.append(first)

    with pytest.raises(KeyError):
        in_parts(work, 3, 3)
    assert len(done) == 2


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
def test_a_forked_child_starts_threads_of_its_own():
    in_parts(range, 2, 2)
    child = multiprocessing.get_context("fork").Process(target=in_parts, args=(range, 2, 2))
    child.start()
    child.join(20)
    child.kill()
    assert child.exitcode == 0
