"""Parsers that run on top of another pipeline, whose weights they don't copy."""

import re
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

from spacy import util
from spacy.language import Language
from spacy.symbols import ORTH
from thinc.api import Config

from spacy_sdp.core import SdpError
from spacy_sdp.core.characters import keep_characters_whole

BASE_KEY = "runs_on"  # in a pipeline's meta: the package that it needs
PARSER = "semantic_parser"
# Most others without an apostrophe could be acronyms in capitals, as ID and WED are.
_CONTRACTION = re.compile(r"['’]|nt$|^(cannot|gonna|gotta)$")


def base_of(folder: Path) -> str | None:
    return util.get_model_meta(folder).get(BASE_KEY) if (folder / PARSER).is_dir() else None


def stack(
    folders: Sequence[Path], config: Any = None, fast: bool = False, **options: Any
) -> Language:
    """The base pipeline with each folder's parser after it. The options are `load`'s."""
    metas = [util.get_model_meta(folder) for folder in folders]
    base = _find_base(metas[0])
    whole = util.load_config(base / "config.cfg")
    parsers: dict[str, Path] = {}
    for folder in folders:
        settings = util.load_config(folder / "config.cfg", interpolate=True)["components"][PARSER]
        name = f"{PARSER}_{settings['graph_key']}" if parsers else PARSER
        parsers[name], whole["components"][name] = folder / PARSER, settings
    whole["components"]["transformer"]["all_layer_outputs"] = True
    packed = {"@architectures": "spacy_sdp.PackedSpans.v1", "low_precision": fast}
    whole["components"]["transformer"]["model"]["with_spans"].update(packed)
    whole["components"]["paragraph_splitter"] = {"factory": "paragraph_splitter"}
    whole["components"]["transformer_tensor"] = {"factory": "transformer_tensor", "free": True}
    transformer, *rest = whole["nlp"]["pipeline"]
    ours = ["paragraph_splitter", transformer, "transformer_tensor", *rest, *parsers]
    whole["nlp"]["pipeline"] = ours
    overrides = util.dict_to_dot(config or {}, for_overrides=True)
    whole = Config().from_str(
        whole.to_str(interpolate=False), interpolate=False, overrides=overrides
    )
    nlp = util.load_model_from_config(whole, meta=util.get_model_meta(base), **options)
    nlp.from_disk(base, exclude=["config", "meta", *parsers])
    for name, pipe in nlp.components:
        if name in parsers:
            pipe.from_disk(parsers[name], exclude=["vocab"])  # type: ignore[attr-defined]
    split_capitals(nlp.tokenizer)
    keep_characters_whole(nlp.tokenizer)
    own = {key: metas[0][key] for key in ("name", "version", "description", "license")}
    nlp.meta.update(own, requirements=[*nlp.meta["requirements"], "spacy-sdp"])
    return nlp


def split_capitals(tokenizer: Any) -> None:
    """Have an English tokenizer split CANNOT and DIDN'T as it does their lower case."""
    rules = dict(tokenizer.rules)
    for word, pieces in tokenizer.rules.items():
        if len(pieces) > 1 and word.islower() and _CONTRACTION.search(word):
            for cased in (word.upper(), word.title()):
                letters = iter(cased)
                recased = [p | {ORTH: "".join(islice(letters, len(p[ORTH])))} for p in pieces]
                rules.setdefault(cased, recased)
    tokenizer.rules = rules


def _find_base(meta: dict[str, Any]) -> Path:
    """The base's own folder. A parser reads the states of the very weights that it learned from."""
    name, own = meta[BASE_KEY].partition("-")[0], f"{meta['lang']}_{meta['name']}"
    spec = find_spec(name)
    folder = Path(spec.origin).with_name(meta[BASE_KEY]) if spec and spec.origin else None
    if not (folder and folder.is_dir() and find_spec("spacy_curated_transformers")):
        raise SdpError(
            f"{own} needs {meta[BASE_KEY]}, a download of about 450 MB. Run:\n\n"
            '    pip install "spacy-sdp[trf]"\n'
            f"    python -m spacy download {meta[BASE_KEY]} --direct"
        )
    return folder
