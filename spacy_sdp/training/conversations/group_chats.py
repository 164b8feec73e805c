"""Group chats made by interleaving threads of other dialogues, and made-up times for any chat."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from math import exp, log
from random import Random

from spacy_sdp.dialogues.links import tree_links
from spacy_sdp.dialogues.questions import is_question
from spacy_sdp.dialogues.records import Dialogue, Link
from spacy_sdp.dialogues.schemes import ANSWER, NEW_THREAD
from spacy_sdp.training.conversations.pieces import select_turns

_MIN_OPENING = 10  # characters, or Chinese ones that are worth as much


def interleave(sources: Sequence[Sequence[Dialogue]], rng: Random) -> Iterator[Dialogue]:
    """Endless chats of a few threads each. Speakers are shared out anew, so the words must tell."""
    found = [[each for dialogue in own for each in _openings(dialogue)] for own in sources]
    # As many remarks as questions, or whatever follows a question would look like its answer.
    kinds = (
        [each for each in own if _asks(*each) == asks] for own in found for asks in (True, False)
    )
    openings = list(filter(None, kinds))
    while True:
        people = [f"p{number}" for number in range(rng.randint(3, 7))]
        threads = [
            _thread(*rng.choice(rng.choice(openings)), people, rng)
            for _ in range(rng.choice([2, 2, 3, 3, 4]))
        ]
        yield _merge(threads, rng)


def _openings(dialogue: Dialogue) -> Iterator[tuple[Dialogue, int]]:
    """The turns that could start a thread: those that do, and questions that say enough."""
    dialogue = replace(dialogue, links=dialogue.links or tree_links(dialogue))
    starts = {0, *(link.head for link in dialogue.links if link.head == link.dependent)}
    questions = {link.head for link in dialogue.links if link.label == ANSWER}
    for turn in sorted(starts | questions):
        if turn in starts or len(dialogue.turns[turn].text.encode()) >= 2 * _MIN_OPENING:
            yield dialogue, turn


def _asks(dialogue: Dialogue, turn: int) -> bool:
    return is_question(dialogue.turns[turn].text)


def _thread(dialogue: Dialogue, first: int, people: list[str], rng: Random) -> Dialogue:
    numbers = [first]
    for link in sorted(dialogue.links, key=lambda link: link.dependent):
        if link.head in numbers and link.dependent not in numbers:
            numbers.append(link.dependent)
    thread = select_turns(dialogue, numbers[: rng.choice([1, 1, 2, 2, 2, 3, 3, 4, 5, 7])])
    thread.links = [Link(0, 0, NEW_THREAD), *(link for link in thread.links if link.dependent)]
    text = " ".join(turn.text for turn in thread.turns).casefold()
    names = dict.fromkeys(turn.speaker or "" for turn in thread.turns)
    unnamed = [name for name in names if len(name) < 2 or name.casefold() not in text]
    roles = dict(zip(unnamed, rng.sample(people, len(people)), strict=False))
    for turn in thread.turns:
        turn.speaker = roles.get(turn.speaker or "", turn.speaker)
    return thread


def _merge(threads: Sequence[Dialogue], rng: Random) -> Dialogue:
    chat = Dialogue([])
    places: list[list[int]] = [[] for _ in threads]
    current = 0
    while waiting := [n for n, each in enumerate(threads) if len(places[n]) < len(each.turns)]:
        if current not in waiting or rng.random() < 0.65:
            current = rng.choice(waiting)
        chat.turns.append(threads[current].turns[len(places[current])])
        places[current].append(len(chat.turns) - 1)
    for thread, own in zip(threads, places, strict=True):
        chat.links += (Link(own[head], own[turn], label) for head, turn, label in thread.links)
    return chat


def vary(dialogue: Dialogue, rng: Random) -> Dialogue:
    """Now and then without speakers, and often with times, at any pace from seconds to hours.

    Only IRC has real times, so without these, having any would mark a chat as a busy channel.
    """
    turns = [replace(turn) for turn in dialogue.turns]
    if rng.random() < 0.06:
        turns = [replace(turn, speaker=None) for turn in turns]
    if rng.random() < 0.6 and not any(turn.time for turn in turns):
        starts = {link.head for link in dialogue.links if link.head == link.dependent}
        pace, time = rng.uniform(log(3), log(1800)), datetime(2020, 1, 1)
        for number, turn in enumerate(turns):
            time += timedelta(seconds=exp(rng.gauss(pace + 1.2 * (number in starts), 1.5)))
            turn.time = time.isoformat(timespec="minutes" if pace > log(20) else "seconds")
    return replace(dialogue, turns=turns)
