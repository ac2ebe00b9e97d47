"""Turns a command into a call of the filter, and makes sure that the filter is defined."""

import re
from collections.abc import Iterator, Sequence

from codemods import Edit, Listfile, Site, helper_files
from codemods.cst import Argument, Command, Quoted, Unquoted, indentation, splice_arguments
from codemods.model import Model
from codemods.rules.filter_llvm_definitions.sinks import (
    FUNCTION_SUFFIX,
    SCOPES,
    VARIABLE,
    Sink,
    is_filter,
    scope_index,
)

_DEFINITION = re.compile(rf"(?i)function\s*\(\s*(\w+{FUNCTION_SUFFIX})\s+command\s*\)")


class Rewriter:
    def __init__(self, model: Model, sinks: Sequence[Sink]) -> None:
        self.model, self.project = model, model.project
        self._sites: dict[Listfile, list[Site]] = {}
        self._provided: dict[Listfile, tuple[str, list[Edit]]] = {}
        for sink in sinks:
            self._sites.setdefault(sink.site.file, []).append(sink.site)

    def edits(self, sink: Sink) -> list[Edit]:
        site, file = sink.site, sink.site.file
        if file not in self._provided:
            self._provided[file] = self._provide(file)
        function, edits = self._provided[file]
        name = function.upper() if file.style.upper_case else function
        commands = _Splitter(site, name).commands(sink.indexes)
        between = file.style.newline + indentation(site.command)
        text = between.join(command.text for command in commands)
        return [
            *edits,
            *self._quoted_inputs(file),
            Edit(file.path, site.offset, site.command.end, text),
        ]

    def _quoted_inputs(self, file: Listfile) -> Iterator[Edit]:
        """`separate_arguments` fails on an unquoted list, and in old CMake on an empty value."""
        for site in file.calls("separate_arguments"):
            value = site.arguments[-1]
            if len(site.words) == 3 and value.text == f"${{{VARIABLE}}}":
                if not file.is_suppressed("filter-llvm-definitions", site.offset):
                    yield file.replace(value, f'"{value.text}"')

    def _provide(self, file: Listfile) -> tuple[str, list[Edit]]:
        """The filter's name in `file`, and the edits that define it there."""
        project, sites = self.project, self._sites[file]
        for definition in file.calls("function"):
            if (
                is_filter(definition)
                and not definition.parent
                and definition.offset < sites[0].offset
            ):
                return definition.words[0].lower(), []
        function = helper_files.namespace(project, file) + FUNCTION_SUFFIX
        while any(not is_filter(other) for other in project.definitions(function)):
            function = function.replace(FUNCTION_SUFFIX, "_new" + FUNCTION_SUFFIX)
        code = helper_files.template(__file__, "LLVMDefinitions.cmake", FUNCTION_NAME=function)
        roots, path = project.roots(file), None
        if (
            roots
            and not self.model.roles(file).is_installed
            and not project.is_linked_to(file.path)
        ):
            path = helper_files.helper_path(
                project, roots[0].folder, "LLVMDefinitions", _DEFINITION
            )
        first = sites[0].outermost()
        if path is None:
            return function, [file.insert_before(first.statement, code + "\n")]
        edits = []
        if (existing := project.listfile(path)) and (found := _DEFINITION.search(existing.text)):
            function = found[1].lower()
        else:
            edits.append(Edit(path, 0, 0, roots[0].file.style.render(code)))
        if not any(_serves(include, sites) for include in helper_files.includes_of(path, file)):
            here = sites[0] if len(sites) == 1 and not sites[0].definition else first
            edits.append(file.insert_before(here.statement, helper_files.include_line(path, file)))
        return function, edits


def _serves(include: Site, sites: Sequence[Site]) -> bool:
    return all(include.precedes_always(s) or include.precedes_always(s.outermost()) for s in sites)


class _Splitter:
    """The calls that take one command's place, and what remains of it."""

    def __init__(self, site: Site, function: str) -> None:
        self.site, self.function = site, function
        self.on_target = site.name.startswith("target_")

    def commands(self, indexes: Sequence[int]) -> list[Command]:
        command, arguments = self.site.command, self.site.arguments
        if len(arguments) == 1 + 2 * self.on_target:
            *others, value = arguments
            first = Unquoted(self.site.name, "")
            rest = [*others, Quoted(f'"{value.value}"', value.leading)]
            rest[0] = rest[0].with_changes(leading=rest[0].leading or " ")
            return [command.with_changes(name=self.function, arguments=[first, *rest])]
        later = [w for at, w in enumerate(self.site.words) if at > indexes[0] and at not in indexes]
        is_macros = self.site.name == "add_definitions" and all(w[:2] == "-D" for w in later)
        if not later or is_macros or self.site.name.endswith("compile_definitions"):
            return [*self._without(indexes), *map(self._call, indexes)]
        return self._in_order(indexes)

    def _head(self, index: int) -> list[Argument]:
        if not self.on_target:
            return []
        arguments = self.site.arguments
        return [Unquoted(arguments[at].text) for at in (0, scope_index(self.site, index))]

    def _call(self, index: int) -> Command:
        value = Quoted(f'"{self.site.words[index]}"')
        arguments = [Unquoted(self.site.name), *self._head(index), value]
        return self.site.command.with_changes(name=self.function, arguments=arguments, closing="")

    def _without(self, indexes: Sequence[int]) -> list[Command]:
        """The command without these arguments, and without a scope that is left empty."""
        command, words = self.site.command, self.site.words
        kept = [at for at in range(len(words)) if at not in indexes]
        emptied = {scope_index(self.site, index) for index in indexes if self.on_target}
        for at, following in zip(list(kept), [*kept[1:], None], strict=False):
            if at in emptied and (following is None or words[following] in SCOPES):
                kept.remove(at)
        if len(kept) <= self.on_target:
            if "#" not in command.text:
                return []
            kept = list(range(2 * self.on_target))
        pairs = [(a, [a] if at in kept else []) for at, a in enumerate(self.site.arguments)]
        arguments, closing = splice_arguments(pairs, command.closing)
        return [command.with_changes(arguments=arguments, closing=closing)]

    def _in_order(self, indexes: Sequence[int]) -> list[Command]:
        """For flags, whose order counts: what stood before each value, the call, and the rest."""
        command, arguments = self.site.command, self.site.arguments
        commands: list[Command] = []
        head: list[Argument] = []
        start = 0
        for end in [*indexes, len(arguments)]:
            own = list(arguments[start:end])
            is_last = end == len(arguments)
            gap = command.closing if is_last else arguments[end].leading or ""
            if own and not head and own[0].leading == " ":
                own[0] = own[0].with_changes(leading="")
            if own and head and own[0].value in SCOPES:
                head = head[:1]
            has_items = any(a.value not in SCOPES for a in [*head, *own][2 * self.on_target :])
            if has_items or "#" in gap + "".join(a.leading or "" for a in own):
                closing = gap if is_last or "#" in gap else ""
                commands.append(command.with_changes(arguments=[*head, *own], closing=closing))
            if not is_last:
                commands.append(self._call(end))
                head, start = self._head(end), end + 1
        return commands
