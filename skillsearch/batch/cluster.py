"""The same batches on Ray Data. This process reads and writes; actors annotate."""

import logging
import os
import re
import secrets
import site
import socket
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

import skillsearch
from skillsearch.batch.annotation import Annotation, Entry, Options, annotate
from skillsearch.engine import Engine
from skillsearch.errors import SkillsearchError, needs_extra
from skillsearch.progress import log


def annotate_on_ray(
    index: Path, batches: Iterable[list[Entry]], selection: Options, device: str
) -> Iterator[list[Annotation]]:
    """A batch is one row in one block, so Ray neither splits nor merges batches."""
    # Ray tells of a dead node on stdout, where the results may be going.
    with redirect_stdout(sys.stderr), _connected(index) as ray:
        may_use_gpus = device == "cuda" or (device == "auto" and find_spec("sentence_transformers"))
        gpus = int(ray.cluster_resources().get("GPU", 0)) if may_use_gpus else 0
        if device == "cuda" and not gpus:
            raise SkillsearchError("The Ray cluster has no GPU. Add one, or use --device cpu.")
        # Blocks are in the object store, which spills to disk, before any actor starts. So no
        # reader competes with the actors for a CPU, and a dead worker takes no input with it.
        blocks = [ray.put(_block(batch)) for batch in batches]
        actors = min(len(blocks), gpus or int(ray.cluster_resources().get("CPU", 1)))
        log.info("Ray: up to %d actors on %s.", actors, "GPUs" if gpus else "CPUs")
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)  # A failure is raised anyway.
        annotated = ray.data.from_arrow_refs(blocks).map_batches(
            _Annotator,
            fn_constructor_args=(dict(selection), "cuda" if gpus else "cpu"),
            batch_size=1,
            batch_format="pyarrow",
            compute=ray.data.ActorPoolStrategy(min_size=1, initial_size=actors, max_size=actors),
            num_cpus=0 if gpus else 1,
            num_gpus=1 if gpus else 0,
        )
        for block in annotated.iter_batches(
            batch_size=1, batch_format="pyarrow", prefetch_batches=0
        ):
            yield msgspec.json.decode(block["batch"][0].as_py(), type=list[Annotation])


class _Annotator:
    def __init__(self, selection: Options, device: str) -> None:
        self._selection, self._device = selection, device

    @cached_property
    def _engine(self) -> Engine:
        """Opened by the first batch: Ray prints pages about an error in a constructor."""
        return skillsearch.open(Path.cwd(), device=self._device)  # Ray put the index there.

    def __call__(self, block: pa.Table) -> pa.Table:
        (batch,) = block["batch"].to_pylist()
        entries = msgspec.json.decode(batch, type=list[Entry])
        return _block(annotate(self._engine, entries, self._selection))


def _block(batch: list[Entry] | list[Annotation]) -> pa.Table:
    return pa.table({"batch": [msgspec.json.encode(batch)]})


@contextmanager
def _connected(index: Path) -> Iterator[Any]:
    """Ray, on the cluster at RAY_ADDRESS or on a new one, with the index sent to every node."""
    address = os.environ.get("RAY_ADDRESS")
    _check_head(address or "")
    with tempfile.TemporaryDirectory(prefix="skillsearch-") as empty:
        workers = {} if address else {"HOME": str(Path.home())}
        with _environment({} if address else private_cluster(Path(empty))):
            with needs_extra("ray", "--ray"):
                import ray
                import ray.data
            try:
                ray.init(
                    address or "local",
                    include_dashboard=False,
                    runtime_env={"working_dir": str(index), "env_vars": workers},
                    logging_level=logging.ERROR,
                    log_to_driver=False,
                )
            except (ConnectionError, RuntimeError, ValueError) as error:
                raise SkillsearchError(
                    f"Could not use Ray at {address or 'this machine'}: {error}"
                ) from error
        try:
            yield ray
        except ray.exceptions.RayError as error:
            # The message may be a worker's traceback, with Ray's advice below it.
            causes = re.findall(r"\wError: (.+)", str(error)) or [str(error).strip()]
            raise SkillsearchError(f"The Ray job failed: {causes[-1]}") from error
        finally:
            ray.shutdown()


def _check_head(address: str) -> None:
    """Ray itself keeps trying a wrong address for minutes."""
    if match := re.fullmatch(r"([\w.-]+):(\d{1,5})", address):
        try:
            socket.create_connection((match[1], int(match[2])), timeout=10).close()
        except OSError as error:
            raise SkillsearchError(
                f"Nothing answers at RAY_ADDRESS={address} ({error.strerror or error}). "
                "Start the cluster, or unset RAY_ADDRESS for a local one."
            ) from error


def private_cluster(home: Path) -> dict[str, str]:
    """The environment in which a new cluster listens on loopback only and calls no one."""
    # Even with usage statistics off, Ray asks the clouds' metadata services where it is running,
    # unless it finds this file in the home folder.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    return {
        "HOME": str(home),
        "PYTHONUSERBASE": site.getuserbase(),  # Ray itself may be installed below the real home.
        "RAY_AUTH_TOKEN": secrets.token_hex(),  # Workers would look for it in the real home.
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "none",  # Ray may still report that they are off.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On Linux too, this means loopback.
    }


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)
