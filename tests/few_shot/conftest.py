import pytest

from tests.few_shot.helpers import save_syntax, tiny_shards


@pytest.fixture(scope="session")
def syntax(tmp_path_factory):
    return save_syntax(tmp_path_factory.mktemp("syntax"))


@pytest.fixture(scope="session")
def shards(tmp_path_factory):
    return tiny_shards(tmp_path_factory.mktemp("shards") / "sentences")
