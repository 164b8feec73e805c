import os
from pathlib import Path

import pytest

import spacy_sdp
from tests.graphs.pretraining.helpers import save_syntax, tiny_shards


@pytest.fixture(scope="session")
def data_dir():
    folder = os.environ.get("SPACY_SDP_DATA")
    if not folder:
        pytest.skip("needs the real corpora: set SPACY_SDP_DATA to their folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def en_dm():
    """Shared by all tests, so none may change it."""
    return spacy_sdp.load("en_dm")


@pytest.fixture(scope="session")
def zh_dialogue():
    """Shared by all tests, so none may change it."""
    return spacy_sdp.load("zh_dialogue")


@pytest.fixture(scope="session")
def syntax(tmp_path_factory):
    return save_syntax(tmp_path_factory.mktemp("syntax"))


@pytest.fixture(scope="session")
def shards(tmp_path_factory):
    return tiny_shards(tmp_path_factory.mktemp("shards") / "sentences")
