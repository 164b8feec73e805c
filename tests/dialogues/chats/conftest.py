import pytest

from spacy_sdp.dialogues import formats


@pytest.fixture
def read(tmp_path):
    """Saves a file and reads its dialogues."""

    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(formats.read(tmp_path / name, **options))

    return read


@pytest.fixture
def said(read):
    """The same, with each chat as a list of `speaker|text`."""
    return lambda *args, **options: [
        [f"{turn.speaker}|{turn.text}" for turn in chat.turns] for chat in read(*args, **options)
    ]
