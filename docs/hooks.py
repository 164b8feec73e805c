"""MkDocs hooks that generate the reference, and bring in the files that pages link to."""

import inspect
import json
import re
import tomllib
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import typer
from mkdocs.structure.files import File, Files
from spacy.language import Language
from thinc.api import Config

from spacy_sdp.cli import app

ROOT = Path(__file__).parents[1]
OUTSIDE_DOCS = ("spacy_sdp/pipelines/*/README.md", "examples/*.py")
PUBLIC_MODULES = (
    "spacy_sdp",
    "spacy_sdp.graphs",
    "spacy_sdp.graphs.formats",
    "spacy_sdp.dialogues",
    "spacy_sdp.dialogues.formats",
)


def on_files(files: Files, config: Any) -> Files:
    for path in (path for pattern in OUTSIDE_DOCS for path in ROOT.glob(pattern)):
        uri = path.relative_to(ROOT).as_posix()
        files.append(File.generated(config, uri, abs_src_path=str(path)))
    return files


def on_page_markdown(markdown: str, **_: Any) -> str:
    # In the site, the files from outside docs/ are one level nearer.
    markdown = re.sub(r"\]\(\.\./((?:\.\./)*(?:spacy_sdp|examples)/)", r"](\1", markdown)
    parts = {"python": python_names, "registry": registry, "commands": commands}
    return re.sub(r"<!-- generate: (\w+) -->", lambda m: "\n\n".join(parts[m[1]]()), markdown)


def python_names() -> Iterator[str]:
    """Each module's `__all__`. A name that several export is described under the first."""
    described: dict[tuple[str, int], str] = {}
    for module in map(import_module, PUBLIC_MODULES):
        yield f"## `{module.__name__}`"
        yield inspect.getdoc(module) or ""
        for name in module.__all__:
            path = f"{module.__name__}.{name}"
            first = described.setdefault((name, id(getattr(module, name))), path)
            yield f"::: {path}" if first == path else f"### {name}\n\nSee [`{first}`][{first}]."
    yield "## `spacy_sdp.files.text`\n\n::: spacy_sdp.files.text.read"


def registry() -> Iterator[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for group, entries in project["entry-points"].items():
        is_component = group == "spacy_factories"
        yield "## " + ("Components" if is_component else group.partition("_")[2].title())
        for name, target in entries.items():
            yield f"### `{name}`"
            function = resolve_name(target)
            yield from component(name, function) if is_component else registered(function)


def component(name: str, factory: Any) -> Iterator[str]:
    if defaults := Language.get_factory_meta(name).default_config:
        config = Config({"components": {name: {"factory": name, **defaults}}})
        yield docstring(
            factory if factory.__doc__ else inspect.signature(factory).return_annotation
        )
        yield f"```ini\n{config.to_str().removeprefix('[components]').strip()}\n```"
    else:
        yield docstring(factory)


def registered(function: Any) -> Iterator[str]:
    yield docstring(function)
    if settings := inspect.signature(function).parameters.values():
        defaults = (
            f"`{each.name}`" if each.default is each.empty else f"`{each.name}={each.default!r}`"
            for each in settings
        )
        yield f"Settings: {', '.join(defaults)}."


def docstring(value: Any) -> str:
    hidden = ("members", "inherited_members", "show_root_heading", "show_root_toc_entry")
    options = json.dumps(dict.fromkeys(hidden, False))
    return f"::: {value.__module__}.{value.__qualname__}\n    options: {options}"


def commands(command: Any = None, above: tuple[str, ...] = ()) -> Iterator[str]:
    command = command or typer.main.get_command(app)
    context = typer.Context(command, info_name=command.name)
    path = (*above, command.name)
    yield f"{'#' * max(2, len(path))} `{' '.join(path)}`"
    yield command.help or ""
    arguments = (each for each in command.params if each.param_type_name == "argument")
    children = getattr(command, "commands", {})
    usage = [*path, "[OPTIONS]", *map(argument_usage, arguments), *["COMMAND"] * bool(children)]
    yield f"```\n{' '.join(usage)}\n```"
    if records := [record for each in command.params if (record := each.get_help_record(context))]:
        rows = (f"| `{name}` | {cell(meaning)} |" for name, meaning in records)
        yield "\n".join(["| Argument or option | Meaning |", "| --- | --- |", *rows])
    for child in children.values():
        yield from commands(child, path)


def argument_usage(argument: Any) -> str:
    name = (argument.metavar or argument.name.upper()).strip("[].")
    return (name if argument.required else f"[{name}]") + "..." * (argument.nargs == -1)


def cell(text: str) -> str:
    return re.sub(r"[\[\]|]", r"\\\g<0>", text).replace("<", "&lt;").replace("\n", " ")
