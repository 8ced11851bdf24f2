"""A script's options take their defaults."""

from typing import Any

from .primitives import unknown
from .types import SimpleNamespace

Namespace = SimpleNamespace


class ArgumentParser:
    def __init__(self, *arguments: object, parents: Any = (), **unused: object) -> None:
        self.defaults: dict[str, object] = {name: value for one in parents for name, value in one.defaults.items()}

    def add_argument(self, *flags: str, **given: Any) -> None:
        longest = ([flag for flag in flags if flag.startswith("--")] or flags)[0]
        name = given.get("dest") or longest.strip("-").replace("-", "_")
        default = given.get("default", {"store_true": False, "store_false": True}.get(given.get("action", "")))
        if "default" not in given and (given.get("required") or not longest.startswith("-")):
            default = unknown(f"{longest} comes from the script's command line.", f"args.{name}")
        elif isinstance(default, str) and "type" in given:
            default = given["type"](default)
        self.defaults.setdefault(name, default)

    def add_argument_group(self, *arguments: object, **unused: object) -> "ArgumentParser":
        return self

    add_mutually_exclusive_group = add_argument_group

    def set_defaults(self, **defaults: object) -> None:
        self.defaults.update(defaults)

    def parse_args(self, args: Any = None) -> Any:
        return unknown("The script gives these options a list of its own.") if args else Namespace(**self.defaults)

    def parse_known_args(self, args: Any = None) -> tuple[Any, list[str]]:
        return self.parse_args(args), []
