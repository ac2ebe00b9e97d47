import re
from collections.abc import Iterator, Sequence, Set
from typing import TYPE_CHECKING, NamedTuple

from codemods.cst import Argument, Quoted, Unquoted, splice_arguments
from codemods.language.variables import is_in_manual
from codemods.project.listfile import Site
from codemods.rules.base import Rule

if TYPE_CHECKING:
    from codemods.model.calls import Call

_EVENTS = {"PRE_BUILD", "PRE_LINK", "POST_BUILD"}
_SWITCHES = _EVENTS | set(
    "APPEND ARGS CODEGEN COMMAND_EXPAND_LISTS DEPENDS_EXPLICIT_ONLY USES_TERMINAL VERBATIM".split()
)
_NEED_A_VALUE = set(
    "COMMENT DEPFILE JOB_POOL JOB_SERVER_AWARE MAIN_DEPENDENCY SOURCE WORKING_DIRECTORY".split()
)
_ONLY_FOR_A_NEW_OUTPUT = {"DEPENDS_EXPLICIT_ONLY", "DEPFILE", "JOB_POOL", "JOB_SERVER_AWARE"}
_IGNORED_BY_FORM = {
    "TARGET": _ONLY_FOR_A_NEW_OUTPUT
    | {"DEPENDS", "IMPLICIT_DEPENDS", "MAIN_DEPENDENCY", "OUTPUTS"},
    "OUTPUT": _EVENTS | {"SOURCE", "OUTPUTS"},
    "APPEND": _EVENTS
    | _ONLY_FOR_A_NEW_OUTPUT
    | {"SOURCE", "OUTPUTS", "BYPRODUCTS", "COMMAND_EXPAND_LISTS", "USES_TERMINAL", "VERBATIM"},
}


class _Section(NamedTuple):
    keyword: Argument
    values: list[Argument]


class _Fault(NamedTuple):
    """What the policy rejects. Without `new`, a person must mend it."""

    text: str
    new: dict[Argument, list[Argument]] | None = None


class CustomCommandArguments(Rule):
    """Takes out of `add_custom_command` what CMake ignored, and spells out what it assumed.

    ## Why

    From CMake 3.31 on, `add_custom_command` rejects arguments that it used to ignore or guess
    (CMP0175). Without them, and with the guess written out, the build is the same on any version.

    ## What it writes

    | Found | Change |
    | --- | --- |
    | `TARGET` with no event | adds `POST_BUILD` |
    | several events | keeps the last |
    | `TARGET` with `DEPENDS`, `MAIN_DEPENDENCY`, `JOB_POOL`, ... | removes the keyword and its values |
    | `OUTPUT` with an event; `APPEND` with `VERBATIM`, `BYPRODUCTS`, ... | the same |
    | `COMMENT` with several values | keeps the last, which is the one that was printed |
    | a keyword with no value | removes it |
    | `WORKING_DIRECTORY ${dir}` that the project leaves empty | quotes the value |

    If a removed `DEPENDS` was meant to order the build, use `add_dependencies`. To print all of a
    `COMMENT`, put quotes around it before the run.

    ## When it holds back

    - A variable brings in a keyword that must go, or stands among values that must go and holds one.
    - A variable makes `COMMENT` a list, or leaves it empty.
    - `TARGET` has no `COMMAND`.

    A variable whose value the project does not show is taken to hold no keyword, unless it stands
    where the event belongs.
    """  # noqa: E501

    name = "custom-command-arguments"
    subject = "Give add_custom_command only arguments that CMake accepts"
    is_upgrade = True
    order = 80

    def check_project(self) -> None:
        for site in self.model.calls_under("CMP0175", "add_custom_command"):
            call = self.model.call(site)
            # SOURCE with TARGET is a form of its own, which CMP0050 removes.
            if call and not (call.has("TARGET") and call.has("SOURCE")):
                self._check(site, call)

    def _check(self, site: Site, call: "Call") -> None:
        faults = list(self._faults(site, call))
        new = {old: parts for fault in faults for old, parts in (fault.new or {}).items()}
        if left := [fault.text for fault in faults if fault.new is None]:
            self.report(site.command, _message(left), file=site.file)
        elif faults:
            pairs = [(argument, new.get(argument, [argument])) for argument in site.arguments]
            arguments, closing = splice_arguments(pairs, site.command.closing)
            command = site.command.with_changes(arguments=arguments, closing=closing)
            edit = site.file.replace(site.command, command)
            self.report(site.command, _message([f.text for f in faults]), edit, file=site.file)

    def _faults(self, site: Site, call: "Call") -> Iterator[_Fault]:
        form = next(filter(call.has, ("TARGET", "APPEND", "OUTPUT")), None)
        if not form:
            return
        sections, ignored = _sections(call), _IGNORED_BY_FORM[form]
        hidden = {a: self._keywords_in(call, a) for section in sections for a in section.values}
        for keyword, values in sections:
            is_ignored = keyword.value in ignored
            for value in values:
                if found := hidden[value] if is_ignored else hidden[value] & ignored:
                    where = f"{value.text}, which can hold {min(found)}"
                    word = keyword.value if is_ignored else min(found)
                    yield _Fault(f"{word} with {form}; take it out by hand, and mind {where}")
            if is_ignored:
                text = f"{keyword.value} with {form}, where it was ignored; remove it"
                yield _Fault(text, _removing([keyword, *values]))
            elif keyword.value in _NEED_A_VALUE and not values:
                yield _Fault(f"{keyword.value} with no value; remove it", _removing([keyword]))
            elif keyword.value in _NEED_A_VALUE and len(values) == 1:
                yield from self._faults_of_value(site, keyword.value, values[0])
        # What follows a hidden keyword is no longer the comment.
        comments = [s for s in sections if s.keyword.value == "COMMENT" and s.values]
        if not any(hidden[value] for section in comments for value in section.values):
            yield from _faults_of_comments(comments)
        if form == "TARGET":
            yield from _faults_of_event(call, sections, hidden)

    def _keywords_in(self, call: "Call", argument: Argument) -> Set[str]:
        if not re.fullmatch(r'"?\$\{\w+\}"?', argument.text):
            return set()
        value = self.model.value(call.site, argument)
        if not value.is_list:
            # One item of a list may be any of them to the model, but is hardly its keyword.
            return value.words & _SWITCHES
        return value.words & call.keywords if isinstance(argument, Unquoted) else set()

    def _faults_of_value(self, site: Site, keyword: str, argument: Argument) -> Iterator[_Fault]:
        if not (variable := re.fullmatch(r"\$\{(\w+)\}", argument.text)):
            return
        name, value = variable[1], self.model.value(site, argument)
        is_misspelt = name.startswith("CMAKE_") and not is_in_manual(name)
        is_empty = any(item.literal == "" for item in value.singles) and value.is_complete
        is_empty |= is_misspelt and not self.model.reaching(site, name).sites
        # CMake misses the value only when another keyword follows.
        is_empty &= argument is not site.arguments[-1]
        if keyword == "COMMENT" and (is_empty or value.is_list):
            yield _Fault(f"COMMENT {argument.text}, which may not be one value; put it in quotes")
        elif is_empty and not value.is_list:
            new: list[Argument] = [Quoted(f'"{argument.text}"')]
            yield _Fault(f"{keyword} with no value; quote {argument.text}", {argument: new})


def _message(faults: Sequence[str]) -> str:
    return "CMP0175 rejects " + ". It also rejects ".join(dict.fromkeys(faults))


def _removing(arguments: Sequence[Argument]) -> dict[Argument, list[Argument]]:
    return {argument: [] for argument in arguments}


def _sections(call: "Call") -> list[_Section]:
    """A switch takes no values: those behind it still belong to the keyword before."""
    sections: list[_Section] = []
    values: list[Argument] = []
    for argument in call.site.arguments:
        if argument.value not in call.keywords:
            values.append(argument)
        elif argument.value in _SWITCHES:
            sections.append(_Section(argument, []))
        else:
            sections.append(_Section(argument, values := []))
    return sections


def _faults_of_comments(comments: Sequence[_Section]) -> Iterator[_Fault]:
    values = [value for section in comments for value in section.values]
    if values[1:]:
        text = f"a COMMENT of several values; keep {values[-1].text}, which alone was printed"
        yield _Fault(text, _removing([*values[:-1], *(each.keyword for each in comments[:-1])]))


def _faults_of_event(
    call: "Call", sections: Sequence[_Section], hidden: dict[Argument, Set[str]]
) -> Iterator[_Fault]:
    named = next(section.values for section in sections if section.keyword.value == "TARGET")
    if not named or not all(hidden[value] for value in named[1:] if "{" in value.text):
        return
    target, *behind = named
    brought_in = {keyword for keywords in hidden.values() for keyword in keywords}
    events = [section.keyword for section in sections if section.keyword.value in _EVENTS]
    if not any(s.values for s in sections if s.keyword.value == "COMMAND"):
        if "COMMAND" not in brought_in and "${ARG" not in call.site.command.text:
            yield _Fault("TARGET with no COMMAND, which runs nothing; give it one, or remove it")
            return
    if len({event.value for event in events}) > 1:
        yield _Fault(f"several events; keep {events[-1].value}", _removing(events[:-1]))
    elif not events and brought_in.isdisjoint(_EVENTS) and (behind or sections[1:]):
        text = "TARGET with no event; add POST_BUILD, which was assumed"
        yield _Fault(text, {target: [target, Unquoted("POST_BUILD")]})
