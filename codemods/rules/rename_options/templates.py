"""Finds the commands that fill an option into a template: `#cmakedefine X`, `@X@`, `${X}`."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from codemods.language.variables import BUILT_IN_COMMANDS, Access
from codemods.project.path_patterns import is_specific, resolve
from codemods.project.project import Project
from codemods.project.sites import Site
from codemods.project.values import ANY, Evaluator, as_regex, items
from codemods.rules.rename_options.uses import Use

_COMMANDS = ("configure_file", "configure_package_config_file")


def _placeholders(name: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """What every template command fills in, and what only one without `@ONLY` does."""
    name = re.escape(name)
    always = re.compile(rf"#[ \t]*cmakedefine(?:01)?[ \t]+{name}(?!\w)|@{name}@")
    return always, re.compile(rf"\$(?:CACHE)?\{{{name}\}}")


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
        self._on_text = [s for s in project.calls("string", "file") if s.words[:1] == ["CONFIGURE"]]
        self._readers: dict[Path, list[Site]] = {}

    def configured_paths(self) -> set[Path]:
        """The templates whose path is known."""
        return {Path(pattern) for pattern, _ in self._inputs if not re.search("[\0\1]", pattern)}

    def is_template(self, path: Path) -> bool:
        return any(_is_named(p) and as_regex(p).fullmatch(path.as_posix()) for p, _ in self._inputs)

    def uses(self, name: str, texts: Mapping[Path, str]) -> Iterator[Use]:
        """`texts` are the files that hold `name`."""
        always, braces = _placeholders(name)
        for path, text in texts.items():
            is_sure = bool(always.search(text))
            if is_sure or braces.search(text):
                for site in self._configuring(path, is_sure):
                    only_at = "@ONLY" in site.words or site.name == _COMMANDS[1]
                    if is_sure or not only_at:
                        yield Use(site, site.offset, Access.READ, (site,), path.name)
            if path.name.endswith(".cmake.in") and re.search(rf"\b{re.escape(name)}\b", text):
                for site in self.project.sites_with(path.stem):
                    if site.name == "include":
                        yield Use(site, site.offset, Access.READ, (site,), path.stem)
        for site in self.project.sites_with(name):
            text = site.command.text
            if (
                always.search(text)
                or f"\\${{{name}}}" in text
                or ("[" in text and braces.search(text))
            ):
                own = [other for other in self._on_text if other.unit is site.unit]
                for reader in [site] if site in own else own or self._on_text:
                    yield Use(reader, reader.offset, Access.READ, (reader,), "The template")

    def _configuring(self, path: Path, is_sure: bool) -> list[Site]:
        if path not in self._readers:
            matching = [(p, s) for p, s in self._inputs if as_regex(p).fullmatch(path.as_posix())]
            found = [site for pattern, site in matching if _is_named(pattern)]
            if not found and (is_sure or path.suffix == ".in"):
                found = list(self._through_others(path)) or [site for _, site in matching]
            self._readers[path] = found
        return self._readers[path]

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
    return is_specific(re.sub(r"(\.\w+)+$", "", pattern.replace("\1", ANY)))
