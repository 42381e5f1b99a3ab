"""`--ray`: batches shared between the actors of a Ray cluster, each with its own model."""

import logging
import os
import pickle
import socket
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import redirect_stdout
from typing import Any
from urllib.parse import urlsplit

from arie import __version__
from arie.errors import ArieError, first_line
from arie.runtime.loading import ModelNames, open_model
from arie.steps import Step
from arie.streams.batches import weight
from arie.streams.filtering import Outcome, process
from arie.streams.reading import Item

BATCH_CHARACTERS = 100_000
# A Ray dataset cannot be fed from a pipe, so input goes in rounds, each a dataset of its own.
ROUND_CHARACTERS = 100_000_000
CONNECT_SECONDS = 5
RETRIES = 5  # of a batch whose actor dies

MakeStep = Callable[[dict[str, Any]], Step]


class Actor:
    def __init__(self, make_step: MakeStep, options: dict[str, Any], build: str, keep_errors: bool) -> None:
        self.keep_errors, self.problem = keep_errors, None
        try:
            if _build(options["model"]) != build:
                raise ArieError("its arie or its model differs from this machine's; install the same ones")
            self.step = make_step(options)
        except ArieError as error:  # raised from here, it would come back as pages of Ray's traceback
            self.problem = f"on the node {socket.gethostname()}: {error}"

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        """Rows hold bytes, as Ray would otherwise force users' keys into one table's types."""
        if self.problem:
            return {"outcome": pickle.dumps(Outcome(b"", 0, 0, self.problem))}
        return {"outcome": pickle.dumps(process(self.step, pickle.loads(row["batch"]), self.keep_errors))}


def _build(model: ModelNames) -> str:
    return f"{__version__}/{open_model(model).fingerprint}"


def on_cluster(
    address: str,
    make_step: MakeStep,
    options: dict[str, Any],
    jobs: int | None,
    items: Iterator[Item],
    keep_errors: bool,
) -> Generator[Outcome, None, None]:
    options = options | {"model": open_model(options["model"]).name}
    build = _build(options["model"])
    _check_reachable(address)
    with redirect_stdout(sys.stderr):  # stdout is for records
        ray = _connect(address)
        try:
            resources = ray.cluster_resources()
            gpus = 0 if options["device"] == "cpu" else int(resources.get("GPU", 0))
            actors = jobs or gpus or max(1, int(resources.get("CPU", 1)) // options["threads"])
            for batches in _rounds(items):
                rows = ray.data.from_items(
                    [{"batch": batch} for batch in batches], override_num_blocks=len(batches)
                )
                results = rows.map(
                    Actor,
                    fn_constructor_args=(make_step, options, build, keep_errors),
                    compute=ray.data.ActorPoolStrategy(
                        min_size=1, max_size=actors, initial_size=min(actors, len(batches))
                    ),
                    num_cpus=options["threads"],
                    max_task_retries=RETRIES,
                    num_gpus=1 / -(-actors // gpus) if gpus else 0,
                )
                yield from (pickle.loads(row["outcome"]) for row in results.iter_rows())
        except ray.exceptions.RayError as error:
            raise ArieError(
                f"--ray {address}: the cluster failed ({first_line(error)}); see its logs"
            ) from None
        finally:
            ray.shutdown()


def _check_reachable(address: str) -> None:
    """Ray itself would retry for minutes, and print pages."""
    if address == "auto":
        return
    try:
        parts = urlsplit(f"//{address}")
        if not (parts.hostname and parts.port):
            raise ValueError("it is not HOST:PORT")
        socket.create_connection((parts.hostname, parts.port), CONNECT_SECONDS).close()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ArieError(
            f"--ray {address}: no cluster there ({cause}); give the address that `ray start --head` printed"
        ) from None


def _connect(address: str) -> Any:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    try:
        import ray.data
    except ImportError:
        raise ArieError(
            "--ray needs Ray Data; install arie with its extra, as in pip install '.[ray]'"
        ) from None
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.CRITICAL)
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise ArieError(f"--ray {address}: {first_line(error)}") from None
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    return ray


def _rounds(items: Iterator[Item]) -> Iterator[list[bytes]]:
    """The records before an unreadable part of the input are still given, and then it raises."""
    batches: list[bytes] = []
    batch: list[Item] = []
    size, failure = 0, None
    try:
        for item in items:
            batch.append(item)
            size += weight(item.record, item.raw)
            if size >= BATCH_CHARACTERS:
                batches.append(pickle.dumps(batch))
                batch, size = [], 0
            if len(batches) * BATCH_CHARACTERS >= ROUND_CHARACTERS:
                yield batches
                batches = []
    except ArieError as error:
        failure = error
    if batches or batch:
        yield [*batches, pickle.dumps(batch)]
    if failure:
        raise failure
