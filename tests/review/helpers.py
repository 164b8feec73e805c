"""Small parses with known errors, in CoNLL-U."""

from spacy_sdp.review.reading import read_items


def graph(text, reviewed=None):
    """Words, each with any DEPS after a slash."""
    words = [each.partition("/")[::2] for each in text.split()]
    rows = (
        f"{n}\t{form}\t_\t_\t_\t_\t_\t_\t{deps or '_'}\t_\n"
        for n, (form, deps) in enumerate(words, start=1)
    )
    return _mark(reviewed) + "".join(rows) + "\n"


def dialogue(*turns, reviewed=None):
    """Words such as `到/3:obj`. A `|` before one starts an EDU."""
    rows = []
    for number, turn in enumerate(turns):
        for position, word in enumerate(turn.split()):
            form, _, arc = word.partition("/")
            head, label = arc.split(":") if arc else "__"
            misc = ["EDU=Start"] * (form[0] == "|" or not position) + ["SpaceAfter=No"]
            misc += [f"Turn={number}"] * (not position)
            cells = len(rows) + 1, form.lstrip("|"), *"____", head, label, "_", "|".join(misc)
            rows.append("\t".join(map(str, cells)) + "\n")
    speakers = ", ".join(f'"{"AB"[number % 2]}"' for number in range(len(turns)))
    return f"{_mark(reviewed)}# speakers = [{speakers}]\n{''.join(rows)}\n"


def _mark(reviewed):
    return f"# reviewed = {reviewed}\n" if reviewed else ""


def save(folder, *blocks, name="gold.conllu"):
    (folder / name).write_text("".join(blocks), encoding="utf-8")
    return folder / name


def items_of(path):
    return [item for item, _ in read_items(path)]


def arcs(item):
    return {f"{item.words[a.head]} {a.label} {item.words[a.dependent]}" for a in item.parse.arcs}
