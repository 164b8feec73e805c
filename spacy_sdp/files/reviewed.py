"""The comment by which CoNLL-U tells a parse that is still to be corrected from gold."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from spacy_sdp.core import FormatError, warn
from spacy_sdp.files.streams import StrPath, input_name
from spacy_sdp.files.tables import Block

AnyBlock = TypeVar("AnyBlock", bound=Block)

# A `no` counts even if its `=` was lost, since an unseen mark would make a guess gold.
_MARK = re.compile(r"(?i)#*\s*reviewed(?:\s*[=:＝：]|\W+(?=no\b))(.*)")
_YES = re.compile(r"(?i)\W*(yes|y|true|done|ok|1|是)\b")
ADVICE = "when one is finished, press Done in the editor, or make its comment `# reviewed = yes`"


def mark(is_finished: bool) -> str:
    return f"# reviewed = {'yes' if is_finished else 'no'}"


def is_mark(comment: str) -> bool:
    return _MARK.match(comment) is not None


def is_finished(block: Block) -> bool:
    """Whether there is no mark, or one that says yes, even if the `no` was left beside it."""
    values = [found[1] for found in map(_MARK.match, block.comments) if found]
    return not values or any(map(_YES.match, values))


def only_finished(blocks: Iterable[AnyBlock], path: StrPath, unit: str) -> Iterator[AnyBlock]:
    """Leave out the others, and say how many they were. A file of only those is an error."""
    n_blocks = n_left_out = 0
    for block in blocks:
        n_blocks += 1
        if is_finished(block):
            yield block
        else:
            n_left_out += 1
    if n_left_out == n_blocks > 0:
        cause = f"no {unit} is marked as reviewed, so none counts as gold; {ADVICE}"
        raise FormatError(cause, input_name(path))
    if n_left_out:
        warn(
            f"{input_name(path)}: left out {n_left_out:,} of {n_blocks:,} {unit}s, which aren't "
            f"marked as reviewed; {ADVICE}"
        )
