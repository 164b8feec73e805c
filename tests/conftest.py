import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data_dir():
    folder = os.environ.get("SPACY_SDP_DATA")
    if not folder:
        pytest.skip("needs the real corpora: set SPACY_SDP_DATA to their folder")
    return Path(folder)
