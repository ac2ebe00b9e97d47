"""Finds the commands that fill an option into a template: `#cmakedefine X`, `@X@`, `${X}`."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from codemods.language.variables import BUILT_IN_COMMANDS, Access
from codemods.project.path_patterns import is_specific, resolve
from codemods.project.project import Project
from codemods.project.sites import Site
from codemods.project.values import Evaluator, fits, is_literal, items
from codemods.project.words import offsets_of
from codemods.rules.rename_options.uses import Use

_COMMANDS = ("configure_file", "configure_package_config_file")
_CMAKEDEFINE = re.compile(r"#[ \t]*cmakedefine(?:01)?[ \t]+(\w+)")


def _always_fills(text: str, name: str) -> bool:
    """Whether every template command fills `name` in, even with `@ONLY`."""
    return f"@{name}@" in text or name in _defined_in(text)


@lru_cache(maxsize=256)
def _defined_in(text: str) -> frozenset[str]:
    return frozenset(_CMAKEDEFINE.findall(text) if "cmakedefine" in text else ())


def _has_reference(text: str, name: str) -> bool:
    return f"${{{name}}}" in text or f"$CACHE{{{name}}}" in text


class Templates:
    def __init__(self, project: Project) -> None:
        self.project = project
        values = project.analysis(Evaluator)
        self._inputs = [
            (resolve(site, item), site)
            for site in project.calls(*_COMMANDS)
            if site.arguments and "COPYONLY" not in site.words
            for item in sorted(items(values.argument(site, site.arguments[0])))
        ]
        self._named = [(pattern, site) for pattern, site in self._inputs if _is_named(pattern)]
        self._on_text = [
            site
            for site in project.calls("string", "file")
            if "CONFIGURE" in site.command.text and site.words[0] == "CONFIGURE"
        ]
        self._naming: dict[Path, list[Site]] = {}

    def configured_paths(self) -> set[Path]:
        """The templates whose path is known."""
        return {Path(pattern) for pattern, _ in self._inputs if is_literal(pattern)}

    def is_template(self, path: Path) -> bool:
        return bool(self._commands_naming(path))

    def _commands_naming(self, path: Path) -> list[Site]:
        if path not in self._naming:
            text = path.as_posix()
            self._naming[path] = [site for pattern, site in self._named if fits(pattern, text)]
        return self._naming[path]

    def uses(self, name: str, texts: Mapping[Path, str]) -> Iterator[Use]:
        """`texts` are the files that hold `name`."""
        for path, text in texts.items():
            is_sure = _always_fills(text, name)
            if is_sure or _has_reference(text, name):
                for site in self._configuring(path, is_sure):
                    only_at = "@ONLY" in site.words or site.name == _COMMANDS[1]
                    if is_sure or not only_at:
                        yield Use(site, site.offset, Access.READ, (site,), path.name)
            if path.name.endswith(".cmake.in") and offsets_of(name, text):
                for site in self.project.sites_with(path.stem):
                    if site.name == "include":
                        yield Use(site, site.offset, Access.READ, (site,), path.stem)
        for site in self.project.sites_with(name) if self._on_text else ():
            text = site.command.text
            is_unexpanded = f"\\${{{name}}}" in text or ("[" in text and _has_reference(text, name))
            if is_unexpanded or _always_fills(text, name):
                own = [other for other in self._on_text if other.unit is site.unit]
                for reader in [site] if site in own else own or self._on_text:
                    yield Use(reader, reader.offset, Access.READ, (reader,), "The template")

    def _configuring(self, path: Path, is_sure: bool) -> list[Site]:
        found = self._commands_naming(path)
        if found or not (is_sure or path.suffix == ".in"):
            return found
        vague = [site for pattern, site in self._inputs if fits(pattern, path.as_posix())]
        return list(self._through_others(path)) or vague

    def _through_others(self, path: Path) -> Iterator[Site]:
        """Commands that are given the file's name, or that fill in text that was read from it."""
        for site in self.project.sites_with(path.name):
            if path.name not in site.command.text:
                continue
            if site.name == "file" and site.words[0] in ("READ", "STRINGS"):
                own = [other for other in self._on_text if other.unit is site.unit]
                yield from own or self._on_text
            elif site.name not in BUILT_IN_COMMANDS:
                yield site


def _is_named(pattern: str) -> bool:
    return is_specific(re.sub(r"(\.\w+)+$", "", pattern))
