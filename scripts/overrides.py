"""The workflows' `overrides` variable."""

import shlex
from typing import Any

from spacy.cli._util import parse_config_overrides

from spacy_sdp import SdpError


def parse_overrides(overrides: str) -> dict[str, Any]:
    """Weasel takes a variable that starts with `--` for an option, so these are KEY=VALUE."""
    arguments = []
    for override in shlex.split(overrides):
        key, equals, value = override.partition("=")
        if not equals or "." not in key:
            raise SdpError(f"An override looks like training.patience=0, not {override!r}.")
        arguments += [f"--{key}", value]
    return parse_config_overrides(arguments)
