"""An item's tokens, spelled and spaced as in its raw text."""

import re
from itertools import pairwise
from typing import NamedTuple

from spacy_sdp.graphs.records import Word

_STRING = r'"((?:[^"\\]|\\.)*)"'
# (id, start vertex, end vertex, <from:to>, path, "form", position, "rule", "tag" probability ...)
_TOKEN = re.compile(
    rf'\(\d+, \d+, \d+, <(\d+):(\d+)>, \d+, {_STRING}, \d+, "null"(?:, {_STRING}[^)]*)?\)\s*'
)
# Wiki markup is ⌊xtext¦attribute¦attributex⌋, where x is one character that names the element.
_MARKUP = re.compile(r"⌊.|¦(?:[^⌊⌋]|⌊[^⌊⌋]*⌋)*⌋|.⌋")
_ITALICS = re.compile("⌊/|/⌋")
_PLACEHOLDER = re.compile(r"<\w+/>")
_HIDDEN = "\0"


class Token(NamedTuple):
    """A token as the grammar saw it, with its character span in the item."""

    start: int
    end: int
    form: str
    tag: str | None


def parse_tokens(column: str) -> list[Token]:
    """Read a `p-input` column, less the tokens that are only markup for italics."""
    tokens = []
    position = 0
    while position < len(column):
        match = _TOKEN.match(column, position)
        if match is None:
            raise ValueError(f"expected a token at {column[position : position + 40]!r}")
        start, end, form, tag = match.groups()
        if form := _ITALICS.sub("", form):
            tokens.append(Token(int(start), int(end), form, tag))
        position = match.end()
    return tokens


def make_words(tokens: list[Token], text: str) -> list[Word] | None:
    """One word for each token, or `None` if a token stands for a formula, code or the like."""
    text = _MARKUP.sub(lambda match: _HIDDEN * len(match[0]), text)
    words = []
    for token, following in pairwise([*tokens, Token(len(text), len(text), "", None)]):
        form, gap = text[token.start : token.end], text[token.end : following.start]
        if token.form != form and not form.isalnum():
            # The span of a dash, ellipsis or quote typed as several marks covers only the first.
            rest = gap[: len(gap) - len(gap.lstrip(form + " "))].rstrip()
            form, gap = form + rest, gap[len(rest) :]
        form = "".join(form.replace(_HIDDEN, "").split())
        if not form or _PLACEHOLDER.search(token.form):
            return None
        words.append(Word(form, space_after=any(map(str.isspace, gap)), tag=token.tag))
    return words
