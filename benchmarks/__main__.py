"""`python -m benchmarks compare|train|scale|chats`."""

import typer

from benchmarks.comparison import compare, train
from benchmarks.scaling import parse_chats, scale
from spacy_sdp.cli.messages import plain_messages

app = typer.Typer(help="Speed and memory. See docs/results.md.")
app.command("compare")(plain_messages()(compare))
app.command("train")(plain_messages()(train))
app.command("scale")(plain_messages()(scale))
app.command("chats")(plain_messages()(parse_chats))
app()
