"""Workers on a Ray cluster. Arguments and results travel through Ray, so the machines share no disk."""

import logging
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

import ray
from ray.exceptions import RayError, RayTaskError

from sartor.errors import MachineError, SartorError

CORES = 2  # for each worker
KNOCK_SECONDS = 10
RETRIES = 3  # of an item whose worker died


class _Host:
    def __init__(self, make: Callable[[], Callable[..., Any]], release: str) -> None:
        self._make, self._release = make, release

    @cached_property
    def _worker(self) -> Callable[..., Any]:
        if version("sartor") != self._release:
            raise MachineError(f"The Ray cluster has Sartor {version('sartor')}; install {self._release} on it.")
        try:
            return self._make()
        except SartorError as error:  # no item is at fault, so the run must end
            raise MachineError(str(error)) from error

    def call(self, *arguments: Any) -> Any:
        return self._worker(*arguments)


def _call(host: Any, *arguments: Any) -> Any:
    try:
        return ray.get(host.call.remote(*arguments))
    except RayTaskError as error:
        raise error.cause from error
    except RayError as error:
        raise MachineError(
            f"Ray lost a worker and could not replace it ({str(error).strip().splitlines()[-1]}). Check that each "
            "machine has Sartor and enough memory, then run the command again to go on."
        ) from error


@contextmanager
def remote_workers(
    make: Callable[[], Callable[..., Any]], address: str, most: int | None, device: str | None
) -> Iterator[list[Any]]:
    """A worker for each free GPU or, without any, for each two free cores. One that dies is replaced."""
    with _connected(address):
        free, machines = ray.available_resources(), [node for node in ray.nodes() if node["Alive"]]
        needs: dict[str, Any]
        if free.get("GPU", 0) >= 1 and device != "cpu":
            needs, count = {"num_gpus": 1}, int(free["GPU"])
        else:
            sizes = [int(node["Resources"].get("CPU", 0)) for node in machines]
            cores = max(min(CORES, max(sizes), int(free.get("CPU", 0))), 1)
            needs = {"num_cpus": cores, "runtime_env": {"env_vars": {"CUDA_VISIBLE_DEVICES": ""}}}  # they are others'
            count = min(sum(size // cores for size in sizes), int(free.get("CPU", 0)) // cores)
        if not count:
            raise MachineError(f"The Ray cluster at {address} has no free core; add a machine, or wait for its work.")
        host = ray.remote(_Host).options(max_restarts=-1, max_task_retries=RETRIES, **needs)
        yield [partial(_call, host.remote(make, version("sartor"))) for _ in range(min(count, most or count))]


@contextmanager
def _connected(address: str) -> Iterator[None]:
    if address in ("", "local"):  # Ray would start a cluster that is open to the network
        raise SartorError("--ray takes the address of a running cluster; start one with `ray start --head`.")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        _knock(address)
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError, ImportError) as error:
        raise MachineError(f"Could not join a Ray cluster at {address} ({str(error).splitlines()[0]}).") from error
    try:
        yield
    finally:
        ray.shutdown()


def _knock(address: str) -> None:
    """Ray itself goes on trying a wrong address for many minutes."""
    url = urlsplit(address if "://" in address else f"//{address}")
    if url.port:
        socket.create_connection((url.hostname, url.port), KNOCK_SECONDS).close()
