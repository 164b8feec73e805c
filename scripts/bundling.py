"""Assembles en_dm from its trained parts."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import spacy

from spacy_sdp.architectures.shim import TorchShim

META = {
    "name": "dm",
    "version": "1.0.0",
    "description": "English semantic dependency graphs in the DM style, from raw text.",
    "license": "See the model card",
    "requirements": ["spacy-sdp"],
}


def bundle(parser: Path, senter: Path, target: Path) -> None:
    """Save both components in a fresh pipeline, so that it has no static vectors or training
    strings, with the PyTorch weights in half precision. The model card in `target` stays."""
    nlp = spacy.blank("en", meta=META, config={"nlp": {"batch_size": 256}})
    nlp.add_pipe("paragraph_splitter")
    for name, path in {"senter": senter, "semantic_parser": parser}.items():
        trained = spacy.load(path)
        source: Any = trained.get_pipe(name)
        pipe: Any = nlp.add_pipe(name, config=_settings(trained, name))
        pipe.from_bytes(source.to_bytes(exclude=["vocab"]))
        for node in pipe.model.walk():
            for shim in node.shims:
                if isinstance(shim, TorchShim):
                    shim.module.half().float()
    with TemporaryDirectory() as draft:
        nlp.to_disk(draft)
        shutil.copytree(draft, target, dirs_exist_ok=True)
    target.chmod(target.parent.stat().st_mode)


def _settings(nlp: spacy.Language, name: str) -> dict:
    settings = nlp.config.interpolate()["components"][name]
    return {key: value for key, value in settings.items() if key != "factory"}
