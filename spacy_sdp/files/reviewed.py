"""The comment by which CoNLL-U tells a parse that is still to be corrected from gold."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import TypeVar

from spacy_sdp.core import FormatError, warn
from spacy_sdp.files.streams import StrPath, input_name
from spacy_sdp.files.tables import Block

AnyBlock = TypeVar("AnyBlock", bound=Block)

# A `no` counts even if its `=` was lost, since an unseen mark would make a guess gold.
_MARK = re.compile(r"(?i)#*\s*reviewed(?:\s*[=:＝：]|\W+(?=(?:no|yes)\b))(.*)")
_YES = re.compile(r"(?i)\W*(yes|y|true|done|ok|1|是)\b")
_NO = re.compile(r"(?i)\W*(no|n|not|false|0|否)\b")
# Any key with a plain yes or no, which `# reviewer = Y. Chen` isn't; or a denial with no value.
_ANSWERED = re.compile(
    r"(?i)#*\s*([a-z][\w -]{3,20}?)\W{1,9}(?:yes|y|true|done|ok|是|no|n|not yet|false|否)"
    r"(?:\W*$|\s*[,;(，（])|#*\s*(?:un|not)[ _-]?(r[a-z]{4,9})\W*$"
)
_NEAR = 0.83  # `reveiwed` and `review` are so like `reviewed`, but not `revised` or `retrieved`
ADVICE = "when one is finished, press Done in the editor, or make its comment `# reviewed = yes`"


def mark(is_finished: bool) -> str:
    return f"# reviewed = {'yes' if is_finished else 'no'}"


def is_mark(comment: str) -> bool:
    return _MARK.match(comment) is not None or _is_misspelt(comment)


def is_finished(block: Block) -> bool:
    """Whether there is no mark, or one that says yes, even if the `no` was left beside it."""
    marks = filter(is_mark, block.comments)
    says_yes = [bool((found := _MARK.match(mark)) and _YES.match(found[1])) for mark in marks]
    return not says_yes or any(says_yes)


def unclear_mark(block: Block) -> str | None:
    """A remark on the first mark of an unfinished item that isn't a plain no."""
    for comment in filter(is_mark, block.comments):
        if not (found := _MARK.match(comment)):
            return f"`#{comment[:40]}` looks like a misspelt `# reviewed = …`"
        if not _NO.match(found[1]):
            return f"`#{comment[:40]}` says neither yes nor no"
    return None


def only_finished(blocks: Iterable[AnyBlock], path: StrPath, unit: str) -> Iterator[AnyBlock]:
    """Leave out the others, and say how many they were. A file of only those is an error."""
    n_blocks = n_left_out = 0
    remarks = []
    for block in blocks:
        n_blocks += 1
        if is_finished(block):
            yield block
        else:
            n_left_out += 1
            if remark := unclear_mark(block):
                remarks.append(
                    f"above line {block.rows[0].line}, {remark}" if block.rows else remark
                )
    shown = [*remarks[:3], *[f"{len(remarks) - 3:,} more are unclear"] * (len(remarks) > 3)]
    advice = "; ".join([*shown, ADVICE])
    if n_left_out == n_blocks > 0:
        cause = f"no {unit} is marked as reviewed, so none counts as gold; {advice}"
        raise FormatError(cause, input_name(path))
    if n_left_out:
        warn(
            f"{input_name(path)}: left out {n_left_out:,} of {n_blocks:,} {unit}s, which aren't "
            f"marked as reviewed; {advice}"
        )


def _is_misspelt(comment: str) -> bool:
    """Whether the key is nearly `reviewed`. Such a mark never makes an item gold."""
    found = _ANSWERED.match(comment)
    key = (found[1] or found[2]).lower() if found else ""
    return bool(key) and SequenceMatcher(None, key, "reviewed").ratio() >= _NEAR
