"""The reply scorer's loss, from links between turns or from the arcs of a tree."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from spacy.training import Example
from torch import Tensor, nn

from spacy_sdp.dialogues.links import read_links
from spacy_sdp.dialogues.parser.batch import Batch
from spacy_sdp.dialogues.parser.gold import Gold
from spacy_sdp.dialogues.parser.replies.chats import NOT_GIVEN, Chats
from spacy_sdp.dialogues.parser.replies.cues import N_TIME_CUES, QUESTION_MARKS
from spacy_sdp.dialogues.parser.replies.network import ReplyScorer
from spacy_sdp.dialogues.records import Link
from spacy_sdp.dialogues.schemes import ANSWER, NEW_THREAD
from spacy_sdp.ml.checks import number_labels

_NO_LINK, _NO_LABEL = -2, -1
_HIDING_RATE = 0.4  # how often training hides a dialogue's times


class GoldReplies(NamedTuple):
    labels: Tensor  # (turns, distances): each link's label, or else _NO_LABEL or _NO_LINK
    answer: int  # the label's number
    anchors: Tensor  # rows of a word that heads a link, and whether that is an answer
    anchor_units: Tensor  # likewise for a sentence, whose root is taken to head the link


def read_gold_replies(
    examples: Sequence[Example],
    batch: Batch,
    chats: Chats,
    gold: Gold,
    labels: Sequence[str],
    window: int,
) -> GoldReplies:
    """Links from beyond the window are left out."""
    turn_of = torch.repeat_interleave(chats.n_words).tolist()
    links, anchors, anchor_units = [], [], []
    for row in (gold.is_root & (gold.heads >= 0)).nonzero()[:, 0].tolist():
        head, label = int(gold.heads[row]), labels[int(gold.labels[row])]
        if turn_of[head] < turn_of[row]:
            links.append(Link(turn_of[head], turn_of[row], label))
            anchors.append((head, label == ANSWER))
    for link in _given_links(examples, batch, chats):
        links.append(link)
        if link.label and len(units := chats.units[link.head]) > 1:
            asking = [unit for unit in units if link.label == ANSWER and _asks(batch, unit)]
            anchor_units.append((asking[-1] if asking else units[0], link.label == ANSWER))
    table = torch.full((len(chats.units), window + 1), _NO_LINK)
    names = sorted({link.label for link in links if link.label})
    numbers = dict(zip(names, number_labels(names, labels), strict=True))
    for head, dependent, name in links:
        if head == dependent or name == NEW_THREAD:
            table[dependent, 0] = _NO_LABEL
        elif dependent - head <= window:
            table[dependent, dependent - head] = numbers.get(name or "", _NO_LABEL)
    device = chats.n_words.device
    rows = (
        torch.tensor(each, device=device).long().view(-1, 2) for each in (anchors, anchor_units)
    )
    return GoldReplies(table.to(device), labels.index(ANSWER), *rows)


def _given_links(examples: Sequence[Example], batch: Batch, chats: Chats) -> Iterator[Link]:
    """By the batch's turns. Where a corpus marks no starts, a turn with no head is one."""
    firsts = (batch.turns[units.start] for units in chats.units)
    places: list[dict[int, int]] = [{} for _ in examples]
    for place, turn in enumerate(firsts):
        places[turn.doc][turn.number] = place
    for example, own in zip(examples, places, strict=True):
        links = read_links(example.reference)
        if links and all(link.head != link.dependent for link in links):
            links += (Link(turn, turn) for turn in own.keys() - {link.dependent for link in links})
        for head, dependent, label in links:
            if head in own and dependent in own:
                yield Link(own[head], own[dependent], label)


def _asks(batch: Batch, unit: int) -> bool:
    turn = batch.turns[unit]
    return batch.docs[turn.doc][batch.tokens[turn.rows[-1]]].text.endswith(QUESTION_MARKS)


def reply_loss(
    scorer: ReplyScorer, words: Tensor, roots: Tensor, chats: Chats, gold: GoldReplies
) -> Tensor:
    """The summed loss. Of a turn's several heads any will do, but a question comes first."""
    is_link, is_answer = gold.labels != _NO_LINK, gold.labels == gold.answer
    wanted = torch.where(is_answer.any(dim=1, keepdim=True), is_answer, is_link)
    is_root = words.new_zeros(len(words)).index_fill(0, roots, 1)
    found = scorer(words, is_root, _hide(chats, scorer.window), wanted)

    known = wanted.any(dim=1)
    distances = found.distances
    loss = -found.quick.masked_fill(~wanted, -torch.inf)[known].logsumexp(dim=1).sum() / 2
    close = found.scores.masked_fill(~wanted.gather(1, distances), -torch.inf)
    loss = loss - close[known].logsumexp(dim=1).sum()
    has_label, labels = gold.labels >= 0, gold.labels.gather(1, distances)
    loss = (
        loss
        + nn.functional.binary_cross_entropy_with_logits(
            found.quick_answers[has_label], is_answer[has_label].float(), reduction="sum"
        )
        / 2
    )
    loss = loss - found.labels[labels >= 0].gather(1, labels[labels >= 0][:, None]).sum()

    by_unit = torch.stack([roots[gold.anchor_units[:, 0]], gold.anchor_units[:, 1]], dim=1)
    rows, kinds = torch.cat([gold.anchors, by_unit]).T
    turn_of = torch.repeat_interleave(chats.n_words)
    odds = found.anchors.clamp(-30, 30)
    totals = torch.segment_reduce(odds.exp(), "sum", lengths=chats.n_words).log()
    return loss - (odds[rows, kinds] - totals[turn_of[rows], kinds]).sum()


def _hide(chats: Chats, window: int) -> Chats:
    """Without the links that the input gives, and without the times of some dialogues."""
    positions, _, turns, pairs = chats.cues
    dialogues = (positions == 0).cumsum(0) - 1
    hides = (torch.rand(len(positions), device=positions.device) < _HIDING_RATE)[dialogues]
    turns, pairs = turns.clone(), pairs.clone()
    turns[hides, -N_TIME_CUES:] = 0
    pairs[hides.repeat_interleave(positions.clamp(max=window) + 1), -N_TIME_CUES:] = 0
    cues = chats.cues._replace(turns=turns, pairs=pairs)
    return chats._replace(given=torch.full_like(chats.given, NOT_GIVEN), cues=cues)
