"""Symbolic links in a folder of inputs."""

from pathlib import Path

import pytest

from spacy_sdp.core import SdpWarning
from spacy_sdp.files import corpus_files

FILES = [Path("texts/b.txt"), Path("texts/sub/c.txt")]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path in [*FILES, Path("other/d.txt")]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


@pytest.mark.parametrize(
    ("link", "target"),
    [("loop", "."), ("sub/up", ".."), ("above", ".."), ("twin", "sub"), ("alias", "b.txt")],
)
def test_each_file_comes_once(link, target):
    Path("texts", link).symlink_to(target)
    assert corpus_files("texts") == FILES


@pytest.mark.parametrize("links", [{"x": "x"}, {"x": "y", "y": "x"}, {"x": "x/deeper"}])
def test_a_link_that_never_ends_is_skipped(links):
    for link, target in links.items():
        Path("texts", link).symlink_to(target)
    with pytest.warns(SdpWarning, match="is skipped"):
        assert corpus_files("texts") == FILES


def test_links_to_elsewhere_are_followed_and_a_missing_file_is_left_to_the_reader():
    Path("texts/x").symlink_to("../other")
    Path("other/back").symlink_to("../texts")
    Path("texts/y").symlink_to("missing")
    assert corpus_files("texts") == [*FILES, Path("texts/x/d.txt"), Path("texts/y")]
