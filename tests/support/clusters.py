"""A real Ray cluster that keeps to this machine."""

import secrets
from contextlib import contextmanager

import pytest


@contextmanager
def cluster_on_loopback(nodes):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on Linux too: keep to 127.0.0.1
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())  # or Ray would save one in the home
        from ray.cluster_utils import Cluster

        node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 10**8}
        started = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
        try:
            for _ in range(nodes - 1):
                started.add_node(**node)
            assert started.address.startswith("127.0.0.1:")
            yield started
        finally:
            started.shutdown()
