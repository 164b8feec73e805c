"""What the labels of the bundled pipelines, and of GUM, mean."""

import re
import warnings
from collections.abc import Iterable

from spacy_sdp.annotations.gum_labels import GUM
from spacy_sdp.errors import SdpError, SdpWarning

# A label's place here is its id in exports, so new labels go at the end.
_DM = {
    "ARG1": "first argument: the doer, or what a modifier describes",
    "ARG2": "second argument: the object, also in a passive",
    "ARG3": "third argument, such as the recipient",
    "ARG4": "fourth argument",
    "BV": "bound variable: the noun that a determiner goes with",
    "compound": "compound or title, from the modifier to the main noun",
    "mwe": "multi-word expression",
    "poss": "possession, from the owner to the thing owned",
    "part": "partitive, from the part to the whole",
    "conj": "coordination without a conjunction, from the earlier conjunct",
    **{
        f"_{words.replace(' ', '+')}_c": f"coordination with '{words}', from the earlier conjunct"
        for words in ("and", "or", "but", "nor", "then", "as well as", "rather than")
    },
    "appos": "apposition: another name for the same thing",
    "paren": "parenthesis",
    "subord": "subordinate clause without a conjunction",
    "discourse": "form of address, greeting or interjection",
    "loc": "time or place without a preposition",
    "manner": "manner, as asked for by 'how'",
    "measure": "measure, from the amount to what it measures",
    "of": "part of a date, or another unspoken 'of'",
    "times": "parts of a number that are multiplied",
    "plus": "parts of a number that are added",
    "neg": "negation, from n't to its auxiliary",
}
_CDDT = {
    "root": "the main word of a turn",
    "subj": "subject",
    "subj-in": "inner subject: that of a clause which is itself a predicate",
    "obj": "object",
    "iobj": "indirect object",
    "pobj": "object of a preposition",
    "pred": "second predicate, whose subject is the first one's object",
    "att": "attribute: a modifier of a noun",
    "adv": "adverbial: a modifier before a verb or an adjective",
    "cmp": "complement: a result, direction or extent after a verb",
    "sasubj": "a further verb with the same subject",
    "sasubj-obj": "a further verb with the same subject and object",
    "dfsubj": "a further verb with a different subject",
    "coo": "coordination",
    "de": "de-construction: what 的 turns into a noun phrase",
    "adjct": "adjunct: a particle or another function word",
    "app": "appellation: a form of address",
    "exp": "explanation inside a clause, such as what follows a colon",
    "punc": "punctuation",
    "frag": "fragment",
    "repet": "repetition",
    "attr": "attribution: who says or thinks something",
    "bckg": "background",
    "cause": "cause and result",
    "comp": "comparison",
    "cond": "condition",
    "cont": "contrast",
    "elbr": "elaboration: more about the same matter",
    "enbm": "enablement: a purpose, or what makes something possible",
    "eval": "evaluation",
    "expl": "explanation",
    "joint": "joint: items of a list, or alternatives",
    "manner": "manner or means",
    "rstm": "restatement",
    "temp": "temporal order",
    "tp-chg": "topic change",
    "prob-sol": "problem and solution",
    "qst-ans": "question and answer",
    "stm-rsp": "statement and response",
    "req-proc": "request and its processing",
}
GLOSSARIES = {"dm": _DM, "cddt": _CDDT, "gum": GUM}
_ALIASES = {"en_dm": "dm", "zh_dialogue": "cddt", "dialogue": "cddt"}
# SemEval's DM has these too, and a label for every conjunction.
_MORE_DM = re.compile(r"_\S+_c|comp(_\w+)?|than|temp|unspec_manner|compound_name|root")


def explain(label: str, scheme: str) -> str | None:
    """The meaning of a label in `dm`, `cddt` or `gum`. An unknown one gives None and a warning."""
    glossary = GLOSSARIES.get(_ALIASES.get(scheme, scheme))
    if glossary is None:
        raise SdpError(f"There is no scheme {scheme!r}. Choose from {', '.join(GLOSSARIES)}.")
    if label not in glossary:
        warnings.warn(f"The scheme {scheme!r} has no label {label!r}.", SdpWarning, stacklevel=2)
    return glossary.get(label)


def foreign_labels(labels: Iterable[str]) -> list[str]:
    """The labels that no kind of DM has."""
    return sorted({label for label in labels if label not in _DM and not _MORE_DM.fullmatch(label)})
