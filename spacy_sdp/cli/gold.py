"""What kind of gold a command was given."""

from pathlib import Path

from spacy_sdp.dialogues.formats import gather, is_dialogue_file
from spacy_sdp.files import StrPath, corpus_files


def holds_dialogues(gold: StrPath) -> bool:
    """Whether a file, or the first input in a folder, has dialogues and not graphs."""
    files = gather(corpus_files(gold)) if Path(gold).is_dir() else [gold]
    return any(map(is_dialogue_file, files[:1]))
