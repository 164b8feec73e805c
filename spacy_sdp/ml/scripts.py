"""Telling by its script that a text is not in a pipeline's language."""

import re
from typing import Literal

Script = Literal["latin", "han", "other"]

_FENCED = re.compile(r"(?s:```.*?(?:```|\Z))|`[^`\n]+`")
_CODE_LINE = re.compile(
    r"[={}]|\w\(|;\s*$| --?[a-z]|^\W*(?:\$|sudo|import|from \S+ import|pip|npm|git|cd|def|return"
    r"|SELECT|INSERT|UPDATE|DELETE)\s"
)
_LINK = re.compile(r"(?:https?://|www\.)[!-~]+")
_LATIN_WORD = re.compile(r"""(?<![!#-&*-+\--~À-ɏ])[A-Za-zÀ-ɏ]++(?![\d_@/\\]|\.\w)""")
_HAN = re.compile("[\u3400-\u9fff]")
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
_OTHER_WORD = re.compile("[\u0370-\u1cff\u1f00-\u1fff\u3041-\u30fa\uac00-\ud7af]{2,}")
_ENGLISH = re.compile(
    r"[Tt]he|[Aa]nd?|a|[Ii][nst]|[Oo][fnr]|[Tt]o|[Ff]or|[Aa]s|[Bb]y|are|was|with|from"
)
_MIN_WORDS, _MIN_CHARACTERS = 3, 4  # fewer may be a name, a brand or an emoticon


def foreign_script(text: str, own: Script) -> Script | None:
    """The script that a text is plainly in, unless that is `own`.

    Code, links and numbers count for none, and nor do capitalized names. A sentence with English
    function words may quote a name or a phrase that is longer than the rest.
    """
    if own == "latin" and text.isascii():
        return None
    text = _LINK.sub(" ", _FENCED.sub(" ", text))
    words = _plain_words(text)
    n_latin, n_han = sum(map(len, words)), len(_HAN.findall(text))
    if own == "latin" and any(map(_ENGLISH.fullmatch, words)):
        n_latin *= 4
    n_other = sum(map(len, _OTHER_WORD.findall(text)))
    if 3 * len(_KANA.findall(text)) > n_han and n_other:  # Japanese has both
        n_other, n_han = n_other + n_han, 0
    if n_other >= _MIN_CHARACTERS and n_other > n_latin + n_han:
        return "other"
    if own == "latin":
        return "han" if n_han > n_latin and n_han >= (_MIN_CHARACTERS if words else 2) else None
    return "latin" if len(set(words)) >= _MIN_WORDS and len(words) > 4 * n_han else None


def _plain_words(text: str) -> list[str]:
    """The Latin words, but for names. Text that is mostly code has none."""
    lines = text.splitlines()
    prose = [line for line in lines if not _CODE_LINE.search(line)]
    if 2 * sum(map(len, prose)) < sum(map(len, lines)) and not re.search(r"[a-z][.?!](\s|$)", text):
        return []
    return [
        word[0]
        for line in prose or lines
        for word in _LATIN_WORD.finditer(line)
        if word[0].islower() or word[0].isupper() or word.start() == 0
    ]
