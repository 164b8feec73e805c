"""Component attributes that users can change, and that are saved."""

from collections.abc import Callable
from typing import Any

from spacy_sdp.errors import SdpError


class Setting:
    """A checked attribute that lives in the component's `cfg`.

    `add_pipe` ignores `config` beside `source`, so a trained component is adjusted this way.
    """

    def __init__(self, is_valid: Callable[[Any], bool], expected: str) -> None:
        self.is_valid = is_valid
        self.expected = expected

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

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
