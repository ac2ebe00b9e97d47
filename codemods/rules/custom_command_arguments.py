import re
from collections.abc import Iterator, Sequence, Set
from typing import TYPE_CHECKING, NamedTuple

from codemods.cst import Argument, Quoted, Unquoted, splice_arguments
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
    | `WORKING_DIRECTORY ${dir}` that the project leaves empty or unset, in any call | quotes the value |

    If a removed `DEPENDS` was meant to order the build, use `add_dependencies`. To print all of a
    `COMMENT`, put quotes around it before the run.

    ## When it holds back

    - A variable brings in a keyword that must go, or stands among values that must go and holds one.
    - A variable makes `COMMENT`, or its last value, a list, or leaves it empty.
    - The event is in a variable that the project may leave empty.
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
            elif keyword.value in _NEED_A_VALUE - {"COMMENT"} and len(values) == 1:
                yield from self._faults_of_value(site, keyword.value, values[0])
        # What follows a hidden keyword is no longer the comment.
        comments = [s for s in sections if s.keyword.value == "COMMENT" and s.values]
        if comments and not any(hidden[value] for each in comments for value in each.values):
            yield from self._faults_of_comments(site, comments)
        if form == "TARGET":
            yield from self._faults_of_event(call, sections, hidden)

    def _keywords_in(self, call: "Call", argument: Argument) -> Set[str]:
        if not re.fullmatch(r'"?\$\{\w+\}"?', argument.text):
            return set()
        value = self.model.value(call.site, argument)
        if not value.is_list:
            # One item of a list may be any of them to the model, but is hardly its keyword.
            return value.words & _SWITCHES
        return value.words & call.keywords if isinstance(argument, Unquoted) else set()

    def _faults_of_comments(self, site: Site, comments: Sequence[_Section]) -> Iterator[_Fault]:
        *dropped, last = [value for section in comments for value in section.values]
        # CMake misses the value only when another keyword follows.
        is_missed = bool(dropped) or last is not site.arguments[-1]
        if self._is_list(site, last) or (is_missed and self._is_left_empty(site, last)):
            yield _Fault(f"COMMENT {last.text}, which may not be one value; put it in quotes")
        elif dropped:
            text = f"a COMMENT of several values; keep {last.text}, which alone was printed"
            yield _Fault(text, _removing([*dropped, *(each.keyword for each in comments[:-1])]))

    def _faults_of_value(self, site: Site, keyword: str, argument: Argument) -> Iterator[_Fault]:
        if argument is site.arguments[-1] or not self._is_left_empty(site, argument):
            return
        text = f"{keyword} with no value"
        if self._is_list(site, argument):
            yield _Fault(f"{text}; make {argument.text} one value, and put it in quotes")
        else:
            new: list[Argument] = [Quoted(f'"{argument.text}"')]
            yield _Fault(f"{text}; quote {argument.text}", {argument: new})

    def _faults_of_event(
        self, call: "Call", sections: Sequence[_Section], hidden: dict[Argument, Set[str]]
    ) -> Iterator[_Fault]:
        named = next(section.values for section in sections if section.keyword.value == "TARGET")
        if not named:
            return
        target, *behind = named
        events = [section.keyword for section in sections if section.keyword.value in _EVENTS]
        holders = [value for value, keywords in hidden.items() if keywords & _EVENTS]
        unknown = [value for value in behind if "{" in value.text and not hidden[value]]
        places = [] if events else holders + unknown
        if places and all(self._is_left_empty(call.site, value) for value in places):
            yield _Fault(
                f"TARGET with no event; make {places[0].text} POST_BUILD where it is empty"
            )
        if unknown:
            return
        if not any(s.values for s in sections if s.keyword.value == "COMMAND"):
            is_brought_in = any("COMMAND" in keywords for keywords in hidden.values())
            if not is_brought_in and "${ARG" not in call.site.command.text:
                yield _Fault(
                    "TARGET with no COMMAND, which runs nothing; give it one, or remove it"
                )
                return
        if len({event.value for event in events}) > 1:
            yield _Fault(f"several events; keep {events[-1].value}", _removing(events[:-1]))
        elif not events and not holders and (behind or sections[1:]):
            text = "TARGET with no event; add POST_BUILD, which was assumed"
            yield _Fault(text, {target: [target, Unquoted("POST_BUILD")]})

    def _is_list(self, site: Site, argument: Argument) -> bool:
        runs = self.model.runs(site, argument) if isinstance(argument, Unquoted) else []
        return any(run.value(site, argument).is_list for run in runs)

    def _is_left_empty(self, site: Site, argument: Argument) -> bool:
        """Whether it is a variable that the project empties, or does not set, in some run."""
        from codemods.model.values import EMPTY, GIVEN

        if not (variable := re.fullmatch(r"\$\{(\w+)\}", argument.text)):
            return False
        name = variable[1]
        writes = self.model.reaching(site, name).sites
        # Values take no account of an if() that tests the variable, or gives it a default.
        for each in (site, *writes):
            for test, is_true in self.model.guards.written(each):
                if isinstance(test, str) and name in re.findall(r"\w+", test):
                    if is_true == (each is site) or "EQUAL" in test:
                        return False
        is_cached = any("CACHE" in write.words for write in writes)
        for run in self.model.runs(site, argument):
            value = run.value(site, argument)
            if value.singles >= EMPTY.singles and (value.is_complete or run.calls):
                return True
            # What is not set counts as given. A package or an unseen caller may really give it.
            if (
                value.singles >= GIVEN.singles
                and not is_cached
                and (run.calls or not site.definition)
            ):
                is_cmakes = name.startswith("CMAKE_") and not writes
                if value.is_complete or len(value.singles) > 1 or is_cmakes:
                    return True
        return False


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
