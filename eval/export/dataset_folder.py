"""Writing a Minari dataset so that it appears whole or not at all."""

import os
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pyragym.envs.errors import UserError, import_extra
from pyragym.envs.files import append_bytes, naming_the_file
from pyragym.envs.locks import locked
from pyragym.envs.signals import on_stop_signal
from pyragym.eval.variables import variable_set

_EPISODE_OVERHEAD = 2**16  # bytes, at most
_ROOT_VARIABLE = "MINARI_DATASETS_PATH"  # Minari takes its folder from nothing else


@contextmanager
def new_dataset(dataset_id: str, **description: Any) -> Iterator[Any]:
    """An empty dataset in a hidden folder. It takes its name once the block has ended well."""
    minari = import_extra("minari", "minari")
    final = minari.storage.get_dataset_path(dataset_id)
    staging = minari.storage.get_dataset_path() / ".partial" / dataset_id.replace("/", ".")
    with locked(staging):
        if final.exists():
            raise UserError(f"the dataset {dataset_id} exists already; give it a higher version")
        root = staging / "datasets"
        shutil.rmtree(root, ignore_errors=True)  # what an export that was killed has left
        try:
            with (
                variable_set(_ROOT_VARIABLE, str(root)),
                naming_the_file(root),
                warnings.catch_warnings(),
            ):
                warnings.simplefilter("ignore", UserWarning)  # about an author and such, left blank
                dataset = minari.create_dataset_from_buffers(dataset_id, [], **description)
            yield dataset
            namespace = dataset_id.rpartition("/")[0]
            if namespace and namespace not in minari.namespace.list_local_namespaces():
                minari.namespace.create_namespace(namespace)
            (root / dataset_id).rename(final)
        finally:
            shutil.rmtree(root, ignore_errors=True)


def add_episodes(dataset: Any, episodes: list[Any]) -> None:
    """HDF5 can lose a Ctrl-C that comes as it writes, and crashes if the disk fills."""
    sizes = (each.observations.nbytes + each.infos["action_mask"].nbytes for each in episodes)
    (file,) = Path(dataset.storage.data_path).glob("*.hdf5")
    _require_room(file, sum(2 * size + _EPISODE_OVERHEAD for size in sizes))
    received: list[int] = []
    with on_stop_signal(received.append):
        dataset.update_dataset_from_buffer(episodes)
    if received:
        raise KeyboardInterrupt


def _require_room(file: Path, size: int) -> None:
    """By writing that much, since quotas and limits on a file's size apply too."""
    end = file.stat().st_size
    try:
        append_bytes(file, bytes(size))
    finally:
        os.truncate(file, end)
