import subprocess
from dataclasses import replace

import pytest

from spacy_sdp.core.errors import SdpError
from spacy_sdp.graphs import formats
from spacy_sdp.training.corpora import dialogues, rst, sources
from spacy_sdp.training.corpora.graphs import CORPORA
from spacy_sdp.training.corpora.text import mixed_text
from tests.helpers import TINY, run


def test_fetching_takes_the_pinned_commit(tmp_path):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=repository, text=True)

    repository = tmp_path / "upstream"
    data = repository / "data" / "sdp" / "trial"
    for name in ("DM", "PAS", "PSD"):
        (data / name).mkdir(parents=True)
    git("init")
    for content in ("pinned", "later"):
        for name in ("DM/dm.sdp", "DM/other.sdp", "PAS/pas.sdp", "PSD/psd.sdp"):
            (data / name).write_text(content)
        git("add", ".")
        git("commit", "-m", content)
    commit = git("rev-parse", "HEAD~").strip()
    upstream = replace(CORPORA["trial-dm"].upstream, pin=f"{repository.as_uri()}@{commit}")
    sources.download(upstream, tmp_path / "assets")
    fetched = {path.name: path.read_text() for path in (tmp_path / "assets").iterdir()}
    assert fetched == dict.fromkeys(["dm.sdp", "pas.sdp", "psd.sdp"], "pinned")
    with pytest.raises(SdpError, match="--vars.source"):
        sources.download(
            replace(upstream, pin=f"{repository.as_uri()}@{'0' * 40}"), tmp_path / "assets"
        )


@pytest.mark.filterwarnings("ignore::spacy_sdp.SdpWarning")
def test_ldc_files_are_split_by_section(tmp_path):
    with pytest.raises(SdpError, match="en.psd.sdp is not in"):
        CORPORA["ldc-psd"].split(tmp_path)
    ids = ["20001001", "21999001", "22000001", "22099001"]
    sentences = [replace(s, id=id) for s, id in zip(formats.read(TINY), ids, strict=False)]
    for name in ("en.psd.sdp", "en.id.psd.sdp", "en.ood.psd.sdp"):
        formats.write(sentences, tmp_path / "2015" / name)
    splits = {
        name: [s.id for s in each] for name, each in CORPORA["ldc-psd"].split(tmp_path).items()
    }
    assert splits == {"train": ids[:2], "dev": ids[2:], "id": ids, "ood": ids}


def test_every_pattern_finds_files_in_the_real_corpora(data_dir):
    upstreams = [each.upstream for each in (CORPORA | rst.CORPORA).values() if each.upstream]
    for upstream in upstreams + dialogues.UPSTREAMS:
        for pattern in upstream.patterns:
            name = pattern.split("/")[-1] if upstream.is_flattened else pattern
            assert any((data_dir / upstream.folder).glob(name)), pattern


def test_the_text_of_en_gnn_says_what_is_missing(tmp_path):
    with pytest.raises(SdpError, match="has no oanc.txt.gz"):
        mixed_text(str(tmp_path))


def test_the_users_own_files_in_assets_are_a_corpus(tmp_path, monkeypatch):
    def sizes(name):
        assert run("workflow", "convert", name).exit_code == 0
        return {p.stem: len(list(formats.read(p))) for p in (tmp_path / "corpus" / name).iterdir()}

    monkeypatch.chdir(tmp_path)
    formats.write(list(formats.read(TINY)) * 4, "assets/mine.conllu")
    for split in ("train", "dev", "legal"):
        formats.write(formats.read(TINY), f"assets/split/{split}.conllu")
    assert sizes("mine.conllu") == {"train": 16, "dev": 2, "test": 2}
    assert sizes("split") == {"train": 5, "dev": 5, "legal": 5}
    for name in ("absent.conllu", "..", "split/dev.conllu", TINY):
        assert "put your own file or folder in assets/" in run("workflow", "convert", name).stderr
