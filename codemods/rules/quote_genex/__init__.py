import re
from functools import cached_property
from typing import TYPE_CHECKING

from codemods.cst.nodes import Command
from codemods.project.listfile import Listfile
from codemods.rules.base import Rule

if TYPE_CHECKING:
    from codemods.rules.quote_genex.destination import Destinations

# Skips strings and comments. Brackets end the search too, since they can hide a quote.
_NO_BARE_EXPRESSION = re.compile(
    r'(?:[^"#$\\\[]++|\$(?!<)|\\.|\[(?!=*\[)|#(?!\[=*\[)[^\n]*+'
    r'|(?<![^\s(])"(?:[^"\\]++|\\.)*+"|"(?:[^"\\$]++|\$(?!<)|\\.)*+")*+',
    re.DOTALL,
)


class QuoteGenex(Rule):
    """Puts quotes around generator expressions, so that a space or a list cannot split them.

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
    In a list of definitions, a later item loses its `-D`, as it does today.

    Each finding has a `kind`:

    | Kind | Meaning |
    | --- | --- |
    | `repair` | The expression is split today, and the build is wrong because of it. |
    | `guard` | A list in a variable would split it, or it works only because it is joined again. |
    | `style` | It cannot split. `--quote needed` leaves these alone. |

    A variable that CMake sets to one path, such as `CMAKE_CURRENT_SOURCE_DIR`, cannot split.

    ## When it holds back

    - The command is unknown, or joins its arguments with nothing (`string(CONCAT)`), and the
      expression is or may be split. The settings file's `[commands]` can describe a command.
    - A variable outside the expression, but in its argument, may be a list that is meant to split.
    - A later piece is a relative path, which is made absolute only while it is split.
    - A later unquoted `${ARGN}` or `${var}` would split it again. That place is reported.
    - `COMMAND_EXPAND_LISTS` is needed, but would change another argument or is newer than the
      project's `cmake_minimum_required`.
    - A space in `$<BOOL:...>` or `$<STREQUAL:...>` is part of the value that is tested.
    - It stands in `if()`, which never evaluates it, or it has no closing `>`.

    ## Limits

    A variable that the project never sets is taken not to hold a list that mixes absolute and
    relative paths, or definitions with and without `-D`.
    """

    name = "quote-genex"

    def wants(self, file: Listfile) -> bool:
        return "$<" in file.text and not _NO_BARE_EXPRESSION.fullmatch(file.text)

    @cached_property
    def _destinations(self) -> "Destinations":
        from codemods.rules.quote_genex.destination import Destinations

        return Destinations(self.project, self.settings.commands)

    def visit_Command(self, node: Command) -> None:
        if "$<" in node.text:
            self._check(node)

    def _check(self, node: Command) -> None:
        from codemods.rules.quote_genex.deciding import Case
        from codemods.rules.quote_genex.occurrences import occurrences

        if self.file.is_suppressed(self.name, node.offset):
            return
        for occurrence in occurrences(self.site(node)):
            purpose, message, edits, again = Case(occurrence, self._destinations).decide()
            if purpose == "style" and self.settings.quote == "needed":
                continue
            self.report(occurrence.pieces[0], message, *edits, kind=purpose)
            if again and not again.site.file.aside:
                argument = again.site.arguments[again.argument]
                message = (
                    f"unquoted {argument.text[:60]} splits the generator expression from "
                    f"{self.project.place(occurrence.site)} again if it holds a list; quote it"
                )
                self.report(argument, message, file=again.site.file, kind=purpose)
