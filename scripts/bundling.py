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
        for node in copy_component(path, nlp, name).model.walk():
            for shim in node.shims:
                if isinstance(shim, TorchShim):
                    shim.module.half().float()
    with TemporaryDirectory() as draft:
        nlp.to_disk(draft)
        shutil.copytree(draft, target, dirs_exist_ok=True)
    target.chmod(target.parent.stat().st_mode)


def copy_component(source: Path, nlp: spacy.Language, name: str) -> Any:
    """Add a trained component without its pipeline's vocab, unlike `add_pipe(source=...)`."""
    trained = spacy.load(source)
    settings = trained.config.interpolate()["components"][name]
    pipe: Any = nlp.add_pipe(settings.pop("factory"), name, config=settings)
    original: Any = trained.get_pipe(name)
    return pipe.from_bytes(original.to_bytes(exclude=["vocab"]))
