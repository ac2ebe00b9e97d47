"""Targets, sources and cache entries, from CMake's File API."""

import json
import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from codemods.verify.facts import (
    SOURCE,
    SOURCE_ORDER,
    Aspect,
    Aspects,
    Facts,
    Thing,
    Value,
    target_thing,
)
from codemods.verify.reading import words
from codemods.verify.reading.output import Output
from codemods.verify.result import CannotTellError

_API = ".cmake/api/v1"
_CLIENT = "client-cmake-codemod"
_QUERIES = ("codemodel-v2", "cache-v2", "cmakeFiles-v1")
_TARGET_VALUES = {"type": "type", "folder": "IDE folder", "debugger": "debugger setting"}
_GROUP_VALUES = {
    "language": "language",
    "sysroot": "sysroot",
    "frameworks": "frameworks",
    "precompileHeaders": "precompiled headers",
}

Json = dict[str, Any]


class CacheEntry(NamedTuple):
    type: str
    value: str
    properties: dict[str, str]


def request(build: Path) -> None:
    folder = build / _API / "query" / _CLIENT
    folder.mkdir(parents=True)
    for query in _QUERIES:
        (folder / query).touch()


class Reply:
    def __init__(self, output: Output) -> None:
        self._output = output
        indexes = sorted((output.folder / _API / "reply").glob("index-*.json"))
        if not indexes:
            raise CannotTellError("CMake gave no File API reply")
        index = self._load(indexes[-1].name)
        self.generator: str = index["cmake"]["generator"]["name"]
        answers = index["reply"][_CLIENT]
        self._model, self._cache, self._files = (
            self._load(answers[q]["jsonFile"]) for q in _QUERIES
        )
        self._source: str = self._model["paths"]["source"]
        self.build_types: list[str] = [item["name"] for item in self._model["configurations"]]
        self.owners: dict[str, str] = {}
        """The target that each artifact and generated source belongs to, once `facts` has run."""

    def _load(self, name: str) -> Any:
        return self._output.json(f"{_API}/reply/{name}")

    def _absolute(self, path: str) -> str:
        return posixpath.normpath(Path(self._source, path).as_posix())

    def inputs(self) -> set[str]:
        """The files that CMake read."""
        return {self._absolute(item["path"]) for item in self._files["inputs"]}

    def cache(self) -> dict[str, CacheEntry]:
        """The entries that a user sees."""
        return {
            entry["name"]: CacheEntry(
                entry["type"], entry["value"], {p["name"]: p["value"] for p in entry["properties"]}
            )
            for entry in self._cache["entries"]
            if entry["type"] not in ("INTERNAL", "STATIC")
        }

    def facts(self) -> Facts:
        facts: Facts = {}
        configurations = self._model["configurations"]
        for configuration in configurations:
            variant = configuration["name"] if len(configurations) > 1 else ""
            for entry in configuration["targets"]:
                facts.update(self._target(self._load(entry["jsonFile"]), variant))
        return facts

    def _target(self, target: Json, variant: str) -> Iterator[tuple[Thing, Aspects]]:
        name = target["name"]
        artifacts = [artifact["path"] for artifact in target.get("artifacts", ())]
        self.owners |= dict.fromkeys(artifacts, name)
        groups = [_compile_group(group) for group in target.get("compileGroups", ())]
        compiled = []
        for source in target.get("sources", ()):
            path = self._absolute(source["path"])
            if source.get("isGenerated"):
                self.owners.setdefault(self._output.relative(path.removesuffix(".rule")), name)
                if path.endswith(".rule"):
                    continue
            group = source.get("compileGroupIndex")
            if group is not None:
                compiled.append(path)
            yield Thing(SOURCE, SOURCE, path, name, variant), {} if group is None else groups[group]
        dependencies = {item["id"].rpartition("::@")[0] for item in target.get("dependencies", ())}
        aspects = {Aspect(noun): _plain(target.get(key)) for key, noun in _TARGET_VALUES.items()}
        aspects |= {
            Aspect("dependency", "set"): tuple(sorted(dependencies)),
            SOURCE_ORDER: tuple(compiled),
            Aspect("launchers"): _plain(target.get("launchers")),
            Aspect("file sets"): _plain(target.get("fileSets")),
            **_link(target.get("link") or target.get("archive") or {}),
        }
        if target["type"] != "OBJECT_LIBRARY":
            aspects[Aspect("output file", "list")] = tuple(artifacts)
        yield target_thing(name, variant), aspects


def _fragments(items: list[Json]) -> list[str]:
    return words.split(" ".join(item["fragment"] for item in items).replace("$$", "$"))


def _compile_group(group: Json) -> Aspects:
    line = []
    for item in group.get("defines", ()):
        # CMake escapes only the value, so a name with spaces becomes several arguments.
        name, equals, value = item["define"].partition("=")
        line += words.split("-D" + name)
        line[-1] += equals + value
    for item in group.get("includes", ()):
        line += ["-isystem" if item.get("isSystem") else "-I", item["path"]]
    line += _fragments(group.get("compileCommandFragments", []))
    values = {
        Aspect(noun, "value", "flag"): _plain(group.get(k)) for k, noun in _GROUP_VALUES.items()
    }
    return {**words.compile_aspects(line), **values}


def _link(link: Json) -> Aspects:
    fragments = link.get("commandFragments", [])
    flags = _fragments([item for item in fragments if item["role"] == "flags"])
    libraries = _fragments([item for item in fragments if item["role"] != "flags"])
    return {
        Aspect("link flag", "list", "link"): words.link_words(flags),
        Aspect("link item", "list", "link"): tuple(libraries),
        Aspect("link language", "value", "link"): _plain(link.get("language")),
        Aspect("link-time optimization", "value", "link"): _plain(link.get("lto")),
    }


def _plain(value: Any) -> Value:
    """A part of a reply as text, without the line numbers."""

    def stripped(item: Any) -> Any:
        if isinstance(item, list):
            return [stripped(inner) for inner in item]
        if not isinstance(item, dict):
            return item
        kept = {k: stripped(v) for k, v in item.items() if not k.startswith("backtrace")}
        return next(iter(kept.values())) if len(kept) == 1 else kept

    if value is None:
        return ()
    value = stripped(value)
    return (value if isinstance(value, str) else json.dumps(value, ensure_ascii=False),)
