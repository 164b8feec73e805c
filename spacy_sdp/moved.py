"""Import paths of released versions. Each still gives its names, from where they are now."""

import sys
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# An old module, and those that have its names.
MOVED = {
    "annotations": "graphs",
    "annotations.dialogue": "dialogues",
    "architectures.bilstm": "ml.encoders.bilstm",
    "architectures.boundaries": "dialogues.segmenter.model",
    "architectures.clean_text": "ml.encoders.clean_text",
    "architectures.graph_parser": "graphs.parser.model graphs.parser.batch",
    "architectures.masked_lm": "dialogues.detector.masked_lm",
    "architectures.signal_words": "dialogues.detector.model",
    "architectures.tree_parser": "dialogues.parser.model",
    "architectures.word_embed": "ml.encoders.word_embed",
    "components.dialogue.dialogue_parser": "dialogues.parser.component",
    "components.dialogue.edu_segmenter": "dialogues.segmenter.component",
    "components.dialogue.scorers": "dialogues.scoring",
    "components.dialogue.signal_detector": "dialogues.detector.component",
    "components.dialogue.transformation": "dialogues.transformation",
    "components.dialogue.word_segmenter": "dialogues.word_segmenter",
    "components.paragraph_splitter": "core.paragraph_splitter",
    "components.semantic_parser": "graphs.parser.component graphs.scoring",
    "components.stanza": "ml.stanza",
    "components.transformer_tensor": "ml.transformer_tensor",
    "drawing": "drawing.media rendering",
    "errors": "core.errors",
    "formats": "graphs.formats files.detection files.lines files.streams",
    "formats.dialogues": "dialogues.formats",
    "formats.redwoods": "graphs.formats.redwoods",
    "formats.text": "files.text",
    "scoring": "graphs dialogues",
    "training.batcher": "ml.segments",
    "training.corpus": "graphs.corpus",
    "training.dialogue_corpus": "dialogues.corpus",
}
MOVED |= dict.fromkeys(["architectures", "components", "components.dialogue"], "")
_RENAMED = {("architectures.graph_parser", "GraphScores"): "GraphLogits"}


def look_up(old: str, name: str) -> Any:
    """An attribute of an old module, which is "" for the package itself."""
    if (child := f"{old}.{name}".lstrip(".")) in MOVED:
        return import_module(f"spacy_sdp.{child}")
    homes = [import_module(f"spacy_sdp.{home}") for home in MOVED.get(old, "").split()]
    if name == "__all__":  # for `import *`
        names = (name for home in homes for name in getattr(home, "__all__", vars(home)))

        return [name for name in names if name[0] != "_"] + ["text"] * (old == "formats")
    for home in homes if name[:2] != "__" else []:
        if hasattr(home, new := _RENAMED.get((old, name), name)):
            return getattr(home, new)
    raise AttributeError(f"module 'spacy_sdp{'.' * bool(old)}{old}' has no attribute {name!r}")


class Importer(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        package, _, old = name.partition(".")
        is_moved = package == "spacy_sdp" and old in MOVED
        return ModuleSpec(name, self, is_package=True) if is_moved else None

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__.partition(".")[2]
        vars(module)["__getattr__"] = partial(look_up, old)


def install() -> None:
    importer = Importer()
    sys.meta_path.append(importer)
    for name in ("spacy_sdp", "spacy_sdp.drawing"):  # these live on, and have lost names
        importer.exec_module(sys.modules[name])
