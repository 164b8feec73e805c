"""Whether a turn asks something, in English or Chinese. Chat often has no question mark."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Span

from spacy_sdp.core import Edge
from spacy_sdp.dialogues import formulas
from spacy_sdp.dialogues.literals import EMAIL, URL


class Reading(NamedTuple):
    """What a turn does, going by its words."""

    asks: bool
    states: bool  # something besides a question, a greeting or a condition
    is_nudge: bool  # asks only for attention: "anyone?"
    is_hail: bool  # a nudge that any reply satisfies: "are you there?"
    is_offer: bool  # asks only whether it can help
    is_reaction: bool  # says little of the matter: "same", "no idea"
    is_stalling: bool  # says nothing of it: "lol", "one moment"


class _Syntax(NamedTuple):
    """Offsets in a turn's text."""

    edu_starts: list[int]
    inverted: set[int]  # auxiliaries before their subjects
    subordinate: set[int]  # words in a clause that is part of another
    names: set[int]  # of those who are spoken to


_NO_SYNTAX = _Syntax([], set(), set(), set())

# Code, links and quotations aren't the speaker's own questions.
_NOT_SAID = re.compile(
    rf"(?s:```.*?(?:```|\Z))|`[^`\n]+`|(?=[\w%+-]{{1,64}}+[.:@])(?:{EMAIL}|{URL})"
    r"|(?m:^>.*)"
    r'|(?<!\w)"[^"\n]{1,200}"|“[^“”\n]{1,200}”|「[^「」\n]{1,200}」|《[^《》\n]{1,200}》'
    r"|(?<=[$<(*=\\])\?+|(?<=[=,] )\?(?!\?)|(?<= )\?(?= [^?\n]{1,60} : )|(?<= )\?\?(?= \S+;)"
    r"|\?++(?=[a-z0-9_=\[]|\.\w)"
)
_MAY_BE_NOT_SAID = re.compile(r'[`>"“「《?@]|[.:]\S')  # in the first word of each, and quick
_SENTENCE = re.compile(r"(?:[^.!?。！？;；\n]|\.(?=\w))*+[.!?。！？;；]*+")
_CLAUSE = re.compile(r"[^,，:：…~～]+")
_MARK = re.compile("[?？❓❔⁉]")
_WORD = re.compile(r"\w")
_LATIN = re.compile("[a-z]")

_PERSON = r"(?:i|you|u|ya|y'?all|we|they)\b"
_SUBJECT = rf"(?:{_PERSON}|(?:he|she|there|any(?:one|body|1)|some(?:one|body|1)|everyone)\b)"
_DETERMINER = r"(?:the|my|your|ur|our|his|her|their|these|those|any)\b"
_MODAL = r"(?:(?:could|would|should|does|did|is|are)(?:n'?t)?|can(?:'?t)?|will|won'?t|shall|r)"
_AUXILIARY = rf"(?:{_MODAL}|(?:do|was|were|has|have)(?:n'?t)?|am|may)\b"
_WH = r"(?:who|what|wat|where|when|why|how|which|whose)"
_OPENERS = re.compile(  # what may come before a question's first word
    r"(?:\W|(?<=@)[\w.-]+|(?:hi|hey|hello|ok|okay|so|and|but|or|also|btw|well|oh|ah|um+|hm+|sorry"
    r"|wait|please|pls|guys|all(?= (?:\w+ )?(?:i|you|any\w+)\b)|folks|then|now|thanks)\b)*+"
)
_INVERSION = re.compile(
    r"(?!(?:have|did|do|was|were)(?:n'?t)? (?:some|every)|(?:do|was|were)(?:n'?t)? there\W*$)"
    rf"(?!(?<=so )\w+ (?:i|we)\W*$){_AUXILIARY} {_SUBJECT}(?! dare\b)"
    r"|(?:is|does|would|can|could|should)(?:n'?t)? (?:it|this|that) \w"
)
_ENGLISH_START = re.compile(
    rf"(?:(?:is|does|will|would|can|could|should)(?:n'?t)?) (?:it|this|that)\b"
    rf"|(?:did|was|has) (?:it|this|that) (?!already|yesterday|too|before|and|but|for|in|on|to)\w"
    rf"|(?!did){_MODAL} {_DETERMINER} \S+ \S"
    rf"|{_WH}(?:'?s|'re|'d)\b|{_WH}(?: else| not| now)?\W*$"
    rf"|(?:where|when|why)(?: exactly| else| the \w+| on earth)? {_AUXILIARY}"
    r"|why (?:not|no)\b|how (?:to|about|come|many|much|long|often|far)\b"
    rf"|how (?:(?!{_PERSON})\w+ )?{_AUXILIARY}"
    rf"|(?:who|what|wat|which|whose) (?!{_SUBJECT}|{_DETERMINER}|(?:an?|it|that|this|ever)\b"
    rf"|(?:cares|knows|knew)\W*$|(?<=which )(?:{_AUXILIARY}|means|makes|of course))\w"
    r"|any ?(?:one|body|1)\b(?! (?:can|could|who|is|will|would|that|but)\b)"
    r"|any (?:ideas?|chance|news|updates?|luck|help|thoughts|suggestions?|way|clues?|tips|takers)\b"
    r"|(?:you |u )?wanna\b|(?:you|u) mean\b"
)
_ENGLISH_ANYWHERE = re.compile(
    rf"\b(?:(?:how|where|why|when|what) (?:do|can|should|would|could|did|are|will) {_PERSON}"
    r"|(?=[acdrw])(?<!\bto )(?<!\bi )(?<!\bwe )(?<!\bcan )(?:are|r|do|does|did|can|could|would) "
    r"(?:you|u|any(?:one|body|1))\b(?!')"
    rf"|(?<!if )any(?:one|body|1) know\b|(?:i wonder|wondering) (?:if|whether|{_WH})\b)"
)
_ENGLISH_CONDITION = re.compile(r"(?:if|when|since|unless|before|after)\b")
_SUBJECTS = ("nsubj", "csubj", "expl")
_SUBORDINATE = ("advcl", "acl", "csubj", "ccomp", "cond")
_IS_AUXILIARY = re.compile(rf"{_AUXILIARY}|ca$|wo$")

_CHINESE_END = r"亲?\W*$"
_CHINESE_SURE = re.compile(
    r"吗(?!啡)|请问|想问|想知道|(?:(?<![什怎这那多要])么|(?:可以|[能行在])\w{0,6}嘛"
    r"|[了到有]没有?[呀啊呢]?|(?:(?:可以|能)\w{0,6}|[好行在对是])(?<!不)不|[对是]吧|(?:不会|没有|可以|能)\w{1,10}吧)"
    + _CHINESE_END
)
# 我的快递呢 asks, but 呢 after a predicate or before a comma doesn't.
_CHINESE_TOPIC = re.compile(r"\W*[^\W在着还没不会是可要正才好了能有等嗯哦对]{1,8}(?<!的)呢\W*")
_CHINESE_WH = re.compile(
    r"为什么|为啥|为何|干嘛|(?<![但可还就])是\w{1,12}还是|是否|能否|可否"
    r"|(?![不没动时])(\w)\w?[不没]\1(?<!要不要的)|怎么(?!也|都|着也|说也)"
    r"|(?:什么(?!的\W*$)|啥|怎样|咋|哪(?!怕|\W*$)|[在去到是放]哪|谁|如何|何时|多少(?!有[点些])|多久|多长时间"
    r"|(?<![好十这前过那没])几[点号时楼岁折]|(?:[周期第要]|大概|一共)几|几天[能可到才]|几个人)(?!\w{0,4}[都也])"
)
# After these, a question word asks nothing: 不知道在哪, 没什么, 如果有什么问题.
_CHINESE_EMBEDDING = re.compile(
    r"知道|清楚|明白|记得|告诉[你您他她]|不管|无论|不论|随便|如果|要是|(?<!帮我)(?:看看|[看查问认实]一?下)"
    r"|(?:没有?|不|不是|不算|核实)$"
)
_CHINESE_OFFER = re.compile(r"有(?:什么|啥)\w{0,6}[，,]?\w{0,3}(?:随时|再|就|请(?!问)|尽管|欢迎)")
_CHINESE_CONDITION = re.compile("如果|要是|假如|万一|.*的话$")


def read_turn(
    turn: Span, incoming: Mapping[int, Edge], edu_starts: Collection[int] = ()
) -> Reading:
    """`incoming` has each word's edge, and `edu_starts` the EDUs' first words, by token index."""
    return _read(_fold(turn.text), _read_syntax(turn, incoming, edu_starts))


def is_question(text: str) -> bool:
    """Whether a text asks something, as far as that shows without a tree."""
    said = _said(_fold(text))
    sentences = (_clauses(sentence) for sentence in _SENTENCE.finditer(said) if sentence[0])
    return bool(_MARK.search(said)) or any(any(_cues(each, _NO_SYNTAX)) for each in sentences)


def _read(text: str, syntax: _Syntax) -> Reading:
    asks = states = False
    for sentence in _SENTENCE.finditer(_said(text)):
        clauses = _clauses(sentence)
        first = next((n for n, cue in enumerate(_cues(clauses, syntax)) if cue), None)
        if first is None and _MARK.search(sentence[0]):
            first = max(len(clauses) - 1, 0)
        asks |= first is not None
        states |= any(_is_statement(clause, syntax) for clause in clauses[:first])
    rest, n_offers = formulas.OFFER.subn("", text) if asks else (text, 0)
    return Reading(
        asks,
        states,
        is_nudge=asks and bool(formulas.ONLY_NUDGES.fullmatch(text)),
        is_hail=asks and bool(formulas.ONLY_HAILS.fullmatch(text)),
        is_offer=n_offers > 0 and not is_question(rest),
        is_reaction=bool(formulas.ONLY_REACTIONS.fullmatch(text)),
        is_stalling=formulas.is_stalling(text),
    )


def _said(text: str) -> str:
    if not (first := _MAY_BE_NOT_SAID.search(text)):
        return text
    parts, end = [], 0
    for match in _NOT_SAID.finditer(text, text.rfind(" ", 0, first.start()) + 1):
        parts += [text[end : match.start()], "_" * len(match[0])]
        end = match.end()
    return "".join(parts) + text[end:]


def _clauses(sentence: re.Match[str]) -> list[re.Match[str]]:
    return [c for c in _CLAUSE.finditer(sentence.string, *sentence.span()) if _WORD.search(c[0])]


def _fold(text: str) -> str:
    """In lower case, with every character in its place."""
    return text.replace("İ", "i").replace("’", "'").lower()


def _is_statement(clause: re.Match[str], syntax: _Syntax) -> bool:
    text, (start, end) = clause[0].strip(), clause.span()
    is_addressed = start in syntax.names or (start == 0 and clause.string.startswith(":", end))
    is_name = is_addressed and " " not in text
    is_condition = _ENGLISH_CONDITION.match(text) or _CHINESE_CONDITION.match(text)
    return not (is_name or is_condition or formulas.ONLY_GREETINGS.fullmatch(text))


def _cues(clauses: list[re.Match[str]], syntax: _Syntax) -> Iterator[bool]:
    """Whether each of a sentence's clauses is worded as a question."""
    is_opening = True  # so far, no more than a name or a greeting
    for clause in clauses:
        yield _asks_in_english(clause, syntax, is_opening) or _asks_in_chinese(
            clause, clause is clauses[-1]
        )
        is_opening &= len(clause[0].split()) <= 2


def _asks_in_english(clause: re.Match[str], syntax: _Syntax, is_opening: bool) -> bool:
    text, (start, end) = clause.string, clause.span()
    if not _LATIN.search(text, start, end):
        return False
    inner = syntax.edu_starts[
        bisect_right(syntax.edu_starts, start) : bisect_left(syntax.edu_starts, end)
    ]
    start, *inner = (_after_openers(text, a, b) for a, b in pairwise([start, *inner, end]))
    if any(_INVERSION.match(text, at, end) for at in (start, *inner)):
        return True
    if is_opening and start not in syntax.subordinate and _ENGLISH_START.match(text, start, end):
        return True
    return start in syntax.inverted or bool(_ENGLISH_ANYWHERE.search(clause[0]))


def _after_openers(text: str, start: int, end: int) -> int:
    return match.end() if (match := _OPENERS.match(text, start, end)) else start


def _asks_in_chinese(clause: re.Match[str], is_last: bool) -> bool:
    text = clause[0]
    if text.isascii():
        return False
    if is_last and _CHINESE_TOPIC.fullmatch(text):
        return True
    if any(map(_CHINESE_SURE.search, text.split())):
        return True
    if _CHINESE_OFFER.search(clause.string, clause.start(), clause.end() + len("，可以随时")):
        return False
    words = filter(None, map(_CHINESE_WH.search, text.split()))
    return any(not _CHINESE_EMBEDDING.search(word.string[: word.start()]) for word in words)


def _read_syntax(turn: Span, incoming: Mapping[int, Edge], edu_starts: Collection[int]) -> _Syntax:
    """The labels are those of Universal Dependencies. Other trees give only their EDUs."""
    edges = {token.i: incoming[token.i] for token in turn if token.i in incoming}
    kinds = {word: edge.label.partition(":")[0] for word, edge in edges.items()}
    subjects = {edge.head.i: word for word, edge in edges.items() if kinds[word] in _SUBJECTS}
    syntax = _Syntax([], set(), set(), set())
    for token in turn:
        word, offset = token.i, token.idx - turn.start_char
        head = edges[word].head.i if word in edges else word
        if word in edu_starts:
            syntax.edu_starts.append(offset)
        if kinds.get(word) == "vocative":
            syntax.names.add(offset)
        verb = head if kinds.get(word) in ("aux", "cop") else word
        is_inner = head in edges and turn.start <= edges[head].head.i < turn.end
        if is_inner and kinds[head] in _SUBORDINATE:
            syntax.subordinate.add(offset)
        elif subjects.get(verb, -1) > word and _IS_AUXILIARY.fullmatch(_fold(token.text)):
            syntax.inverted.add(offset)
    return syntax
