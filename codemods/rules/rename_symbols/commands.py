"""Renames a function or a macro."""

import re
from collections.abc import Collection

from codemods.language.module_commands import is_defined_by_a_module
from codemods.language.roles import Symbol
from codemods.language.signatures import is_built_in
from codemods.model.call_graph import sites_in
from codemods.model.callees import Absence
from codemods.model.calls import parameters
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.project.words import offsets_of
from codemods.rules.names.change import Change
from codemods.rules.names.embedding import generated_code, missing_code
from codemods.rules.names.other_files.kinds import FileKind
from codemods.rules.names.other_files.verdicts import is_ordinary, line_around
from codemods.rules.names.owners import Owner
from codemods.rules.names.prose import in_prose
from codemods.rules.names.renamer import Renamer
from codemods.rules.names.uses import CannotRename

_COUNTS_ARGUMENTS = re.compile(r"PARSE_ARG[VN]|ARGC|ARGV[\d$]")
_REACHES_THE_CALLER = re.compile(r"PARENT_SCOPE|PROPAGATE")
_HOOKS = re.compile(r"gp_\w+_override|find_host_program")
# These see an empty argument, which an unquoted `${ARGN}` would drop on the way.
_READS_WHOLE_LIST = re.compile(r'(?<!\{)\bARGN\b|"\$\{ARGN\}"')
_SPLIT, _AS_ONE = ("${ARGN}", '"${ARGN}"')


class CommandRenamer(Renamer):
    kind, definers = "command", "function|macro"
    ignores_case = True

    def is_valid(self, name: str) -> bool:
        return bool(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name))

    def own_names(self) -> Collection[str]:
        sites = [site for file in self.project.files for site in file.calls("function", "macro")]
        names = {site.words[0].lower(): site.words[0] for site in sites if site.words}
        return list(filter(self.is_valid, names.values()))

    def uses(self, name: str) -> list[Use]:
        return self.model.uses(name, Symbol.COMMAND)

    def is_stand_in(self, use: Use, old: str, new: str) -> bool:
        head = use.site.opener
        if head.name not in ("function", "macro"):
            return False
        body = [site.command.text.lower() for site in sites_in(head)]
        return any(
            body == [_forwarding_call(head, new, rest).lower()] for rest in (_SPLIT, _AS_ONE)
        )

    def reaches_library(self, owner: Owner) -> bool:
        return self.finds_package(owner) or super().reaches_library(owner)

    def holder(self, change: Change) -> Site | None:
        return next((use.site for use in self.uses(change.new) if use.is_certain), None)

    def refuse_taken(self, change: Change) -> None:
        if why := _why_cmakes(change.new):
            raise CannotRename(f"{change.new} is {why}")

    def rename_own(self, change: Change) -> None:
        old, place = change.old, self.project.place
        if why := _why_cmakes(old):
            raise CannotRename(f"it is {why}")
        heads = [use.site for use in change.uses if use.declares and use.is_certain]
        if not heads:
            raise CannotRename("no listfile of the project defines it")
        if len(heads) == 1 and not self.project.definitions(f"_{old.lower()}"):
            for call in self.project.calls(f"_{old.lower()}"):
                raise CannotRename(f"it overrides a command that {place(call)} calls")
        installed = [head for head in heads if self.model.roles(head.file).is_installed]
        if installed and self.settings.aliases != "none" and not change.keeps_old_name:
            if old.lower() != change.new.lower():
                raise CannotRename("an installed module has to keep the old name; see --aliases")
        is_called_aside = any(use.site.file.aside for use in change.uses)
        forwarded = (heads if is_called_aside else installed) if change.keeps_old_name else []
        is_forwarded = forwarded == heads and all(map(self.may_edit, heads))
        for use in change.uses:
            self._respell(change, use, is_served=is_forwarded and not use.declares)
        for head in heads:
            self._doubt_own_name(change, head)
        for site in self.project.calls("get_cmake_property", "get_property"):
            if site.words[-1:] in (["COMMANDS"], ["MACROS"]):
                change.doubts.append(f"{place(site)} lists the names of all commands")
        for head in forwarded:
            self._forward(change, head)
        unseen = list(missing_code(self.model, heads))
        unseen += generated_code(self.model) if self._is_called_in_sources(old) else ()
        for code in () if is_forwarded else unseen:
            # A project that is fetched knows nothing of this one.
            if code.absence is not Absence.FETCHED:
                why = f"{code.name} at {place(code.site)} {code.absence.value}, and may call it"
                change.doubts.append(why)
        if not is_forwarded:
            callers = {use.site.file.path.name for use in change.uses}
            change.doubts += self.other_files.text_users(old, callers)
        self._rename_in_prose(change)
        self._rename_in_documents(change)

    def _is_called_in_sources(self, name: str) -> bool:
        """A project may collect such lines, as of `DEFINE_TEST(name)`, and include them."""
        call = re.compile(rf"(?m)^\s*{re.escape(name)}\s*\(")
        files = self.other_files.files_with(name)
        return any(file.kind is FileKind.SOURCE and call.search(file.text) for file in files)

    def rename_uses(self, change: Change, has_stand_in: bool) -> None:
        for use in change.uses:
            if not use.site.file.aside:
                self._respell(change, use, is_served=has_stand_in or not self.may_edit(use.site))

    def _respell(self, change: Change, use: Use, is_served: bool) -> None:
        """A use `is_served` if it works as well by the old name."""
        where = self.project.place(use.site)
        hazard = self.model.respelling_hazard(use, change.old, change.new)
        if self.may_edit(use.site) and use.is_certain and not (use.via or hazard):
            change.respell(use.site, use.offset, use.text, _in_the_case_of(use.text, change))
        elif is_served:
            return
        elif not self.may_edit(use.site):
            raise CannotRename(self.why_kept(use.site))
        elif hazard:
            raise CannotRename(f"{where} hands its name on, and {hazard}")
        elif use.is_certain:
            raise CannotRename(f"{where} computes its name")
        else:
            change.doubts.append(f"{where} may call it in a way that cannot be followed")

    def _doubt_own_name(self, change: Change, head: Site) -> None:
        for site in sites_in(head):
            if site.name != "message" and "${CMAKE_CURRENT_FUNCTION}" in site.command.text:
                change.doubts.append(f"{self.project.place(site)} uses the function's name as text")

    def _forward(self, change: Change, head: Site) -> None:
        """A function hands on each argument as it is. A macro lets variables reach its caller."""
        kind = "macro" if head.name == "macro" or self._may_set_for_caller(head) else "function"
        body = "\n".join(site.command.text for site in sites_in(head))
        rest = _AS_ONE if _READS_WHOLE_LIST.search(body) and "ARGV" not in body else _SPLIT
        if _COUNTS_ARGUMENTS.search(body):
            where = self.project.place(head)
            change.doubts.append(
                f"{where} tells its optional arguments apart by position, and a forwarding command "
                "would drop an empty one and split a list"
            )
        name = _in_the_case_of(head.words[0], change)
        is_installed = self.model.roles(head.file).is_installed
        callers = "the users of this module" if is_installed else "code that still calls it"
        code = (
            f"\n# The old name, for {callers}.\n{kind}({' '.join(head.words)})\n"
            f"  {_forwarding_call(head, name, rest)}\nend{kind}()"
        )
        change.edits.append(head.file.insert_after(head.statement, code))
        change.remarks.append(f"the old name is forwarded, for {callers}")

    def _may_set_for_caller(self, head: Site) -> bool:
        for site in sites_in(head):
            callees = self.model.callees(site)
            is_function = all(isinstance(u, Site) and u.name == "function" for u in callees.units)
            if _REACHES_THE_CALLER.search(site.command.text) or callees.absence or not is_function:
                return True
        return False

    def _rename_in_prose(self, change: Change) -> None:
        as_code = {(use.site.file.path, use.offset) for use in change.uses}
        for prose in in_prose(self.model, self.rule, change.old, as_code, any_case=True):
            if self._means_the_command(prose.before, prose.name, prose.after):
                change.edits.append(prose.respelled(_in_the_case_of(prose.name, change)))

    def _rename_in_documents(self, change: Change) -> None:
        old = change.old
        files = list(self.other_files.files_with(old))
        if is_ordinary(old) or any(file.kind is FileKind.SOURCE for file in files):
            return  # It may be a function of the program.
        for file in files:
            if file.kind is FileKind.DOCUMENT and self.other_files.may_edit(file.path):
                for at in offsets_of(old, file.text):
                    before, after = line_around(file.text, at, at + len(old))
                    if self._means_the_command(before, old, after):
                        change.edits.append(Edit(file.path, at, at + len(old), change.new))

    def _means_the_command(self, before: str, name: str, after: str) -> bool:
        if re.search(r"([/.${-]|include\s*\()$", before) or re.match(r"[./-]\w", after):
            return False
        if after.startswith("(") or re.search(r"(?i)\b(function|macro)\s*[:(]?\s*`*$", before):
            return not is_ordinary(name) or after.startswith("(")
        return not is_ordinary(name) and not self.model.spelled_uses(name)


def _why_cmakes(name: str) -> str | None:
    if is_built_in(name.lower()):
        return "one of CMake's commands"
    if _HOOKS.fullmatch(name.lower()):
        return "called by one of CMake's modules"
    return "defined by one of CMake's modules" if is_defined_by_a_module(name) else None


def _forwarding_call(head: Site, name: str, rest: str) -> str:
    arguments = [f'"${{{parameter}}}"' for parameter in parameters(head)]
    return f"{name}({' '.join([*arguments, rest])})"


def _in_the_case_of(spelled: str, change: Change) -> str:
    """A file that writes its commands in capitals, or without, goes on doing so."""
    old, new = change.old, change.new
    if spelled == old or old.lower() == new.lower():
        return new
    if spelled.isupper():
        return new.upper()
    return new.lower() if spelled.islower() and new.isupper() else new
