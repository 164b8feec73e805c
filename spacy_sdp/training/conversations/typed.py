"""Tidy text as people type it in a chat: no capitals, little punctuation, and an emoji or two."""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from spacy_sdp.core import Arc
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.training.conversations.pieces import stack, without_words

_STOPS = frozenset({".", "!", "?", "...", "。", "！", "？", "~"})
_COMMAS = frozenset({",", ";", "，", "；"})
_CLITIC = re.compile(r"n['’]t|['’](s|m|re|ve|ll|d)")
_SHORT = {"you": "u", "your": "ur", "are": "r", "please": "pls", "thanks": "thx", "because": "cuz"}
_EMOJI = [
    "🙂",
    "😂",
    "👍",
    "🙏",
    "😅",
    "❤️",
    "😭",
    "🎉",
    "🤔",
    ":)",
    ":(",
    ":D",
    ";)",
    ":P",
    "lol",
    "haha",
]


def unpunctuated(sentence: Dialogue, rng: Random) -> Dialogue:
    """Without its last mark, and perhaps without its commas."""
    forms, drops_commas = sentence.words, rng.random() < 0.6
    dropped = {
        word
        for word, form in enumerate(forms)
        if (form in _STOPS and word == len(forms) - 1) or (form in _COMMAS and drops_commas)
    }
    heads = {*sentence.turn_roots, *(arc.head for arc in sentence.arcs)}
    return without_words(sentence, dropped - heads) if len(dropped) < len(forms) else sentence


def typed(sentence: Dialogue, rng: Random) -> Dialogue:
    """An English sentence."""
    sentence = unpunctuated(sentence, rng) if rng.random() < 0.8 else sentence
    forms = respell(sentence.words, rng)
    arcs = list(sentence.arcs)
    if sentence.turn_roots and rng.random() < 0.1:
        arcs.append(Arc(sentence.turn_roots[0], len(forms), "discourse"))
        forms.append(rng.choice(_EMOJI))
    turn = replace(sentence.turns[0], words=forms, text=" ".join(forms))
    return replace(sentence, turns=[turn], arcs=arcs)


def address(names: Sequence[str], rng: Random) -> list[str]:
    """The words with which a turn calls on someone."""
    name = rng.choice(names)
    return rng.choice([[name, ":"], [name, ":"], [name, ","], [f"@{name}"], [name]])


def addressed(sentence: Dialogue, names: Sequence[str], rng: Random) -> Dialogue:
    """An English sentence after a name, as in "ann: try again"."""
    call = address(names, rng)
    whole = stack([Dialogue([Turn(None, "", call)]), sentence])
    whole.arcs += [Arc(whole.turn_roots[0], 0, "vocative"), Arc(0, 1, "punct")][: len(call)]
    edus = [0, *(len(call) + edu for edu in (sentence.turns[0].edus or [])[1:])]
    return replace(whole, turns=[Turn(None, " ".join(whole.words), whole.words, edus)])


def respell(words: list[str], rng: Random) -> list[str]:
    forms, style = [word.lower() for word in words], rng.random()
    if style < 0.5:
        forms = [re.sub("['’]", "", form) if _CLITIC.fullmatch(form) else form for form in forms]
    return [_SHORT.get(form, form) for form in forms] if style < 0.15 else forms


def run_on(first: Dialogue, second: Dialogue, label: str, rng: Random) -> Dialogue:
    """Two English sentences as one, with no stop between them."""
    parts = [unpunctuated(first, rng), second]
    both = stack(parts)
    edus = [*(parts[0].turns[0].edus or [0])]
    edus += (len(parts[0].words) + edu for edu in second.turns[0].edus or [0])
    turn = replace(first.turns[0], text=" ".join(both.words), words=both.words, edus=edus)
    link = Arc(both.turn_roots[0], both.turn_roots[-1], label)
    return typed(Dialogue([turn], [*both.arcs, link], both.turn_roots[:1]), rng)


def typed_text(text: str, rng: Random) -> str:
    """A raw turn, in either language."""
    text = text.lower().rstrip(".。" if rng.random() < 0.5 else ".。?？") or text
    return text.replace("'", "") if rng.random() < 0.5 else text
