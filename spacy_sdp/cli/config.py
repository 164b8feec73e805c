"""`spacy-sdp config`."""

from typing import Annotated

import typer
from spacy.util import dict_to_dot

from spacy_sdp.cli.options import Changes, argument
from spacy_sdp.files import atomic_output
from spacy_sdp.training.configs import find_config, parse_overrides, read_config
from spacy_sdp.training.corpora import graphs as corpora
from spacy_sdp.training.corpora import rst


def config(
    name: Annotated[str, argument("NAME", "Such as default or dialogue/small, or a file.")],
    changes: Changes = None,
    output: Annotated[str, typer.Option("--output", "-o", help="The file to write.")] = "-",
    corpus: Annotated[
        str | None,
        typer.Option(help="Take this corpus's graph key and language, which is {lang} in NAME."),
    ] = None,
    preset: Annotated[
        str | None, typer.Option("--with", metavar="NAME", help="Changes from another config.")
    ] = None,
) -> None:
    """Print a starting config for `spacy train`."""
    overrides = dict_to_dot(read_config(preset)) if preset else {}
    if corpus:
        known = rst.CORPORA.get(corpus)
        overrides |= {"nlp.lang": known.lang} if known else corpora.find(corpus).overrides
        name = name.replace("{lang}", overrides["nlp.lang"])
    overrides |= parse_overrides(changes)
    text = read_config(name, overrides).to_str() + "\n" if overrides else None
    with atomic_output(output) as file:
        file.write(text or find_config(name).read_text(encoding="utf-8"))
