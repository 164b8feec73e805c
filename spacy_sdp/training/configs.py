"""Finding the shipped configs, and the workflows' overrides."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy.util import dict_to_dot, load_config
from thinc.api import Config, ConfigValidationError
from weasel.util import parse_config_overrides

from spacy_sdp.core import SdpError
from spacy_sdp.training.base_config import add_sources

Overrides = dict[str, Any]  # by dotted name, as `spacy train` takes them

STEPS = "training.optimizer.learn_rate.total_steps"
_PACKAGE = Path(__file__).parents[1]
# The working folder's own come first. A wheel has the rest inside the package, a clone beside it.
_FOLDERS = Path("configs"), _PACKAGE / "configs", _PACKAGE.parent / "configs"


def find_config(name: str | Path) -> Path:
    """A file, or the config with a name such as `default` or `dialogue/small`."""
    for path in (Path(name), *(folder / f"{name}.cfg" for folder in _FOLDERS)):
        if path.is_file():
            return path
    names = {
        p.relative_to(f).with_suffix("").as_posix() for f in _FOLDERS for p in f.rglob("*.cfg")
    }
    raise SdpError(f"There is no config '{name}'. Choose from {', '.join(sorted(names))}.")


def read_config(name: str | Path, overrides: Overrides | None = None) -> Config:
    """A config with a `paths.base` and no components of its own gets the base's."""
    plain = {key: str(v) if isinstance(v, Path) else v for key, v in (overrides or {}).items()}
    try:
        config = load_config(find_config(name), overrides=plain)
    except ConfigValidationError as error:
        raise SdpError(f"{name}: {error.text.strip()}") from None
    is_hollow = config.get("components") == {} and config.get("paths", {}).get("base")
    return add_sources(config) if is_hollow else config


def read_preset(name: str | None) -> Overrides:
    """A config that holds only changes to another."""
    return dict_to_dot(read_config(name)) if name else {}


def parse_overrides(overrides: Iterable[str] | None) -> Overrides:
    """Weasel takes a variable that starts with `--` for an option, so these are KEY=VALUE."""
    arguments = []
    for override in overrides or []:
        key, equals, value = override.partition("=")
        if not equals or "." not in key:
            raise SdpError(f"An override looks like training.patience=0, not {override!r}.")
        arguments += [f"--{key}", value]
    return parse_config_overrides(arguments, "SPACY_CONFIG_OVERRIDES")
