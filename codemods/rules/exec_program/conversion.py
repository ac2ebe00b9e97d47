"""Decides whether one call can be converted, and makes the edits."""

import re
from collections.abc import Iterator

from codemods.cst import Argument, Unquoted
from codemods.language.signatures import keywords_of
from codemods.model.calls import Call
from codemods.model.model import Model
from codemods.project.edits import Edit
from codemods.rules.exec_program.layout import new_command
from codemods.rules.exec_program.missing_program import (
    failing_status,
    is_always_there,
    is_guarded,
    is_unchecked,
    needs_text,
    only_tests_for_zero,
    readers,
)
from codemods.rules.exec_program.shell_words import (
    SPECIAL,
    SPECIAL_IN_QUOTES,
    NotPlainError,
    Variable,
    Word,
    shell_words,
)

_READS_UNSPELLED = re.compile(r"(?i)configure|\$\{\w*\$\{")
_OF_THE_SHELL = re.compile(
    r"\w+=.*|[.:!{]|alias|cd|command|eval|exec|exit|export|set|source|type|ulimit|umask|unset"
)
_EXISTING_FOLDER = re.compile(r"(\$\{|@)\w+_(SOURCE|BINARY|LIST)_DIR[}@]/?")


class Conversion:
    """Raises `NotPlainError` where no fix is known. Any `doubts` make the `edits` unsafe."""

    def __init__(self, model: Model, call: Call) -> None:
        self._model, self._call, self._site = model, call, call.site
        self.doubts: list[str] = []
        program, *self._folder = call.positional
        self._check_folder()
        self._output = call.get("OUTPUT_VARIABLE")
        roles = model.roles(call.site.file)
        self._is_template = roles.is_template
        words = shell_words(program, call.get_all("ARGS"), is_template=self._is_template)
        self._check_program(words)
        self._new = {argument: list[str]() for argument in (program, *call.get_all("ARGS"))}
        for word in words:
            is_one = word is words[0] and bool(call.get("ARGS"))
            self._new[word.argument].append(self._spelled(word, is_one))
        self._new[program].insert(0, "COMMAND")
        self._strips = self._is_output_read(is_script=self._is_template or roles.is_script)
        if self._strips and roles.has_references_filled:
            raise NotPlainError("the output must be stripped, but this template fills in ${...}")
        self._numbered_status: Argument | None = None
        self._failing_status = failing_status(model, call.site, words[0].text)
        if self._failing_status:
            self._mind_missing(words[0])

    def _check_folder(self) -> None:
        if not self._folder:
            return
        folder = self._folder[0]
        if self._folder[1:] or folder is not self._site.arguments[1]:
            raise NotPlainError(f"{folder.text} was ignored; move it behind ARGS, or remove it")
        value = self._model.value(self._site, _as_references(folder.value))
        if any(item.start and not item.is_absolute for item in value.seen_items):
            raise NotPlainError(
                f"{folder.text} is taken for a relative working folder; make it absolute, or move "
                "it behind ARGS"
            )
        if not value.seen_items or not all(item.is_absolute for item in value.seen_items):
            self.doubts.append(f"{folder.text} is always an absolute path")

    def _check_program(self, words: list[Word]) -> None:
        if not words or _OF_THE_SHELL.fullmatch(words[0].text):
            raise NotPlainError("only a shell can run this line; run sh -c with all of it")
        if words[0].text == "echo" and any(re.search(r"\\|^-[eE]", word.text) for word in words):
            raise NotPlainError("the shell's own echo differs from the program; use printf")
        if found := keywords_of("execute_process").intersection(word.text for word in words):
            raise NotPlainError(f"{min(found)} would be taken for a keyword; run sh -c")

    def _spelled(self, word: Word, is_one: bool) -> str:
        """`is_one` for the program before ARGS, which the shell did not split."""
        text = word.argument.text if word.is_whole_argument else word.spelled()
        was_list = isinstance(word.argument, Unquoted) and word.is_whole_argument and not is_one
        for variable in word.variables:
            self._check_variable(variable, is_bare=variable in word.bare and not is_one)
            if not was_list and self._model.value(self._site, variable).is_list:
                raise NotPlainError(f"{variable} can be a list; give its items as arguments")
        # The shell dropped a word that was empty.
        if word.bare and not (is_one or word.has_quotes):
            if self._model.value(self._site, word.text).may_be_empty:
                return word.spelled()
        return text

    def _check_variable(self, variable: Variable, *, is_bare: bool) -> None:
        reference = _as_references(variable)
        if self._model.is_given_by_cmake(self._site, reference[2:-1]):
            return
        value = self._model.value(self._site, reference)
        texts = "".join(item.filled("") for item in value.seen_items)
        if found := set(SPECIAL if is_bare else SPECIAL_IN_QUOTES).intersection(texts):
            raise NotPlainError(
                f"the shell read the {min(found)!r} that {variable} can hold; make the variable a "
                "list of plain words, as separate_arguments() does"
            )
        if keywords := value.words & (self._call.keywords | keywords_of("execute_process")):
            raise NotPlainError(
                f"{variable} can hold the keyword {min(keywords)}; spell the call out"
            )
        are_paths = bool(value.seen_items) and all(item.is_absolute for item in value.seen_items)
        writes = self._model.reaching(self._site, reference[2:-1]).sites
        is_users = not value.is_complete and any("CACHE" in write.words for write in writes)
        are_known = not is_users and len(value.words) == len(value.seen_items)
        if is_bare and not (are_paths or are_known or is_always_there(variable)):
            self.doubts.append(f"{variable} never holds a space or needs a shell")

    def _is_output_read(self, *, is_script: bool) -> bool:
        """Outside a script, code that cannot be seen may read it."""
        if not self._output or not is_script or "{" in self._output.text:
            return bool(self._output)
        model, file, name = self._model, self._site.file, self._output.value
        if _READS_UNSPELLED.search(file.text) or any(model.callees(s).units for s in file.sites):
            return True
        # Other files count too: all install scripts, and install(CODE), share their variables.
        sites = [*file.sites_with(name), *model.project.sites_with(name)]
        return any(site.name != "exec_program" for site in sites)

    def _mind_missing(self, program: Word) -> None:
        model, status = self._model, self._call.get("RETURN_VALUE")
        tests = readers(model, self._site, status)
        if not all(only_tests_for_zero(site, self._names_of(status)) for site in tests):
            self._numbered_status = status
        is_blind = all(is_unchecked(model, self._site, each) for each in program.variables)
        for site in readers(model, self._site, self._output):
            is_unguarded = needs_text(site, self._names_of(self._output))
            is_unguarded &= not any(is_guarded(site, test) for test in tests)
            expects_message = is_blind and (self._numbered_status or is_unguarded)
            if expects_message or "not found" in site.command.text:
                place = model.project.place(site)
                self.doubts.append(
                    f"{place} does not need the shell's message when {program.text} is missing"
                )

    def _names_of(self, variable: Argument | None) -> set[str]:
        """As it is spelled here, and as the callers spell it."""
        return (
            {variable.value, *self._model.value(self._site, variable).words} if variable else set()
        )

    @property
    def edits(self) -> Iterator[Edit]:
        site, file = self._site, self._site.file
        for folder in self._folder:
            if not _EXISTING_FOLDER.fullmatch(folder.value):
                yield file.insert_before(site.command, f"file(MAKE_DIRECTORY {folder.text})")
        yield Edit(file.path, site.offset, site.command.end, new_command(self._call, self._new))
        if lines := list(self._lines_after()):
            # Before whatever is inserted above the next command.
            yield file.insert_after(site.command, "\n".join(lines), order=-10)

    def _lines_after(self) -> Iterator[str]:
        if self._output and self._strips:
            yield f'string(STRIP "${{{self._output.value}}}" {self._output.text})'
        if status := self._numbered_status:
            why = "is missing" if self._failing_status == 127 else "is not executable"
            yield f"if(NOT {status.value} GREATER -1) # The program {why}."
            yield f"  set({status.value} {self._failing_status})\nendif()"


def _as_references(text: str) -> str:
    return re.sub(r"@(\w+)@", r"${\1}", text)
