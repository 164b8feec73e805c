"""The trained pipelines that come with the package."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from weasel.util import get_checksum

from spacy_sdp.core import SdpError

_FOLDER = Path(__file__).parent


def load(name: str | Path, **options: Any) -> Language:
    """Load a bundled pipeline by name, or any other as `spacy.load` does, with its options."""
    return spacy.load(
        _FOLDER / name if isinstance(name, str) and _is_bundled(name) else require(name), **options
    )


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
    return Path(name, "config.cfg").is_file() and not (
        _is_bundled(name) or _is_pipeline_package(name)
    )


def portable(name: str) -> str:
    """A name that means the same in another working folder."""
    return str(Path(name).resolve()) if is_folder(name) else name


def version(name: str) -> str:
    """What changes when the pipeline does: a folder's checksum, or the packages' versions."""
    folder = _FOLDER / name if _is_bundled(name) else name if is_folder(name) else None
    own = get_checksum(folder) if folder else spacy.util.get_package_version(name)
    return f"{spacy.util.get_package_version('spacy-sdp')} {own}"


def _is_bundled(name: str) -> bool:
    return name.isidentifier() and (_FOLDER / name / "config.cfg").is_file()


def _is_pipeline_package(name: str) -> bool:
    spec = find_spec(name) if name.isidentifier() and spacy.util.is_package(name) else None
    return bool(spec and spec.origin and Path(spec.origin).with_name("meta.json").is_file())
