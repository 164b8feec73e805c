"""Patterns of what is written as one piece, though it has marks inside: URLs, times and the like.

A pattern that can fail after a long run has a bound or a lookbehind, so a search takes linear time.
"""

import re

from spacy_sdp.core.characters import ACCENT, EMOJI

_ALNUM = r"A-Za-zＡ-Ｚａ-ｚ\d"
_LETTER = "[A-Za-zＡ-Ｚａ-ｚ]"
_URL_REST = r"(?:[!#-&(-;=?-Z_a-z~]*[#$%&+\-/-9=@-Z_a-z~])"  # doesn't end in a sentence's mark
_HOST = r"(?:[A-Za-z0-9-]{1,63}\.){1,8}"
URL = (
    rf"(?:(?i:https?|ftp)://|(?i:www)\.){_URL_REST}"
    rf"|{_HOST}(?i:com|cn|net|org|edu|gov|io|cc|co|hk|tw|me|tv|ly)(?![A-Za-z0-9])"
    rf"(?::\d+)?(?:[/?]{_URL_REST}|/)?"
)
EMAIL = rf"[A-Za-z0-9][A-Za-z0-9._%+-]{{0,63}}@{_HOST}[A-Za-z]{{2,}}"

_CLOCK = r"(?:[01０１]?\d|[2２][0-4０-４])(?:[:：][0-5０-５]\d){1,2}(?!\d)"
_TIME = rf"{_CLOCK}|\d{{1,2}}[点时](?:\d{{1,2}}分(?:\d{{1,2}}秒)?(?!钟)|半)|\d{{1,2}}:\d(?![\d:])"
_DATE = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?(?:T{_CLOCK}Z?)?(?![{_ALNUM}]|[-/.]\d)"
    r"|\d\d?/\d\d?(?:/\d{4}|/\d\d)?(?![\d/])"
    r"|(?:\d{2,4}年)?\d\d?月\d\d?[日号]|\d{2,4}年\d\d?月份?"
)

_PLAIN = r"\d++(?:[.．]\d++)?"
_GROUPED = r"(?<!\d,)\d{1,3}(?:,\d{3})++(?!,?\d)(?:\.\d+)?"  # not 1,2,3 or 5,100,20
_AMOUNT = rf"(?:{_GROUPED}|{_PLAIN})"
_NUMBER = rf"[¥￥$＄€£]{_AMOUNT}[万亿]*|{_AMOUNT}[%％‰]|{_GROUPED}[万亿]*"

# Two plain numbers with a dash are a range, unless one is long or starts with 0.
_RANGE = rf"(?:[1-9]\d{{0,5}}|0)(?:\.\d+)?-[1-9]\d{{0,5}}(?:\.\d+)?(?![{_ALNUM}]|[-_.]\d)"
_IDENTIFIER = (
    rf"(?!{_RANGE})(?=[{_ALNUM}_.-]{{0,40}}\d)"
    rf"(?:(?!{_PLAIN}(?!{_LETTER}|[-_][{_ALNUM}]|\.\d))|(?=\d{{5}}))"  # the model has short numbers
    rf"[{_ALNUM}]++(?:(?:[-_](?!{_CLOCK})|(?<=\d)\.(?=\d))[{_ALNUM}]++)*"
)

_ACCENTED = f"(?<![A-Za-z])[A-Za-z]++(?:{ACCENT}++[A-Za-z]*+)++"  # a word in NFD

# The first that matches wins, so the more particular come first.
LITERAL = re.compile(
    rf"{EMOJI}|(?=[{_ALNUM}¥￥$＄€£])"
    rf"(?:{EMAIL}|{URL}|{_DATE}|{_TIME}|{_NUMBER}|{_IDENTIFIER}|{_ACCENTED})"
)

# For the `token_match` of spaCy's tokenizer, which sees the text between two spaces.
WHOLE_TOKEN = re.compile(
    rf"(?:{EMOJI}|(?i:https?|ftp)://[^\s()]*(?:[\w/=#]|\([^\s()]*\))"
    r"|\d{4}-\d\d-\d\d|[A-Z]{1,6}\d*(?:-[A-Z]*\d{3,}[A-Z]*)+)$"
)
