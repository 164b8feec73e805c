"""The trained pipelines that come with the package."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from weasel.util import get_checksum

from spacy_sdp.core import SdpError
from spacy_sdp.pipelines.stacking import base_of, stack

_FOLDER = Path(__file__).parent


def load(name: str | Path, *, fast: bool = False, **options: Any) -> Language:
    """Load a bundled pipeline by name, or any other as `spacy.load` does, with its options.

    Pipelines that run on one transformer can share it, as in "en_dm_trf+en_psd_trf".

    fast: run the transformer of such a pipeline in low precision, on a CPU where that is faster.
    """
    if parts := _stacked(name):
        return stack(parts, fast=fast, **options)
    if fast:
        raise SdpError(f"fast=True is for pipelines such as en_dm_trf. Load '{name}' without it.")
    return spacy.load(_bundled(name) or require(name), **options)


def require(name: str | Path) -> str | Path:
    """The name of an installed pipeline or of a folder, or else an error that says what to do."""
    if Path(name, "config.cfg").is_file() or _is_pipeline_package(str(name)):
        return name
    if re.fullmatch(r"[a-z]{2,3}_(core|dep)_[a-z]+_(sm|md|lg|trf)", str(name)):
        raise SdpError(f"'{name}' isn't installed. Run: python -m spacy download {name}")
    bundled = sorted(config.parent.name for config in _FOLDER.glob("*/config.cfg"))
    raise SdpError(
        f"Can't find the pipeline '{name}'. Give a bundled name ({', '.join(bundled)}), "
        "an installed package, or a pipeline's folder, which has a config.cfg."
    )


def is_folder(name: str) -> bool:
    """Whether `load` takes the name for a path."""
    return Path(name, "config.cfg").is_file() and not (_bundled(name) or _is_pipeline_package(name))


def portable(name: str) -> str:
    """A name that means the same in another working folder."""
    return str(Path(name).resolve()) if is_folder(name) else name


def version(name: str) -> str:
    """What changes when the pipeline does: a folder's checksum, or the packages' versions."""
    folder = _bundled(name) or (Path(name) if is_folder(name) else None)
    folders = _stacked(name) or ([folder] if folder else [])
    own = " ".join(map(get_checksum, folders)) or spacy.util.get_package_version(name)
    return f"{spacy.util.get_package_version('spacy-sdp')} {own}"


def _bundled(name: str | Path) -> Path | None:
    is_name = isinstance(name, str) and name.isidentifier()
    return _FOLDER / name if is_name and (_FOLDER / name / "config.cfg").is_file() else None


def _stacked(name: str | Path) -> list[Path]:
    """The folders that a name stands for, if they are parsers on top of another pipeline."""
    parts = [_bundled(part) for part in name.split("+")] if isinstance(name, str) else [None]
    folders = list(dict.fromkeys(filter(None, parts))) if all(parts) else [Path(name)]
    bases = set(map(base_of, folders))
    if len(folders) > 1 and (None in bases or len(bases) > 1):
        raise SdpError(f"Can't load '{name}': only the pipelines that end in _trf can be joined.")
    return [] if None in bases else folders


def _is_pipeline_package(name: str) -> bool:
    spec = find_spec(name) if name.isidentifier() and spacy.util.is_package(name) else None
    return bool(spec and spec.origin and Path(spec.origin).with_name("meta.json").is_file())
