from functools import cache

import pytest

from spacy_sdp.jobs import shards
from tests.helpers import trained

load_once = cache(shards.load)


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a tiny pipeline."""
    folder = tmp_path_factory.mktemp("tiny")
    trained(steps=1).to_disk(folder)
    return str(folder)


@pytest.fixture
def texts(tmp_path, monkeypatch):
    """The lines of in.txt, in a new working folder. Commands share their pipelines, for speed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(shards, "load", load_once)
    lines = [f"Dogs chase {number} cats." for number in range(4)]
    (tmp_path / "in.txt").write_text("\n".join(lines))
    yield lines
    shards._load_once.cache_clear()
