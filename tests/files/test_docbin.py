import numpy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_sdp.files.docbin import pack_docs, read_docbin


def make_docs():
    values = [{("._.", "a", 0, None): {"rows": [[1, "é", 0.5]]}}, {}, {"array": numpy.arange(3)}]
    return [Doc(Vocab(), words=["a", "b"], user_data=each) for each in values]


def test_docs_are_packed_as_spacy_packs_them():
    expected = DocBin(store_user_data=True, docs=make_docs())
    assert pack_docs(make_docs()).to_bytes() == expected.to_bytes()


def test_docs_are_read_as_spacy_reads_them(tmp_path):
    for has_data in (True, False):
        DocBin(store_user_data=has_data, docs=make_docs()).to_disk(path := tmp_path / "a.spacy")
        found, expected = read_docbin(path, Vocab()), DocBin().from_disk(path).get_docs(Vocab())
        assert repr([doc.user_data for doc in found]) == repr([doc.user_data for doc in expected])
