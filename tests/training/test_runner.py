from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import spacy

from spacy_sdp.training import runner
from tests.helpers import STEPS, TINY


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_step_runs_again_only_if_its_input_settings_or_output_changed():
    source, output, runs = Path("in"), Path("out"), []

    def step(settings=""):
        runner.run_step(lambda: runs.append(output.write_text("x")), output, [source], settings)
        return len(runs)

    source.write_text("a")
    assert [step(), step()] == [1, 1]
    source.write_text("b")
    assert [step(), step("other"), step("other")] == [2, 3, 3]
    output.unlink()
    assert step("other") == 4


def test_steps_that_run_at_once_are_all_recorded():
    outputs, again = [Path(str(number)) for number in range(16)], []
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda path: runner.run_step(path.touch, path, []), outputs))
    for path in outputs:
        runner.run_step(lambda: again.append(1), path, [])
    assert not again


def test_sourced_components_can_be_left_out():
    overrides = {"paths.train": TINY, "paths.dev": TINY, "nlp.pipeline": ["semantic_parser"]}
    overrides |= {"components.sentencizer": {"source": "absent"}, STEPS: 1}
    output = runner.train("cnn", Path("out"), overrides)
    assert spacy.load(output / "model-last").pipe_names == ["semantic_parser"]
