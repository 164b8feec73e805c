"""Clusters whose workers are threads of this process."""

import pytest

from spacy_sdp.core import SdpError
from spacy_sdp.jobs import shards, workers
from spacy_sdp.jobs.documents import Document
from spacy_sdp.pipelines import version
from tests.helpers import run

pytestmark = pytest.mark.usefixtures("texts")
SHARD = [Document("here", "Dogs bark.")]


@pytest.fixture
def cluster(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "_WORKER_SECONDS", 0.2)
    monkeypatch.setattr(workers, "_POLL_SECONDS", 0.05)
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, processes=False, protocol="tcp", **local) as cluster:
        yield cluster


def test_a_cluster_with_no_workers_is_reported_at_any_time(cluster, tiny):
    pipeline = shards.Pipeline(tiny, version(tiny))
    with workers.on_cluster(pipeline, cluster.scheduler_address) as pool:
        assert pool.submit(SHARD)().n_docs == 1
        cluster.sync(cluster.workers[0].close)
        with pytest.raises(SdpError, match="has no workers"):
            pool.submit(SHARD)()
    result = run("parse", tiny, "in.txt", "--scheduler", cluster.scheduler_address)
    assert result.exit_code == 1 and "has no workers" in result.stderr


def test_a_worker_with_another_version_is_refused_at_the_start(cluster, tiny):
    with (
        pytest.raises(SdpError, match="the worker at .* has another version"),
        workers.on_cluster(shards.Pipeline(tiny, "0.0 other"), cluster.scheduler_address),
    ):
        pass


def test_a_worker_that_joins_later_checks_its_own_version(tiny):
    with pytest.raises(SdpError, match="a worker has another version"):
        shards.parse_on_worker(shards.Pipeline(tiny, "0.0 other"), SHARD)
