"""A damaged file is read, or refused with a FormatError. No other exception gets out."""

import random
import re
import shutil
from contextlib import suppress

import pytest
import spacy

from spacy_sdp import FormatError
from spacy_sdp.dialogues import dialogue_to_doc
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.graphs import formats as graph_formats
from tests.dialogues.helpers import CHAT_FILES, CHATS, TALK
from tests.helpers import TINY

pytestmark = pytest.mark.filterwarnings("ignore::spacy_sdp.errors.SdpWarning")

N_DAMAGED = 300
PIECES = re.compile(r'"[^"\n]*"|[\w.+-]+|.', re.DOTALL)
SPLINTERS = [
    *'\t\n ,:|=#"_[]{}\0',
    *["", "\n\n", "0", "-1", "99", "1.5", "2-3", "1e999", "²", "nan", "root"],
    *["null", "true", '""', '" "', '"x"', "[]", "{}", "[[]]", '"\\ud800"', '"9-9"'],
    *["9" * 5000, "[" * 5000],
]
CODT = "1\t着急\t_\t_\t_\t_\t0\troot\t_\t_\n2\t吗\t_\t_\t_\t_\t1\tadjct\t_\t_\n\n"


def damage(text, rng):
    """Replace, repeat or move a few values or separators, or cut the text short."""
    pieces = PIECES.findall(text)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(pieces))
        pieces[place] = rng.choice([rng.choice(SPLINTERS), rng.choice(pieces), 2 * pieces[place]])
    return "".join(pieces[: rng.randrange(len(pieces))] if rng.random() < 0.1 else pieces)


def fuzz(path, read):
    """`read` gets each damaged form of the file at `path`."""
    text, rng = path.read_text(encoding="utf-8"), random.Random(0)
    assert read()
    for _ in range(N_DAMAGED):
        path.write_text(damage(text, rng), encoding="utf-8")
        with suppress(FormatError):
            read()


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("format", ["sdp", "sdp2014", "conllu", "mrp", "semeval16"])
def test_graph_readers(format, named, tmp_path):
    path, vocab = tmp_path / "damaged", spacy.blank("en").vocab
    graph_formats.write(list(graph_formats.read(TINY))[:2], path, format)
    fuzz(path, lambda: list(graph_formats.read_docs(path, vocab, format if named else None)))


@pytest.mark.parametrize("name", [*CHAT_FILES, "trees.json", "trees.conllu", "trees.conll"])
def test_dialogue_readers(name, tmp_path):
    path, nlp = tmp_path / name, spacy.blank("zh")
    if text := CHAT_FILES.get(name, CODT if name.endswith(".conll") else None):
        path.write_text(text, encoding="utf-8")
    else:
        dialogue_formats.write(list(dialogue_formats.read(CHATS))[:1], path)
    fuzz(path, lambda: [dialogue_to_doc(nlp, each) for each in dialogue_formats.read(path)])


@pytest.mark.parametrize("damaged", ["talk.rsd", "talk.conllu"])
def test_the_rsd_reader(damaged, tmp_path):
    shutil.copytree(TALK.parent, tmp_path, dirs_exist_ok=True)
    path, nlp = tmp_path / "talk.rsd", spacy.blank("en")
    fuzz(
        tmp_path / damaged,
        lambda: [dialogue_to_doc(nlp, each) for each in dialogue_formats.read(path)],
    )
