"""Component attributes that users can change, and that are saved."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from inspect import signature
from math import inf
from typing import Any, Self

from spacy.pipeline import TrainablePipe

from spacy_sdp.core import SdpError

FORMAT_VERSION = 1


class Setting:
    """A checked attribute that lives in the component's `cfg`.

    `add_pipe` ignores `config` beside `source`, so a trained component is adjusted this way.
    Its default is the constructor's, unless one is given.
    """

    def __init__(self, is_valid: Callable[[Any], bool], expected: str, default: Any = ...) -> None:
        self.is_valid = is_valid
        self.expected = expected
        self.default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.default = default_config(owner)[name] if self.default is ... else self.default

    def __get__(self, component: Any, owner: type) -> Any:
        return self if component is None else component.cfg[self.name]

    def __set__(self, component: Any, value: Any) -> None:
        try:
            is_valid = self.is_valid(value)
        except TypeError:
            is_valid = False
        if not is_valid:
            raise SdpError(f"{self.name} must be {self.expected}, not {value!r}.")
        component.cfg[self.name] = value.item() if hasattr(value, "item") else value


def default_config(component: Any, **more: Any) -> dict[str, Any]:
    """The constructor's options and `more`, so that a factory needn't repeat their defaults."""
    options = signature(component.__init__).parameters.values()
    return {each.name: each.default for each in options if each.kind is each.KEYWORD_ONLY} | more


def flag() -> Setting:
    return Setting(lambda value: isinstance(value, bool), "True or False")


def positive() -> Setting:
    return Setting(lambda value: 0 < value < inf, "a number above 0")


def length_limit() -> Setting:
    return Setting(lambda n: isinstance(n, int) and n > 1, "an integer above 1")


class Configurable(TrainablePipe):
    """A component with Settings. It loads them as they were saved, unless its config has been
    changed since, as `spacy.load(..., config=...)` does."""

    def from_disk(self, path: Any, *, exclude: Any = ()) -> Self:
        configured = self.cfg["configured"]
        with self._checking_version():
            super().from_disk(path, exclude=exclude)
        return self._reconfigure(configured)

    def from_bytes(self, bytes_data: bytes, *, exclude: Any = ()) -> Self:
        """Bytes come without a config, so here a default value is not taken for a change."""
        configured = self.cfg["configured"]
        with self._checking_version():
            super().from_bytes(bytes_data, exclude=exclude)
        defaults = [name for name in configured if configured[name] == self._default(name)]
        return self._reconfigure(configured, skip=defaults)

    @contextmanager
    def _checking_version(self) -> Iterator[None]:
        """`cfg` loads first, so a newer format is named even if its weights then fail to load."""
        try:
            yield
        finally:
            if (version := self.cfg["format_version"]) > FORMAT_VERSION:
                raise SdpError(
                    f"'{self.name}' was saved in format version {version}, and this release of "
                    f"spacy-sdp reads up to {FORMAT_VERSION}. Upgrade spacy-sdp."
                )

    def _configure(self, **settings: Any) -> None:
        for name, value in settings.items():
            setattr(self, name, value)
        self.cfg["configured"] = {name: self.cfg[name] for name in settings}

    def _reconfigure(self, configured: dict[str, Any], skip: Collection[str] = ()) -> Self:
        saved, self.cfg["configured"] = self.cfg["configured"], configured
        for name, value in configured.items():
            if name not in skip and value != saved.get(name):
                setattr(self, name, value)
        return self

    def _default(self, name: str) -> Any:
        return getattr(type(self), name).default
