import re
from functools import cached_property
from typing import TYPE_CHECKING

from codemods.cst import Command
from codemods.language import genex
from codemods.project.listfile import Listfile, Site
from codemods.rules.base import Rule

if TYPE_CHECKING:
    from codemods.model.flow import Step
    from codemods.rules.quote_genex.deciding import Decider
    from codemods.rules.quote_genex.occurrences import Occurrence
    from codemods.rules.quote_genex.quoted import QuotedDecider

_COMMAND_LINES = ("add_custom_", "add_test", "discover_tests")
_BUILDS_LIST = re.compile(r"\$<TARGET_(PROPERTY|OBJECTS|RUNTIME_DLL)")
_MAY_GIVE_LIST = re.compile(rf"(?:>[:,]|_INTERFACE:|JOIN:)[^<>]*\$\{{|{_BUILDS_LIST.pattern}")


class QuoteGenex(Rule):
    """Quotes generator expressions, so that a space or a list cannot split them.

    ## Why

    CMake splits an unquoted argument at spaces and semicolons long before it evaluates `$<...>`.
    Some commands join the pieces again and some do not, so an expression that works can break
    when a variable in it becomes a list.

    ## Example

    ```cmake
    target_include_directories(t INTERFACE $<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>)
    add_compile_options($<$<CONFIG:Debug>:-Wall -Wextra>)
    ```

    becomes

    ```cmake
    target_include_directories(t INTERFACE "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>")
    add_compile_options("$<$<CONFIG:Debug>:-Wall;-Wextra>")
    ```

    The rule runs by default. With `--quote needed`, it leaves the expressions that cannot split.

    ## What it writes

    The rewrite depends on where the argument goes. The rule follows it through variables and
    through the project's own functions and macros.

    | Position | A space in the expression |
    | --- | --- |
    | a list (`target_compile_options`, `set`) | becomes `;` |
    | a string (`COMPILE_FLAGS`, `file(GENERATE)`) | stays |
    | a command line | becomes `;`, with `COMMAND_EXPAND_LISTS` |
    | a name or a condition (`$<AND:a, b>`) | goes |

    An expression over several lines is joined if it fits in 100 columns and has no comments.
    Otherwise its condition is repeated on each line, and each comment stays beside its item.
    In a list of definitions, a later item loses its `-D`, as it does today. A semicolon outside
    the expression still splits: `/W4;$<...>` becomes `/W4 "$<...>"`.

    Each finding has a `kind`:

    | Kind | Meaning |
    | --- | --- |
    | `repair` | The expression is split today, and the build is wrong because of it. |
    | `guard` | A list in a variable would split it, or it works only because it is joined again. |
    | `style` | It cannot split. |

    A variable that CMake sets to one path, such as `CMAKE_CURRENT_SOURCE_DIR`, cannot split.
    `--quote needed` also leaves a guard whose variables are booleans: options, results of checks,
    `WIN32` and its like, `<Package>_FOUND`, and what the project sets only to true or false.

    Where the project reads a property back and looks at its items, an expression in it keeps its
    exact text, on one line.

    ## Unsafe fixes

    These mistakes are reported, also where the expression has its quotes. They are mended only
    under `--unsafe-fixes`, since the rule has to guess what was meant.

    | Written | Where | Becomes |
    | --- | --- | --- |
    | `"$<1:-Wall -Wextra>"` | options | `"$<1:-Wall;-Wextra>"` |
    | `"$<1:-include x.h>"` | options | `"$<1:SHELL:-include x.h>"` |
    | `"$<1:A=1 B>"` | definitions | `"$<1:A=1;B>"` |
    | `$<BUILD_INTERFACE:"${dir}">` | paths, options | `"$<BUILD_INTERFACE:${dir}>"` |
    | `"$<1:a;b>"` | a command line | the same, with `COMMAND_EXPAND_LISTS` |
    | `"$<TARGET_PROPERTY:t,COMPILE_OPTIONS>"`, `$<TARGET_OBJECTS:t>` | a command line | the same, with `COMMAND_EXPAND_LISTS` |

    Where an unquoted `${var}` could split it on its way, `$<SEMICOLON>` stands for the `;`.
    A space is taken to be meant in `SHELL:`, in a path, in a value (`-DX=a b`), in a string such
    as `COMPILE_FLAGS`, and in `target_link_libraries`. A list is taken to be one argument on
    purpose after `NAME=`, `-D` or `-c`.

    Quoting is unsafe too where a value that the rule cannot work out, such as a package's, may
    bring a later item that works only while the expression is split: a relative path, or under a
    minimum version below 3.26, a definition with `-D`.
    `--unsafe-fixes --verify --keep-verified` tries these with the values on your machine.

    ## When it holds back

    An expression is left, with a finding that gives the reason, in these cases.

    It is not clear where its pieces go:

    - The command is unknown, or joins its arguments with nothing, as `string(CONCAT)` does, and
      the expression may be split. You can [describe](../settings.md#commands-from-elsewhere) a command.
    - A variable beside it, in the same argument, may be a list that is meant to split. Code that
      cannot be seen may make any variable a list.

    The build depends on the split:

    - A keyword, such as `debug` or `PUBLIC`, stands inside it or in one of its lists.
    - A later piece is a relative path, which CMake makes absolute only while it is split. Before
      3.26, the same goes for removing a `-D`.
    - A list stands where one name belongs, as in `$<TARGET_FILE:${targets}>`.
    - A space in `$<BOOL:...>` or `$<STREQUAL:...>` is part of the value that is tested.

    Quotes would not mend it:

    - It yields a list where a string is wanted, as in `COMPILE_FLAGS`.
    - A later unquoted `${ARGN}` or `${var}` would split it again. That place is reported, also
      for an expression that is already quoted and holds a literal `;`.
    - Its semicolons would stay escaped: by `cmake_parse_arguments(PARSE_ARGV)`, with no unquoted
      expansion after it, or by a `\\;` in one of its variables.
    - It needs `COMMAND_EXPAND_LISTS`, which is newer than the project's minimum version, or could
      split or drop an argument, also one that `APPEND` adds.
    - It has no closing `>`, or stands where it is never evaluated: in `if()`, `add_definitions()` or
      the old form of `add_test()`.

    Its layout cannot be kept:

    - A comment stands inside a condition, an `$<IF:...>`, or a list or property whose items are
      looked at later.
    - A line's code would reach 300 columns.

    ## Limits

    - Some mistakes are not reported: a space that a variable brings into an expression, a property
      of the project's own that is a list on a command line, and a list in a condition that an
      unquoted expansion splits later. Quoting neither causes nor mends them.
    - Only code on disk is searched for reads of a property. Where an expression over several lines
      gets its condition repeated, a parent project that removes one of its items by name no longer
      finds it. `-Werror` is then `$<...:-Werror>`.
    - A value from outside the project is taken to be meant as it is spelled. Its `\\;` splits an
      item today, and stays a semicolon in that item once it is quoted. With text beside it, as in
      `${root}/include`, it counts as one value.
    - Folders from outside, as in `$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>`, are taken to be
      absolute, which makes quoting a repair. With a relative one, CMake then stops with an error.
    """  # noqa: E501

    name = "quote-genex"
    subject = "Quote CMake generator expressions"
    order = 10

    def wants(self, file: Listfile) -> bool:
        if genex.may_be_split_in(file.text):
            return True
        strings = genex.quoted_in(file.text)
        return any(map(genex.holds_space_or_quote, strings)) or (
            any(map(_MAY_GIVE_LIST.search, strings))
            and any(name in file.lowered for name in _COMMAND_LINES)
        )

    @cached_property
    def _decider(self) -> "Decider":
        from codemods.rules.quote_genex.deciding import Decider

        return Decider(self.model)

    @cached_property
    def _quoted_decider(self) -> "QuotedDecider":
        from codemods.rules.quote_genex.quoted import QuotedDecider

        return QuotedDecider(self._decider.destinations)

    def visit_Command(self, node: Command) -> None:
        if "$<" in node.text:
            self._check(node)

    def _check(self, node: Command) -> None:
        from codemods.rules.quote_genex.occurrences import occurrences, quoted_occurrences

        if self.file.is_suppressed(self.name, node.offset):
            return
        site = self.site(node)
        runs_commands = site.name.startswith(_COMMAND_LINES)
        seen: set[int] = set()
        for occurrence in occurrences(site):
            seen.update(range(occurrence.first, occurrence.first + len(occurrence.pieces)))
            if runs_commands and _BUILDS_LIST.search(occurrence.pieces[0].text):
                self._check_whole_list(occurrence)
            purpose, message, edits, again, unsafe = self._decider.decide(occurrence)
            if self.settings.quote == "needed" and not self._is_needed(occurrence, purpose):
                continue
            self.report(occurrence.pieces[0], message, *edits, unsafe=unsafe, kind=purpose)
            if again:
                self._report_split(again, site, "again if it holds a list", purpose)

        def is_suspect(text: str) -> bool:
            return (
                genex.holds_list(text)
                or genex.holds_space_or_quote(text)
                or (runs_commands and bool(_MAY_GIVE_LIST.search(text)))
            )

        for occurrence in quoted_occurrences(site, is_suspect):
            if occurrence.first not in seen and (found := self._quoted_decider.decide(occurrence)):
                argument = occurrence.pieces[0]
                self.report(argument, found.message, *found.edits, unsafe=True, kind="repair")
        for occurrence in quoted_occurrences(site, genex.holds_list):
            if again := self._decider.destinations.splitter_of(occurrence):
                self._report_split(again, site, "at its semicolons", "repair")

    def _check_whole_list(self, occurrence: "Occurrence") -> None:
        """With or without quotes, a list that only the build knows is one argument."""
        if self._decider.stays_whole(occurrence):
            if found := self._quoted_decider.unexpanded(occurrence):
                argument = occurrence.pieces[0]
                self.report(argument, found.message, *found.edits, unsafe=True, kind="repair")

    def _is_needed(self, occurrence: "Occurrence", purpose: str) -> bool:
        from codemods.rules.quote_genex.booleans import has_only_booleans

        if purpose == "guard":
            return not has_only_booleans(self.model, occurrence)
        return purpose == "repair"

    def _report_split(self, step: "Step", source: Site, how: str, purpose: str) -> None:
        if not step.site.file.aside:
            argument = step.site.arguments[step.argument]
            message = (
                f"unquoted {argument.text[:60]} splits the generator expression from "
                f"{self.project.place(source)} {how}; quote it"
            )
            self.report(argument, message, file=step.site.file, kind=purpose)
