"""The relations of STAC, Molweni, MSDC and MODDP, under CDDT's names."""

import re
from collections.abc import Sequence

from spacy_sdp.dialogues.records import Link, Turn
from spacy_sdp.dialogues.schemes import ANSWER

_ANSWERS = ("questionanswerpair", "qap", "answerquestionanswerpair")
_RESPONSE = "stm-rsp"
# What each becomes between one speaker's turns. Between speakers, it is a response.
_RELATIONS = {
    name: label
    for label, names in {
        "bckg": "background",
        "cause": "explanation result",
        "cond": "conditional",
        "cont": "contrast",
        "joint": "alternation parallel",
        "temp": "narration sequence",
        "elbr": "acknowledgement clarificationq clarificationquestion comment commentary "
        "confirmationquestion continuation correction elaboration qelab qelabfollowupquestion",
    }.items()
    for name in names.split()
}


def make_link(turns: Sequence[Turn], ends: tuple[int, int], relation: str) -> Link:
    """The later turn is the dependent. A relation that isn't one of these corpora's stays."""
    head, dependent = sorted(ends)
    name = re.sub("[^a-z]", "", relation.lower())
    if name in _RELATIONS and turns[head].speaker != turns[dependent].speaker:
        return Link(head, dependent, _RESPONSE)
    return Link(head, dependent, ANSWER if name in _ANSWERS else _RELATIONS.get(name, relation))
