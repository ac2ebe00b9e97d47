"""Versions outside the project's own listfiles: in templates, in strings and in vendored code."""

import re
from collections.abc import Iterator
from pathlib import Path

from codemods import cst
from codemods.language.policies import Version
from codemods.language.roles import Kind
from codemods.project.discovery import Aside
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.base import Rule
from codemods.rules.findings import Finding
from codemods.rules.minimum_version import minimums
from codemods.rules.minimum_version.minimums import OLDEST_FOR_CMAKE_4, OLDEST_WITHOUT_WARNING
from codemods.rules.minimum_version.policy_lines import find_policy_lines

WORDS = [word for name in minimums.VERSION_COMMANDS for word in (name, name.upper())]
_CALL = re.compile(r"(?i)cmake_(?:minimum_required|policy)\s*\(\s*VERSION\s+\\?\"?(\d[\d.]+\d)")
_TEMPLATE = re.compile(r"(?i).*(cmake|\.txt).*\.(in|template|tmpl|tpl)|.*\.cmakein")
_NO_CODE = (Kind.MESSAGE, Kind.HELP, Kind.PATTERN, Kind.CONDITION)
FLOOR = "CMAKE_POLICY_VERSION_MINIMUM"
UNCHECKED = (
    "of which CMake 4 warns, and its policies are not checked; "
    "update that code, or run on its folder"
)


def report_in_text(rule: Rule) -> None:
    """The templates that do not parse."""
    parsed = {file.path for file in rule.project.files}
    for path, text in rule.model.texts_with_versions.items():
        if path in parsed:
            continue
        for edit in _raises(rule, path, text, 0) if _TEMPLATE.fullmatch(path.name) else ():
            message = (
                f"this template asks for CMake {text[edit.start : edit.end]}; it does not parse, "
                f"so its policies are not checked; check them, and write {edit.text}"
            )
            position = cst.Lines(text).position(edit.start)
            finding = Finding(
                rule.name, path, *position, message, (edit,), offset=edit.start, unsafe=True
            )
            rule.findings.append(finding)


def report_set_aside(rule: Rule) -> None:
    """The project's own listfiles that cannot be rewritten."""
    for file in rule.project.all_files:
        if file.aside is None or file.aside not in (Aside.TEMPLATE, Aside.OTHER_NAME):
            continue
        for edit in _raises(rule, file.path, file.text, 0):
            message = f"this file is skipped ({file.aside.value}); write {edit.text} by hand"
            position = file.position(edit.start)
            rule.findings.append(
                Finding(rule.name, file.path, *position, message, offset=edit.start)
            )


def report_in_strings(rule: Rule) -> None:
    for site in dict.fromkeys(site for word in WORDS for site in rule.project.sites_with(word)):
        file = site.file
        for index, argument in enumerate(site.arguments if not file.aside else ()):
            if rule.model.role(site, index).kind in _NO_CODE:
                continue
            for edit in _raises(rule, file.path, argument.text, argument.offset):
                message = (
                    f"this text asks for CMake {file.text[edit.start : edit.end]}; "
                    f"if it is run as code, check its policies, and write {edit.text}"
                )
                rule.report(argument, message, edit, file=file, unsafe=True)


def _raises(rule: Rule, path: Path, text: str, offset: int) -> Iterator[Edit]:
    for found in _CALL.finditer(text):
        old = minimums.parse(found[1])
        if old and old.upper < min(OLDEST_WITHOUT_WARNING, rule.target.upper):
            new = minimums.raised(found[1], rule.target)
            yield Edit(path, offset + found.start(1), offset + found.end(1), new)


def report_vendored(rule: Rule) -> None:
    """Vendored code is not edited, but CMake 4 can be told to take its version for 3.5."""
    if rule.target.upper < OLDEST_FOR_CMAKE_4:
        return
    oldest: dict[Site, tuple[Version, Site]] = {}
    for site in rule.project.calls(*minimums.VERSION_COMMANDS):
        argument = minimums.version_argument(site)
        old = argument and minimums.parse(argument.value)
        if old and old.upper < OLDEST_WITHOUT_WARNING and rule.model.roles(site.file).is_vendored:
            for entry in _entries(rule, site):
                if entry not in oldest or old.upper < oldest[entry][0]:
                    oldest[entry] = old.upper, site
    for entry, (version, site) in oldest.items():
        file, asks = entry.file, f"{rule.project.place(site)} asks for {minimums.spelled(version)}"
        if version < OLDEST_FOR_CMAKE_4 and not rule.model.reaching(entry, FLOOR).sites:
            code = f"# CMake 4 refuses the version that this code asks for.\nset({FLOOR} 3.5)"
            message = f"let CMake 4 take vendored code: {asks}"
            rule.report(
                entry.command, message, file.insert_before(entry.statement, code), file=file
            )
        rule.report(entry.command, f"the vendored {asks}, {UNCHECKED}", file=file)


def report_vendored_old(rule: Rule) -> None:
    """No setting makes CMake 4 take OLD for a policy that it has dropped."""
    if rule.target.upper < OLDEST_FOR_CMAKE_4:
        return
    for line in find_policy_lines(rule.project, rule.model):
        site = line.site
        if line.is_refused and site.file.aside and rule.model.can_run(site, (4, 0)):
            message = (
                f"CMake 4 stops at the OLD for {line.policies[0]} in {rule.project.place(site)}; "
                "update that code, or run on its folder"
            )
            for entry in _entries(rule, site):
                rule.report(entry.command, message, file=entry.file)


def _entries(rule: Rule, site: Site) -> Iterator[Site]:
    """The project's own commands that are seen to lead into the vendored code."""
    files = [site.file]
    for file in files:
        for caller in rule.model.callers(file):
            if file not in rule.model.callees(caller).units:
                continue
            if not caller.file.aside:
                yield caller
            elif caller.file not in files:
                files.append(caller.file)
