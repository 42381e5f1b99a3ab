"""`--jobs`: batches shared between worker processes, and their outcomes in order."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from queue import Queue

from arie.errors import ArieError
from arie.steps import BATCH_CHARACTERS, Step
from arie.streams.batches import ready_batches
from arie.streams.filtering import MakeStep, Outcome, process
from arie.streams.reading import Item

_step: Step | None = None  # a worker's own


def in_workers(
    make_step: MakeStep, jobs: int, items: Iterator[Item], keep_errors: bool
) -> Generator[Outcome, None, None]:
    # CUDA and threads do not survive a fork.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)
    pending: Queue[Future[Outcome] | BaseException | None] = Queue(2 * jobs)

    def submit(batch_characters: int) -> None:
        try:
            for batch in ready_batches(items, batch_characters):
                pending.put(pool.submit(_process, make_step, batch, keep_errors))
            pending.put(None)
        except BaseException as error:
            pending.put(error)

    try:
        # All start at once, and a bad option shows before any input is read.
        sizes = [pool.submit(_batch_characters, make_step) for _ in range(jobs)]
        threading.Thread(target=submit, args=(sizes[0].result(),), daemon=True).start()
        while (entry := pending.get()) is not None:
            if isinstance(entry, BaseException):
                raise entry
            yield entry.result()
    except BrokenProcessPool:
        raise ArieError("a worker was killed, perhaps for memory; try fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=end_with_parent, daemon=True).start()


def _own_step(make_step: MakeStep) -> Step:
    global _step
    _step = _step or make_step()
    return _step


def _batch_characters(make_step: MakeStep) -> int:
    return _own_step(make_step).batch_characters or BATCH_CHARACTERS


def _process(make_step: MakeStep, batch: list[Item], keep_errors: bool) -> Outcome:
    return process(_own_step(make_step), batch, keep_errors)
