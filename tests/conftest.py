import os
from pathlib import Path

import pytest

import spacy_sdp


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
