"""Writing a Minari dataset so that it appears whole or not at all."""

import os
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pyragym.envs.errors import UserError, import_extra
from pyragym.envs.locks import locked

_ROOT_VARIABLE = "MINARI_DATASETS_PATH"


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
            with _datasets_in(root), warnings.catch_warnings():
                warnings.simplefilter("ignore", UserWarning)  # about an author and such, left blank
                dataset = minari.create_dataset_from_buffers(dataset_id, [], **description)
            yield dataset
            namespace = dataset_id.rpartition("/")[0]
            if namespace and namespace not in minari.namespace.list_local_namespaces():
                minari.namespace.create_namespace(namespace)
            (root / dataset_id).rename(final)
        finally:
            shutil.rmtree(root, ignore_errors=True)


@contextmanager
def _datasets_in(root: Path) -> Iterator[None]:
    """Minari takes its folder from the environment alone."""
    before = os.environ.get(_ROOT_VARIABLE)
    os.environ[_ROOT_VARIABLE] = str(root)
    try:
        yield
    finally:
        if before is None:
            del os.environ[_ROOT_VARIABLE]
        else:
            os.environ[_ROOT_VARIABLE] = before
