"""data/released.json has what has been released. Add to it at a release, and never take from it."""

import pytest
import srsly

from spacy_sdp.cli import app
from tests import surface
from tests.helpers import ROOT, run_python

RELEASED = srsly.read_json(ROOT / "tests" / "data" / "released.json")


def breaks(old, new):
    """The parameters that are gone, changed, moved or newly required. `:` marks a keyword's."""
    old_places, new_places = ([p for p in each if p[0] not in ":*"] for each in (old, new))
    moved = [a for a, b in zip(old_places, new_places, strict=False) if a != b]
    required = [p for p in new if p not in old and "=" not in p and p[0] != "*"]
    return {*(p for p in old if p not in new), *moved, *required}


@pytest.mark.parametrize(
    ("new", "broken"),
    [
        (["a", "b=1", "c=2", ":d=3", ":e=4"], set()),
        (["a", ":d=3"], {"b=1"}),
        (["a", "b=2", ":d=3"], {"b=1"}),
        (["a", "c=2", "b=1", ":d=3"], {"b=1"}),
        (["a", "b=1", ":d=3", ":e"], {":e"}),
    ],
)
def test_what_counts_as_a_break(new, broken):
    assert breaks(["a", "b=1", ":d=3"], new) == broken


@pytest.mark.parametrize("name", RELEASED["names"])
def test_a_name_keeps_its_members_and_arguments(name):
    found = surface.describe_name(*name.split())
    for member, released in RELEASED["names"][name].items():
        assert not breaks(released, found[member]), member


@pytest.mark.parametrize("name", RELEASED["registered"])
def test_a_registered_name_keeps_its_settings(name):
    assert not breaks(RELEASED["registered"][name], surface.describe_registered(*name.split()))


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_a_command_keeps_its_flags(name):
    assert not breaks(RELEASED["commands"][name], surface.describe_command(app, *name.split()))


@pytest.mark.parametrize("part", RELEASED["project"])
def test_the_project_keeps_its_workflows_variables_and_configs(part):
    found, released = surface.describe_project(ROOT)[part], RELEASED["project"][part]
    assert {name: found.get(name) for name in released} == released


def test_old_paths_import_in_every_way_as_a_programs_first_import(tmp_path):
    script = """
import spacy_sdp.components.dialogue.dialogue_parser as old
import spacy_sdp
from spacy_sdp import formats
from spacy_sdp.annotations.dialogue import *
from spacy_sdp.formats import *
from spacy_sdp.dialogues.parser.component import DialogueParser
assert old.DialogueParser is DialogueParser and formats.dialogues.read and text.read and Turn
assert spacy_sdp.errors.SdpError is spacy_sdp.SdpError and read is formats.read
print(hasattr(spacy_sdp, "nothing"), hasattr(formats, "nothing"))
"""
    assert run_python("-W", "error", "-c", script, cwd=tmp_path).split() == ["False", "False"]
