"""The lifetime of the Dask client."""

import pytest

from eventdb import workers
from eventdb.errors import ResourceError


@pytest.mark.slow
def test_client_is_closed_if_no_worker_joins(monkeypatch):
    from distributed import Client, LocalCluster

    clients, wait_for_workers = [], Client.wait_for_workers

    def record_client(client, *arguments, **options):
        clients.append(client)
        wait_for_workers(client, *arguments, **options)

    monkeypatch.setattr(Client, "wait_for_workers", record_client)
    monkeypatch.setattr(workers, "_DASK_WORKER_TIMEOUT_SECONDS", 0.2)
    with LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", scheduler_kwargs={"dashboard": False}
    ) as cluster:
        with pytest.raises(ResourceError, match="No Dask scheduler with a worker"):
            list(workers.map_batches(str, [1], scheduler=cluster.scheduler_address))
        assert [client.status for client in clients] == ["closed"]
