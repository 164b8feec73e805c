"""CoNLL-U with a whole dialogue as one sentence, since heads cross turns.

A `speakers` comment lists every turn's speaker, and others list their times and ids. MISC marks
where turns, sentences and EDUs start.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote

from spacy.util import get_words_and_spaces

from spacy_sdp.core import Arc, FormatError
from spacy_sdp.dialogues.formats import masking
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.dialogues.schemes import known_relations, tree_scheme
from spacy_sdp.files import StrPath, atomic_output, input_name, read_lines, reviewed, tables
from spacy_sdp.files.json_values import parse_json
from spacy_sdp.files.spelling import Speller, exact, respelling, restored, standard
from spacy_sdp.files.tables import Block, Row

SPEAKERS_COMMENT = re.compile(r"\s*#\s*speakers\s*=\s*\[")
# The comments that a dialogue has only if some turn has the field.
_TURN_FIELDS = {"times": "time", "message_ids": "message_id", "reply_to": "reply_to"}
_NO_WORDS = "NoWords=Yes"  # marks a row that is there only since a sentence must have one


@dataclass(slots=True)
class DialogueBlock(Block):
    """The lines of a dialogue, which may have no rows to tell where it stands."""

    line: int = 1

    @property
    def is_dialogue(self) -> bool:
        """Whether it is more than a stray comment."""
        return bool(self.rows) or any(SPEAKERS_COMMENT.match("#" + c) for c in self.comments)


def read(path: StrPath) -> Iterator[Dialogue]:
    """Stream dialogues, but for those marked `# reviewed = no`."""
    for block in reviewed.only_finished(read_blocks(path), path, "dialogue"):
        dialogue = parse_block(block, input_name(path))
        errors = masking.mask_errors(dialogue, lambda word: f"word {word + 1}")
        masking.report(f"{input_name(path)}, line {block.line}", errors)
        if not any(each.edus for each in dialogue.turns) and len(dialogue.turns) > 1:
            dialogue.find_edus(known_relations(tree_scheme(arc.label for arc in dialogue.arcs)))
        yield dialogue


def read_blocks(path: StrPath) -> Iterator[DialogueBlock]:
    block = DialogueBlock()
    for number, line in enumerate(map(str.strip, read_lines(path)), start=1):
        if (block.rows and line.startswith("#")) or (not line and block.is_dialogue):
            yield block
            block = DialogueBlock(line=number + (not line))
        if line.startswith("#"):
            block.comments.append(line[1:])
        elif line:
            block.rows.append(Row(line, input_name(path), number))
    if block.is_dialogue:
        yield block


def write(dialogues: Iterable[Dialogue], path: StrPath) -> None:
    with atomic_output(path) as output, respelling("CoNLL-U", standard) as spell:
        for dialogue in dialogues:
            tables.check_labels(dialogue.arcs, path, "CoNLL-U")
            output.writelines([*format_dialogue(dialogue, spell), "\n"])


def format_dialogue(dialogue: Dialogue, spell: Speller) -> list[str]:
    rows = list(_format_rows(dialogue, spell))
    filler = tables.format_row(spell, 1, *[None] * 8, _NO_WORDS)
    return [*_format_comments(dialogue, spell), *(rows or [filler])]


def parse_block(block: DialogueBlock, name: str) -> Dialogue:
    """The dialogue as it is written, even if its arcs can't be a tree."""
    comments, line = tables.parse_comments(block.comments), block.line
    speakers = _parse_list(comments.get("speakers"))
    if speakers is None:
        raise FormatError('a dialogue needs a comment such as # speakers = ["A", "B"]', name, line)
    dialogue = Dialogue([Turn(speaker, "", []) for speaker in speakers], id=comments.get("sent_id"))
    for key, field in _TURN_FIELDS.items():
        if (values := _parse_list(comments.get(key))) is None:
            continue  # absent, or someone else's comment of that name
        if len(values) != len(speakers):
            raise FormatError(f"# {key} needs an item for each of the speakers", name, line)
        for each, value in zip(dialogue.turns, values, strict=True):
            setattr(each, field, value)
    if len(block.rows) == 1 and block.rows[0].cells(10)[9] == _NO_WORDS:
        return dialogue
    turn = 0
    for word, row in enumerate(block.rows):
        cells = row.cells(10)
        row.check_word(cells, word + 1)
        misc = dict(item.partition("=")[::2] for item in cells[9].split("|"))
        number = misc.get("Turn", str(turn))
        if not tables.is_number(number) or not turn <= int(number) < len(speakers):
            raise row.error(f"Turn={number} is out of order, or the speakers have no such turn")
        turn = int(number)
        _add_word(dialogue.turns[turn], restored(cells[1], misc.get("ExactForm")), misc)
        if not tables.optional(cells[6]):
            continue
        if head := row.head(cells[6], len(block.rows)):
            dialogue.arcs.append(Arc(head - 1, word, cells[7], _parse_score(row, misc)))
        else:
            dialogue.turn_roots.append(word)
    for each in dialogue.turns:
        each.text = each.text.removesuffix(" ")
    return dialogue


def _parse_list(comment: str | None) -> list[str | None] | None:
    """A comment's JSON list of strings and nulls, if that is what it holds."""
    try:
        values = parse_json(comment or "", "", 1)
    except FormatError:
        return None
    is_list = isinstance(values, list) and all(isinstance(value, str | None) for value in values)
    return values if is_list else None


def _add_word(turn: Turn, form: str, misc: dict[str, str]) -> None:
    assert turn.words is not None
    if "EDU" in misc:
        turn.edus = sorted({0, *(turn.edus or []), len(turn.words)})
    if "Sent" in misc:
        turn.sentences = sorted({0, *(turn.sentences or []), len(turn.words)})
    if "Signal" in misc:
        turn.signals = [*(turn.signals or []), unquote(misc["Signal"])]
    turn.words.append(form)
    turn.text += form if misc.get("SpaceAfter") == "No" else form + " "


def _parse_score(row: Row, misc: dict[str, str]) -> float:
    score = misc.get("Score", "1")
    if not re.fullmatch(r"\d+(\.\d*)?(e-\d+)?", score) or float(score) > 1:
        raise row.error(f"Score={score} is not a number from 0 to 1")
    return float(score)


def _format_comments(dialogue: Dialogue, spell: Speller) -> Iterator[str]:
    if dialogue.id is not None:
        yield f"# sent_id = {spell(dialogue.id)}\n"
    yield f"# speakers = {_format_list([turn.speaker for turn in dialogue.turns])}\n"
    for key, field in _TURN_FIELDS.items():
        values = [getattr(turn, field) for turn in dialogue.turns]
        if any(value is not None for value in values):
            yield f"# {key} = {_format_list(values)}\n"
    yield f"# text = {standard(' '.join(turn.text for turn in dialogue.turns))}\n"


def _format_list(values: list[str | None]) -> str:
    """JSON, with escapes throughout any value that CoNLL-U doesn't allow as it is."""
    items = (json.dumps(each, ensure_ascii=exact(each) is not None) for each in values)
    return f"[{', '.join(items)}]"


def _format_rows(dialogue: Dialogue, spell: Speller) -> Iterator[str]:
    incoming = {root: Arc(-1, root, "root") for root in dialogue.turn_roots}
    incoming |= {arc.dependent: arc for arc in dialogue.arcs}
    for number, (turn, words) in enumerate(zip(dialogue.turns, dialogue.ranges, strict=True)):
        signals = dict(zip(turn.edus or [], turn.signals or [], strict=False))
        for position, (form, has_space) in enumerate(_spaced_words(turn)):
            arc = incoming.get(words[position])
            misc = {
                "EDU": "Start" if position in (turn.edus or []) else None,
                "ExactForm": exact(form),
                "Score": f"{arc.score:.6g}" if arc and arc.score != 1 else None,
                "Sent": "Start" if position in (turn.sentences or []) else None,
                "Signal": quote(signals[position]) if position in signals else None,
                "SpaceAfter": None if has_space else "No",
                "Turn": number if position == 0 else None,
            }
            yield tables.format_row(
                spell,
                words[position] + 1,
                standard(form),
                *[None] * 4,
                *((arc.head + 1, arc.label) if arc else (None, None)),
                None,
                "|".join(f"{key}={value}" for key, value in misc.items() if value is not None),
            )


def _spaced_words(turn: Turn) -> Iterator[tuple[str, bool]]:
    """Each word, and whether whitespace or the end of the turn follows."""
    forms, spaces = get_words_and_spaces(turn.words or [], turn.text)
    for form, space, following in zip(forms, spaces, [*forms[1:], " "], strict=False):
        if not form.isspace():
            yield form, space or following.isspace()
