"""`spacy-sdp workflow`: the steps of project.yml that no other command can do."""

import re
from collections.abc import Callable

import typer

from spacy_sdp.cli.messages import plain_messages
from spacy_sdp.cli.workflows import conversations, dialogues, english, facts, few_shot, graphs
from spacy_sdp.training.bundling import bundle, finish


def _group(name: str, help: str, *commands: Callable) -> typer.Typer:
    """A command is named after its function, less a prefix that keeps it from a module's name."""
    group = typer.Typer(name=name, help=help, no_args_is_help=True, add_completion=False)
    for command in commands:
        own = re.sub("^(make_rst|make|run)_", "", command.__name__)
        group.command(own.replace("_", "-"))(plain_messages()(command))
    return group


_GRAPHS = graphs.fetch, graphs.convert, graphs.distil, graphs.evaluate, graphs.package_meta, bundle
_CHATS = dialogues.make_corpus, dialogues.run_paper, dialogues.run_learned, dialogues.release
_BUNDLED = conversations.run_english, conversations.run_chinese, conversations.folds
_FEW_SHOT = few_shot.make_corpus, few_shot.train, few_shot.run_grid
_EN_GNN = few_shot.make_text, few_shot.bundle
_ENGLISH = english.prepare, english.prepare_text, english.adapt, english.teach, english.bundle
_RST = dialogues.make_rst_corpus, finish, dialogues.evaluate

app = _group("workflow", "The steps of the workflows in project.yml.", *_GRAPHS, graphs.fine_tune)
app.add_typer(_group("dialogue", "The steps for Chinese dialogues.", *_CHATS))
app.add_typer(
    _group(
        "conversations",
        "The steps for en_dialogue and zh_dialogue.",
        *_BUNDLED,
        conversations.evaluate,
    )
)
app.add_typer(_group("few-shot", "The few-shot workflow, and its experiments.", *_FEW_SHOT))
app.add_typer(_group("en-gnn", "The steps that make the bundled weights.", *_EN_GNN))
app.add_typer(_group("english", "The steps on en_core_web_trf.", *_ENGLISH))
app.add_typer(_group("facts", "The steps that score facts.", facts.evaluate, facts.fit))
app.add_typer(_group("rst", "The steps on GUM and GCDT.", *_RST))
