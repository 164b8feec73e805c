"""The facts of a title or a role before a name."""

from collections.abc import Iterator

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.appositions import lacks_owner
from spacy_sdp.graphs.facts.draft import Draft, Part
from spacy_sdp.graphs.facts.phrases import BARE, Phrases
from spacy_sdp.graphs.facts.words import GUESSED, NOUN

_AGENTS = ("eer", "ist", "ician", "woman")  # endings of few first names


def is_title(words: Phrases, word: int) -> bool:
    """A known one or, before a full name, one with a doer's ending: "Brexiteer Ann Lee"."""
    form = words.forms[word]
    return form in english.TITLES or (form.endswith(_AGENTS) and _is_full_name(words, word + 1))


def _is_full_name(words: Phrases, first: int) -> bool:
    if words.tags[first : first + 2] != ["NNP", "NNP"] or words.forms[first] in english.TITLES:
        return False
    last = words.name_end(first)
    is_whole = words.tags[last + 1] not in ("NN", "NNS", "NNPS") and not words.is_time(first)
    return (
        is_whole and words.frames[last][:6] == "named:" and words.forms[last] not in english.BODIES
    )


def titles(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "President Ana Silva", "spokesman Tom Reed"."""
    title, name, form = arc.head, arc.dependent, words.forms[arc.head]
    is_common = words.texts[title].islower() or (
        words.tags[title] == "NN" and words.sentence(title).start == title
    )
    is_role = is_common and words.kinds[title] is NOUN
    is_role = is_role and not words.is_name(title) and words.texts[name].istitle()
    # Before one word, a lone noun is no role: "mainland China", but "fashion designer Halston".
    is_role = is_role and (title + 1 < name or words.tags[title - 1] in ("NN", "NNP", "JJ"))
    if words.tokens[name].ent_type_ not in ("", "PERSON"):
        return
    if form == "general" and words.edge(name, "compound"):
        return  # "General Public Utilities"
    if form in english.TITLES and words.forms[words.name_end(name)] in english.BODIES:
        return  # "the General Assembly"
    if words.forms[title + 1].removesuffix("s") in english.TITLES:
        return  # "Chief Justice", "Republican Senators"
    if not (title < name and (is_role or is_title(words, title))):
        return
    if all(words.is_name(word) or words.texts[word].istitle() for word in range(title + 1, name)):
        role = words.part(title, title + 1, BARE, arc.score)
        if role.first < title and words.forms[role.first - 1] == "of":
            is_cut = (
                role.first > 1 and words.tags[role.first - 2] == words.tags[role.first] == "NNP"
            )
            role.first = words.leftmost(role.first - 2, -1) if is_cut else role.first
        if words.tags[role.first - 1] == "PRP$":
            role.first -= 1
        if lacks_owner(words, role):
            return
        if title + 1 == words.name_end(name) and words.tags[role.first] == "DT" and not is_role:
            return  # "the Premier League"
        relation = "is one of" if words.is_plural(title) else "is"
        yield Draft("title", Part(title + 1, words.name_end(name), name), [relation], role)


def offices(words: Phrases, title: int) -> Iterator[Draft]:
    """ "Secretary of State Ann Lee", where nothing but their number tells the names apart."""
    name = title + 4
    if words.forms[title + 1] not in ("of", "for") or not words.texts[title].istitle():
        return
    is_three = words.tags[title + 2 : name + 1] == ["NNP"] * 3 and words.tags[name + 1] != "NNP"
    if is_three and words.forms[name] not in english.BODIES and not words.is_time(name):
        first = title - (words.tags[title - 1] == "NNP")
        yield Draft("title", Part(name - 1, name, name), ["is"], Part(first, title + 2, title))


def loose_titles(words: Phrases, title: int) -> Iterator[Draft]:
    """A title to which the parser gave no edge from the full name after it."""
    if not _is_full_name(words, title + 1):
        return
    last, arcs = words.name_end(title + 1), [*words.outgoing[title], *words.incoming[title]]
    if not any(title < arc.head <= last or title < arc.dependent <= last for arc in arcs):
        yield from titles(words, Arc(title, last, "compound", GUESSED))
