"""Ordered parallel maps over a stream of batches: in threads, in local processes or on a Dask cluster."""

import gc
import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from eventdb.errors import EventdbError, ResourceError, UsageError
from eventdb.remedies import Option, Remedy

BatchT = TypeVar("BatchT")
ResultT = TypeVar("ResultT")

GC_ALLOCATION_THRESHOLD = 200_000
"""The allocations between garbage collections. Batches create many tuples and no reference cycles, so at the default
threshold the collector would run constantly."""

_PENDING_TASKS_PER_WORKER = 4
_MAX_THREAD_COUNT = 4
_PARENT_POLL_INTERVAL_SECONDS = 0.2
_DASK_CONNECT_TIMEOUT_SECONDS = 10
_DASK_WORKER_TIMEOUT_SECONDS = 60
_WORKER_ENVIRONMENT = {
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # The parser's caches are bounded, but loky would detect their growth as a memory leak and restart the worker.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e12",
}

_worker_function: Callable[[Any], Any]  # Set in each worker process by `_initialize_worker`.


class _Pool(NamedTuple):
    """A function that submits a batch, and the limit on pending batches, which changes as a cluster is resized."""

    submit: Callable[[Any], Future[Any]]
    get_max_pending_count: Callable[[], int]


def map_batches(
    function: Callable[[BatchT], ResultT],
    batches: Iterable[BatchT],
    workers: int | None = None,
    scheduler: str | None = None,
) -> Iterator[tuple[BatchT, ResultT]]:
    """Yield each batch with `function(batch)`, in input order, computed in worker processes.

    Without `scheduler`, `function` runs in the calling process if there is only one batch or one worker.

    Args:
        function: A picklable function of one batch. A local process receives it once, so it may hold a model.
        batches: The batches. The read-ahead is bounded, so the stream may be larger than memory.
        workers: The maximum number of local processes, or `None` for one per CPU.
        scheduler: The address of a Dask scheduler to use instead of local processes.

    Raises:
        UsageError: `workers` is less than 1.
        ResourceError: A worker raised an unexpected exception or was killed, or the cluster is unavailable.
    """
    batch_iterator = iter(batches)
    initial_batches = list(islice(batch_iterator, _resolve_worker_count(workers)))
    all_batches = chain(initial_batches, batch_iterator)
    if not scheduler and len(initial_batches) < 2:
        yield from ((batch, function(batch)) for batch in all_batches)
        return
    with (
        _open_dask_pool(function, scheduler) if scheduler else _open_process_pool(function, len(initial_batches))
    ) as pool:
        yield from _map_in_order(all_batches, pool)


def map_in_threads(
    function: Callable[[BatchT], ResultT], batches: Iterable[BatchT], workers: int | None
) -> Iterator[tuple[BatchT, ResultT]]:
    """Yield each batch with `function(batch)`, in input order, computed in at most `workers` threads.

    Use this instead of `map_batches` for NumPy operations on a large shared model. `batches` is iterated in the
    calling thread, so it may use a database connection.
    """
    thread_count = min(_resolve_worker_count(workers), _MAX_THREAD_COUNT)
    with ThreadPoolExecutor(thread_count) as executor:
        yield from _map_in_order(batches, _Pool(lambda batch: executor.submit(function, batch), lambda: thread_count))


def _resolve_worker_count(workers: int | None) -> int:
    from loky import cpu_count  # Unlike os.cpu_count, it respects a container's CPU limit.

    if workers is not None and workers < 1:
        raise UsageError(f"The worker count is {workers}.", Remedy("Set ", Option("workers"), " to 1 or more."))
    return workers or int(cpu_count())


def _map_in_order(batches: Iterable[BatchT], pool: _Pool) -> Iterator[tuple[BatchT, Any]]:
    pending_tasks: deque[tuple[BatchT, Future[Any]]] = deque()
    for batch in batches:
        pending_tasks.append((batch, pool.submit(batch)))
        if len(pending_tasks) > pool.get_max_pending_count():
            yield _wait_for_result(*pending_tasks.popleft())
    while pending_tasks:
        yield _wait_for_result(*pending_tasks.popleft())


def _wait_for_result(batch: BatchT, future: Future[ResultT]) -> tuple[BatchT, ResultT]:
    try:
        return batch, future.result()
    except (EventdbError, BrokenExecutor):
        raise
    except Exception as error:
        raise ResourceError(f"A worker failed ({error!r}).", Remedy("Retry to resume.")) from error


@contextmanager
def _open_process_pool(function: Callable[[Any], Any], process_count: int) -> Iterator[_Pool]:
    # Unlike the standard library's pool, loky neither forks a multithreaded process nor re-imports `__main__`.
    from loky import ProcessPoolExecutor
    from loky.backend.reduction import dumps

    # Each worker reads its arguments before the next is started, so they are bytes, which need no import to read.
    arguments = os.getpid(), bytes(dumps(function))
    executor = ProcessPoolExecutor(
        process_count, initializer=_initialize_worker, initargs=arguments, env=_WORKER_ENVIRONMENT
    )
    try:
        with _block_sigint():
            executor.submit(int)  # The first task starts the worker processes.
        yield _Pool(partial(executor.submit, _process_batch), lambda: _PENDING_TASKS_PER_WORKER * process_count)
    except BrokenExecutor as error:
        raise ResourceError(
            "A worker was killed, possibly because the system ran out of memory.",
            Remedy("Retry to resume. If the error recurs, reduce ", Option("workers"), "."),
        ) from error
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def _block_sigint() -> Iterator[None]:
    """Block SIGINT. A process started in this context inherits the mask, so only its parent ever handles Ctrl-C."""
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Starting the tracker unblocks SIGINT, so it must start first.
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _initialize_worker(parent_pid: int, pickled_function: bytes) -> None:
    global _worker_function
    gc.set_threshold(GC_ALLOCATION_THRESHOLD)
    threading.Thread(target=_exit_when_orphaned, args=(parent_pid,), daemon=True).start()
    _worker_function = pickle.loads(pickled_function)


def _process_batch(batch: object) -> object:
    return _worker_function(batch)


def _exit_when_orphaned(parent_pid: int) -> None:
    """Terminate this process when the process `parent_pid` terminates, even by SIGKILL."""
    while os.getppid() == parent_pid:
        time.sleep(_PARENT_POLL_INTERVAL_SECONDS)
    os._exit(1)


@contextmanager
def _open_dask_pool(function: Callable[[Any], Any], scheduler: str) -> Iterator[_Pool]:
    try:
        from distributed import Client
    except ImportError as error:
        raise ResourceError(
            "Dask is not installed.",
            Remedy("To use ", Option("scheduler"), ", install eventdb with its [dask] extra."),
        ) from error
    with ExitStack() as stack:
        try:
            client = Client(scheduler, timeout=_DASK_CONNECT_TIMEOUT_SECONDS, set_as_default=False)
            stack.callback(client.close)
            client.wait_for_workers(1, timeout=_DASK_WORKER_TIMEOUT_SECONDS)
        except (OSError, ValueError) as error:
            raise ResourceError(
                f"No Dask scheduler with a worker is reachable at {scheduler}.",
                Remedy("Check the address, or start the scheduler and a worker."),
            ) from error
        submit_batch = partial(client.get_executor(pure=False).submit, function)
        yield _Pool(submit_batch, lambda: _PENDING_TASKS_PER_WORKER * max(len(client.nthreads()), 1))
