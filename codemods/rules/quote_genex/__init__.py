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
    from codemods.rules.quote_genex.quoted import QuotedDecider

_COMMAND_LINES = ("add_custom_", "add_test", "discover_tests")
_VARIABLE_IN_RESULT = re.compile(r"(?:>[:,]|_INTERFACE:|JOIN:)[^<>]*\$\{")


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
    | `style` | It cannot split. `--quote needed` leaves these alone. |

    A variable that CMake sets to one path, such as `CMAKE_CURRENT_SOURCE_DIR`, cannot split.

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

    Where an unquoted `${var}` could split it on its way, `$<SEMICOLON>` stands for the `;`.
    A space is taken to be meant in `SHELL:`, in a path, in a value (`-DX=a b`), in a string such
    as `COMPILE_FLAGS`, and in `target_link_libraries`. A list is taken to be one argument on
    purpose after `NAME=`, `-D` or `-c`.

    ## When it holds back

    - The command is unknown, or joins its arguments with nothing (`string(CONCAT)`), and the
      expression is or may be split. The settings file's `[commands]` can describe a command.
    - A variable outside the expression, but in its argument, may be a list that is meant to split.
      Code that cannot be seen may make any variable one.
    - A keyword, such as `debug` or `PUBLIC`, stands inside it or in one of its lists.
    - A later piece is a relative path, which is made absolute only while it is split, or a list
      brings a `-D`, which CMake before 3.26 removes only then.
    - It holds paths or definitions from a list that the project builds but the rule cannot
      compute (`cmake_parse_arguments`, `separate_arguments`), and it works while it is split.
    - It yields a list where a string is wanted (`COMPILE_FLAGS`).
    - A later unquoted `${ARGN}` or `${var}` would split it again. That place is reported, also
      for an expression that is already quoted and holds a literal `;`.
    - `cmake_parse_arguments(PARSE_ARGV)` would escape its semicolons, and no unquoted expansion
      takes the backslashes out. Likewise if the project puts a `\\;` into one of its variables.
    - `COMMAND_EXPAND_LISTS` is needed, but is newer than the project's `cmake_minimum_required`,
      or could split or drop an argument: another one, one that `APPEND` adds, or this one.
    - A space in `$<BOOL:...>` or `$<STREQUAL:...>` is part of the value that is tested.
    - A comment stands inside a condition, an `$<IF:...>` or a list whose items are looked at
      later, or a line's code would reach 300 columns.
    - It stands where it is never evaluated: in `if()`, `add_definitions()` or the old form of
      `add_test()`.
    - It has no closing `>`.

    ## Limits

    A value that the project does not set (from a package, the cache or the environment) is taken
    not to be a list that mixes absolute and relative paths, or definitions with and without `-D`.
    A variable in a condition counts as a list only if the project makes it one. A target's
    property is taken not to be read back and edited item by item. A space that a variable brings
    into an expression is not seen, nor a list that only the build knows (`$<TARGET_OBJECTS:t>`).
    """

    name = "quote-genex"
    subject = "Quote CMake generator expressions"
    order = 10

    def wants(self, file: Listfile) -> bool:
        if genex.may_be_split_in(file.text):
            return True
        strings = genex.quoted_in(file.text)
        return any(map(genex.holds_space_or_quote, strings)) or (
            any(map(_VARIABLE_IN_RESULT.search, strings))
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
        seen: set[int] = set()
        for occurrence in occurrences(site):
            seen.update(range(occurrence.first, occurrence.first + len(occurrence.pieces)))
            purpose, message, edits, again, unsafe = self._decider.decide(occurrence)
            if purpose == "style" and self.settings.quote == "needed":
                continue
            self.report(occurrence.pieces[0], message, *edits, unsafe=unsafe, kind=purpose)
            if again:
                self._report_split(again, site, "again if it holds a list", purpose)
        runs_commands = site.name.startswith(_COMMAND_LINES)

        def is_suspect(text: str) -> bool:
            return (
                genex.holds_list(text)
                or genex.holds_space_or_quote(text)
                or (runs_commands and bool(_VARIABLE_IN_RESULT.search(text)))
            )

        for occurrence in quoted_occurrences(site, is_suspect):
            if occurrence.first not in seen and (found := self._quoted_decider.decide(occurrence)):
                argument = occurrence.pieces[0]
                self.report(argument, found.message, *found.edits, unsafe=True, kind="repair")
        for occurrence in quoted_occurrences(site, genex.holds_list):
            if again := self._decider.destinations.splitter_of(occurrence):
                self._report_split(again, site, "at its semicolons", "repair")

    def _report_split(self, step: "Step", source: Site, how: str, purpose: str) -> None:
        if not step.site.file.aside:
            argument = step.site.arguments[step.argument]
            message = (
                f"unquoted {argument.text[:60]} splits the generator expression from "
                f"{self.project.place(source)} {how}; quote it"
            )
            self.report(argument, message, file=step.site.file, kind=purpose)
