"""Assembles complete pipelines from their trained parts."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import spacy
from spacy.util import load_config

from spacy_sdp.core.characters import keep_characters_whole
from spacy_sdp.dialogues.literals import WHOLE_TOKEN
from spacy_sdp.ml.shim import TorchShim
from spacy_sdp.pipelines import load
from spacy_sdp.pipelines.stacking import BASE_KEY, split_capitals
from spacy_sdp.training.shortcuts import add_shortcuts

_SHARED_META = {"license": "See the model card", "requirements": ["spacy-sdp"]}
_EN_DM = {
    "name": "dm",
    "version": "1.3.0",
    "description": "English semantic dependency graphs in the DM style, from raw text.",
}
# Chosen on development data of several genres, for calibrated scores and then for F1.
EN_DM_DECODING: dict[str, Any] = {"decoding": "graph", "temperature": 2.65, "threshold": 0.4}
TRANSFORMER = "en_core_web_trf-3.8.0"
_ZH_DIALOGUE = {
    "name": "dialogue",
    "version": "1.0.0",
    "description": "One tree of syntax and discourse over a Chinese chat. For research use.",
}
LITERAL_SEGMENTER = {"nlp.tokenizer.@tokenizers": "spacy_sdp.WordSegmenter.v2"}
_QUICK_LEXEMES = {"after_creation": {"@callbacks": "spacy_sdp.quick_lexemes.v1"}}
_CONVERSATIONS = {"en": ("an English", "1.0.0"), "zh": ("a Chinese", "2.0.0")}
_REPLY_TEMPERATURE = 1.25  # calibrates the pairs of both languages' development sets


def bundle(parser: Path, senter: Path, target: Path) -> None:
    """Save en_dm's components in a fresh pipeline, so that it has no static vectors or training
    strings."""
    nlp = _blank_english({"batch_size": 512})
    nlp.add_pipe("paragraph_splitter")
    copy_component(senter, nlp, "senter", factory="streaming_senter")
    copy_component(parser, nlp, "semantic_parser", **EN_DM_DECODING)
    _save(nlp, _EN_DM, target)


def bundle_stacked(parser: Path, target: Path) -> None:
    """Save a parser that `load` puts on top of en_core_web_trf."""
    nlp = spacy.blank("en")
    key = copy_component(parser, nlp, "semantic_parser").graph_key
    description = (
        f"English semantic dependency graphs in the {key.upper()} style, on a transformer."
    )
    meta = {"name": f"{key}_trf", "version": "1.0.0", "description": description}
    _save(nlp, meta | {BASE_KEY: TRANSFORMER}, target)


def bundle_dialogue(pipeline: Path, target: Path) -> None:
    _save(spacy.load(pipeline), _ZH_DIALOGUE, target)


def bundle_conversations(pipeline: Path, target: Path, *, for_research: bool = True) -> None:
    """Save a recipe's components in a fresh pipeline. A Chinese one keeps zh_dialogue's words."""
    trained = spacy.load(pipeline)
    lang, settings = trained.meta["lang"], {"batch_size": 64}
    if lang == "zh":
        words: Any = load("zh_dialogue", config=LITERAL_SEGMENTER)
        settings["tokenizer"] = words.config["nlp"]["tokenizer"]
        nlp: Any = spacy.blank(lang, config={"nlp": settings})
        nlp.tokenizer.from_bytes(words.tokenizer.to_bytes())
    else:
        nlp = _blank_english(settings)
        nlp.tokenizer.token_match = WHOLE_TOKEN.match
    for name in trained.pipe_names:
        changes: Any = {"reply_temperature": _REPLY_TEMPERATURE} if name.endswith("parser") else {}
        copy_component(trained, nlp, name, **changes)
    language, version = _CONVERSATIONS[lang]
    description = f"One tree of syntax and discourse over {language} chat."
    description += " For research use." * for_research
    _save(nlp, {"name": "dialogue", "version": version, "description": description}, target)


def finish(trained: Path, target: Path, *, add_senter: bool = False) -> None:
    """Copy a dialogue pipeline to run in full precision, perhaps after en_dm's `senter`."""
    components = load_config(trained / "config.cfg")["components"]
    mixed = (
        name for name, each in components.items() if "mixed_precision" in each.get("model", {})
    )
    nlp = spacy.load(
        trained, config={f"components.{n}.model.mixed_precision": False for n in mixed}
    )
    if add_senter:
        copy_component(load("en_dm"), nlp, "senter", first=True)
        nlp.meta["name"] = "dialogue"
    shutil.rmtree(target, ignore_errors=True)
    nlp.to_disk(target)
    print(f"The pipeline is in {target}")


def _blank_english(settings: dict[str, Any]) -> spacy.Language:
    """With the bundled pipelines' tokenizer. The shortcuts come last, to guard every rule."""
    nlp = spacy.blank("en", config={"nlp": settings | _QUICK_LEXEMES})
    split_capitals(nlp.tokenizer)
    keep_characters_whole(nlp.tokenizer)
    add_shortcuts(nlp.tokenizer)
    return nlp


def _save(nlp: spacy.Language, meta: dict[str, str], target: Path) -> None:
    """Save with the PyTorch weights in half precision. The model card in `target` stays."""
    nlp.meta.update(_SHARED_META | meta)
    models = (pipe.model for _, pipe in nlp.pipeline if hasattr(pipe, "model"))
    for shim in (shim for model in models for node in model.walk() for shim in node.shims):
        if isinstance(shim, TorchShim):
            shim.module.half().float()
    with TemporaryDirectory() as draft:
        nlp.to_disk(draft)
        shutil.copytree(draft, target, dirs_exist_ok=True)
    target.chmod(target.parent.stat().st_mode)


def copy_component(
    source: Path | spacy.Language,
    nlp: spacy.Language,
    name: str,
    *,
    first: bool | None = None,
    **changes: Any,
) -> Any:
    """Add a trained component without its pipeline's vocab, unlike `add_pipe(source=...)`.

    The copy runs in full precision, so that its results don't depend on the hardware.
    """
    trained = source if isinstance(source, spacy.Language) else spacy.load(source)
    settings = trained.config.interpolate()["components"][name] | changes
    settings["model"].pop("mixed_precision", None)
    pipe: Any = nlp.add_pipe(settings.pop("factory"), name, config=settings, first=first)
    original: Any = trained.get_pipe(name)
    return pipe.from_bytes(original.to_bytes(exclude=["vocab"]))
