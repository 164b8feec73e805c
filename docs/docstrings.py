"""A Griffe extension. Docstrings end in `name: meaning` lines, which it shows as a list."""

import re
from typing import Any

import griffe

_SETTING = re.compile(r"^(\w+(?:, \w+)*): ", re.MULTILINE)


class Settings(griffe.Extension):
    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if obj.docstring and (first := _SETTING.search(text := obj.docstring.value)):
            listed = _SETTING.sub(r"- `\1`: ", text[first.start() :])
            obj.docstring.value = f"{text[: first.start()].rstrip()}\n\n{listed}".lstrip()
