"""Describes what programs can rely on, as plain values. data/released.json was made with it."""

import inspect
import json
from importlib import import_module

import spacy
import srsly
import typer


def parameters(function):
    """Each parameter as it would be written, with any default that JSON can hold."""
    found = []
    for each in inspect.signature(function).parameters.values():
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**", each.KEYWORD_ONLY: ":"}
        default = json.dumps(each.default, default=lambda _: "...", ensure_ascii=False)
        written = stars.get(each.kind, "") + each.name
        found.append(written if each.default is each.empty else f"{written}={default}")
    return found


def is_ours(value):
    return getattr(value, "__module__", "").startswith("spacy_sdp")


def describe_name(path, name):
    """The parameters of a name and of its methods. Other attributes only have to exist."""
    value = getattr(import_module(path), name)
    is_callable = inspect.isfunction(value) or (inspect.isclass(value) and is_ours(value))
    if not is_callable or (inspect.isclass(value) and value.__init__ is ValueError.__init__):
        return {"": []}
    found = {"": [] if value.__name__ == "SdpWarning" else parameters(value)}
    for owner in filter(is_ours, getattr(value, "__mro__", ())):
        for member in (key for key in vars(owner) if not key.startswith("_")):
            method = getattr(value, member)
            found[member] = parameters(method) if inspect.isfunction(method) else []
    return found


def describe_registered(group, name):
    registry = getattr(spacy.registry, group.removeprefix("spacy_"))
    if group != "spacy_factories":
        return parameters(registry.get(name))
    spacy.blank("en")
    defaults = spacy.Language.get_factory_meta(name).default_config or {}
    return [f":{key}={json.dumps(value, sort_keys=True)}" for key, value in defaults.items()]


def describe_command(app, *path):
    command = typer.main.get_command(app)
    for name in path:
        command = command.commands[name]
    flags = ([*each.opts, *each.secondary_opts] for each in command.params)
    return [f":{flag}=" if flag[0] == "-" else flag for each in flags for flag in each]


def describe_project(root):
    project = srsly.read_yaml(root / "project.yml")
    return {
        "vars": project["vars"],
        "workflows": project["workflows"],
        "commands": {command["name"]: True for command in project["commands"]},
        "configs": {p.relative_to(root).as_posix(): True for p in root.glob("configs/**/*.cfg")},
    }
