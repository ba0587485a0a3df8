import itertools
import os
import sys
import threading

import pytest

from eventdb.errors import ResourceError, UsageError
from eventdb.parsing.pipelines import resolve_parser_name
from eventdb.remedies import Option
from eventdb.workers import map_batches, map_in_threads


def test_process_results_are_in_input_order():
    assert list(map_batches(str, range(30), workers=2)) == [(number, str(number)) for number in range(30)]


@pytest.mark.parametrize(("batch_count", "workers"), [(1, 4), (3, 1)])
def test_single_batch_or_worker_runs_in_calling_process(batch_count, workers):
    results = list(map_batches(lambda _: os.getpid(), range(batch_count), workers))
    assert results == [(batch, os.getpid()) for batch in range(batch_count)]


def test_thread_results_are_in_input_order():
    second_batch_done = threading.Event()

    def finish_in_reverse_order(batch):
        if batch == "first":
            assert second_batch_done.wait(timeout=10)
        second_batch_done.set()
        return batch.upper()

    results = list(map_in_threads(finish_in_reverse_order, ["first", "second"], workers=2))
    assert results == [("first", "FIRST"), ("second", "SECOND")]


def test_read_ahead_is_bounded():
    batches = itertools.count()
    results = map_in_threads(str, batches, workers=2)
    assert next(results) == (0, "0")
    assert next(batches) == 3


@pytest.mark.parametrize("map_function", [map_batches, map_in_threads])
def test_worker_count_below_one_is_rejected(map_function):
    with pytest.raises(UsageError) as error_info:
        list(map_function(str, [1], 0))
    assert str(error_info.value) == "The worker count is 0. Set `workers` to 1 or more."


def test_unexpected_worker_exception_becomes_resource_error():
    with pytest.raises(ResourceError, match=r"^A worker failed \(ZeroDivisionError.*\)\. Retry to resume\.$"):
        list(map_in_threads(lambda batch: 1 / batch, [1, 0], workers=2))


def test_eventdb_error_from_worker_process_retains_remedy():
    with pytest.raises(ResourceError) as error_info:
        list(map_batches(resolve_parser_name, ["en_core_web_sm", "missing"], workers=2))
    assert error_info.value.message == "There is no spaCy pipeline 'missing'."
    assert error_info.value.remedy.render().startswith("Specify an installed pipeline")


def test_worker_exit_error_refers_to_workers_option():
    with pytest.raises(ResourceError, match="worker was killed") as error_info:
        list(map_batches(os._exit, [1, 1], workers=2))
    assert Option("workers") in error_info.value.remedy.parts


def test_scheduler_requires_dask_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ResourceError) as error_info:
        list(map_batches(str, [1], scheduler="unused"))
    assert error_info.value.message == "Dask is not installed."
    assert error_info.value.remedy.render() == "To use `scheduler`, install eventdb with its [dask] extra."
