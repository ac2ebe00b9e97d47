from collections.abc import Sequence
from typing import ClassVar

from codemods.rules.base import Description, Rule
from codemods.rules.findings import Finding
from codemods.rules.settings import Settings


class _RenameSymbols(Rule):
    kind: ClassVar[str]
    promise: ClassVar[str]
    """What a commit says stays as it is."""

    @classmethod
    def has_work(cls, settings: Settings) -> bool:
        return bool(getattr(settings, cls.job) or settings.symbol_map.get(cls.kind))

    @classmethod
    def describe(cls, fixes: Sequence[Finding]) -> Description:
        what = f"{cls.kind}s"
        if any(fix.rename and fix.rename.project for fix in fixes):
            why = f"Renames these {what}, and each use of them. {cls.promise}"
            return Description(f"Rename CMake {what}", [why])
        why = (
            f"These {what} have been renamed. If they are a library's, merge this once the version "
            "of it that is in use has the new names."
        )
        return Description(f"Use the new names of renamed CMake {what}", [why])

    def check_project(self) -> None:
        # The model is slow to import, and most runs rename nothing.
        from codemods.rules.rename_symbols import commands, targets, variables

        for kind in (variables.VariableRenamer, commands.CommandRenamer, targets.TargetRenamer):
            if kind.kind == self.kind:
                renamer = kind(self.model.whole, self.settings, self.name)
                renamer.run()
                self.findings += renamer.findings


class RenameVariables(_RenameSymbols):
    """Renames a normal variable, in all the places that set or read it.

    ## Why

    A search cannot tell the variable `SOURCES` from the keyword, the property or the C macro, and
    a use that is missed reads as empty, without a word from CMake.

    ## Example

    With `--rename-variable SOURCES=DEMO_SOURCES`,

    ```cmake
    set(SOURCES a.c)
    add_custom_target(listing SOURCES ${SOURCES})
    ```

    becomes

    ```cmake
    set(DEMO_SOURCES a.c)
    add_custom_target(listing SOURCES ${DEMO_SOURCES})
    ```

    [Renaming](../renaming.md) has what holds for variables, commands and targets alike.

    ## What follows

    - References, conditions, output arguments, and a name that is handed to a function.
    - Loop variables and parameters of functions that have the name.
    - `@OLD@` and `${OLD}` in the project's templates. `#cmakedefine OLD`, `PATH_VARS`, and a
      template that is also used elsewhere get the old name from a `set()` before the command.
    - `-DOLD=` for one of the project's `cmake -P` scripts, also in CI files and shell scripts, and
      for a test that configures one of the project's folders.
    - Messages, help strings and comments, as for [options](rename-options.md#what-follows).

    A C macro, a target, a property, an environment variable, a keyword and a macro's parameter of
    the same name stay. So does the variable of a vendored folder, if no value passes between the
    two.

    ## What keeps the old name

    Unless `--aliases none` is given:

    - `set(OLD ${OLD} PARENT_SCOPE)` in the top listfile still sets `OLD` for a parent project.
    - Where the project tests the variable before it sets it, as in `if(NOT DEFINED OLD)`, three
      lines above the test take over a value that a user or a parent gives by the old name.

    ## When it holds back

    - The old name or the new one is CMake's, or starts with that of a package which the project
      fetches. So with one that it finds, if a capital follows, as in `Boost_USE_STATIC_LIBS`.
    - It is a cache entry that users see, or the project never sets it: use `--rename`.
    - A name that is computed, evaluated code, or code that is skipped or suppressed shares its
      value.
    - The name is handed to code that also uses it as text.

    These are only doubts, so `--unsafe-fixes` renames it all the same:

    - A user may give it, or a parent gets it, and the old name cannot be kept for them.
    - A script or a document gives it to CMake. A cross build has to, for `try_run()` or a
      `check_..._source_runs()`.
    - A script has the name and that of the listfile, and so may read it from there or write it.
    - A toolchain file reads it and does not set it.
    - A property starts from it, and the new name does not end with the property's.
    - The project tests it after an `unset()` and no other write, unless it starts with `_`.
    - The project never reads it, or sets it in an installed module.
    - A name that is only partly known, or code that is missing or generated, may share its value.
    - It may be a setting for a fetched project: it stands above the fetch, or is `ON` or `OFF`.
    - The project picks variables by a pattern, or gives this one to a run of CMake that is not
      known.

    ## Limits

    A user who sets a variable that the project only appends to, or a parent that sets it, has to
    take the new name.
    """

    name, kind, job = "rename-variables", "variable", "rename_variable"
    promise = "The build stays the same."
    order = 31


class RenameCommands(_RenameSymbols):
    """Renames a function or a macro, and its calls in any letter case.

    ## Why

    All projects in a build share their commands, so the last `add_plugin` that is defined wins.

    ## Example

    With `--rename-command use_wind=kite_use_wind`, an installed module with

    ```cmake
    macro(use_wind kind)
      set(KITE_WIND ${kind})
    endmacro()
    ```

    becomes

    ```cmake
    macro(kite_use_wind kind)
      set(KITE_WIND ${kind})
    endmacro()

    # The old name, for the users of this module.
    macro(use_wind kind)
      kite_use_wind("${kind}" ${ARGN})
    endmacro()
    ```

    [Renaming](../renaming.md) has what holds for variables, commands and targets alike.

    ## What follows

    - The definitions, the argument of their end, and all calls. A call in capitals stays so.
    - `if(COMMAND)`, `cmake_language`, callbacks, and the `_name` by which an override calls.
    - Comments, messages and documents, where the name has an underscore or a parenthesis follows.
      Documents stay if the name is also in the program's sources.

    A command gets a forwarding command if it is in an installed module, or if skipped code calls
    it, but none with `--aliases none`. That is a macro if the command may set a variable for its
    caller, and otherwise a function.

    ## When it holds back

    - The old name or the new one is CMake's, or one of its modules defines or calls it.
    - It overrides a command that the project does not define.
    - A call is computed, skipped or suppressed, and no forwarding command serves it.

    These are only doubts, so `--unsafe-fixes` renames it all the same:

    - Generated code, a template or a folder that is missing may call it. So may a script's output.
    - It uses `CMAKE_CURRENT_FUNCTION` other than in a message.
    - It is to be forwarded, and reads `ARGC`, `ARGV0` or `PARSE_ARGV`. `${ARGN}` drops an empty
      argument and splits a list.

    ## Limits

    A definition under `if(NOT COMMAND OLD)` no longer gives way to a parent's `OLD`.

    CMake evaluates a macro's arguments once more. So a caller of the old name who passes a
    backslash or an escaped `${` to a function that sets its variables has to take the new name.
    """

    name, kind, job = "rename-commands", "command", "rename_command"
    promise = "The build stays the same."
    order = 32


class RenameTargets(_RenameSymbols):
    """Renames a target, and keeps the names of what it builds, installs and exports.

    ## Why

    All projects in a build share their targets, so two that have a `core` cannot be built together.
    A search cannot tell the target `png` from `png.c`, `libpng.so` or the word in a message.

    ## Example

    With `--rename-target sail=kite_sail`,

    ```cmake
    add_library(sail SHARED sail.c)
    install(TARGETS sail EXPORT kite DESTINATION lib/sail)
    ```

    becomes

    ```cmake
    add_library(kite_sail SHARED sail.c)
    set_target_properties(kite_sail PROPERTIES
      OUTPUT_NAME sail
      EXPORT_NAME sail
      DEFINE_SYMBOL sail_EXPORTS)
    add_library(sail ALIAS kite_sail)
    install(TARGETS kite_sail EXPORT kite DESTINATION lib/sail)
    ```

    [Renaming](../renaming.md) has what holds for variables, commands and targets alike.

    ## What follows

    - Each argument that takes a target, also in generator expressions, properties, tests and custom
      commands, and through variables, loops and wrappers.
    - The first word of a `COMMAND`, if the target is a program.
    - `${PROJECT_NAME}`, or another variable that always holds the name and is also used as text,
      gives way to the new name where a target is meant.
    - `cmake --build --target`, `make`, `ninja` and build presets, in scripts, documents and
      comments. They are only listed where they may mean another project or build system.
      So are Gradle's `targets`, `OLD.vcxproj` and the like.

    ## What keeps its name

    | What | By | Written for |
    | --- | --- | --- |
    | the file | `OUTPUT_NAME` | a program, or a library that has one |
    | the exported target | `EXPORT_NAME` | a target in an export |
    | the macro `OLD_EXPORTS` | `DEFINE_SYMBOL` | what may be shared, or has `ENABLE_EXPORTS` |
    | the export header | `BASE_NAME` | `generate_export_header` |
    | the target, for parents | an `ALIAS` | all but custom targets, unless `--aliases none` |

    A property that the project always sets itself is not written. For a target from a wrapper or a
    loop, the lines follow the call or the loop. A name that CMake reserves gets no `ALIAS`.

    A wrapper or a loop may also name a file, a test or another target after it. Those keep their
    names through a copy of the variable:

    ```cmake
    function(kite_test name)
      # What else is made of ${name} keeps the target's old name.
      set(name_base "${name}")
      string(REGEX REPLACE "^kite_loop$" "loop" name_base "${name_base}")
      add_executable(${name} ${name_base}.c)
    ```

    An `ALIAS` can be linked, run and read. Such a use keeps the old name if it is computed, skipped
    or suppressed. So does one that may mean a system's library where the target is not made, or a
    program of the host in a project that tests `CMAKE_CROSSCOMPILING`, and one in a usage
    requirement such as `$<$<CONFIG:Debug>:OLD>`, which CMake exports as it is spelled. Package
    files, and projects in the tree that are configured by themselves, keep the export's name.

    ## When it holds back

    - The new name is reserved, or the old one is imported or an `ExternalProject`.
    - A use is computed, skipped or suppressed, and no `ALIAS` serves it.
    - Its wrapper sets one of those properties by a name that the call gives.
    - Its name is also used as text, other than straight from a parameter or a loop's variable.

    These are only doubts, so `--unsafe-fixes` renames it all the same:

    - The name goes to a command, a property or generated code that cannot be followed.
    - A listfile hands it to `make` or `ninja`, which may build this project or another.
    - It is made only `if(NOT TARGET OLD)`; or it has no `ALIAS`, and may mean a library or a file.
    - The project turns the names of targets into text or picks them by a pattern, spells the folder
      `OLD.dir`, installs the target's objects, reads a property that would be written, may empty
      `OUTPUT_NAME`, or redefines the command that makes the target.

    ## Limits

    A parent can link the old name, but has to change, install or build the target by the new one.
    Debug information and `__FILE__` of generated sources may hold the folder `NEW.dir`.
    """

    name, kind, job = "rename-targets", "target", "rename_target"
    promise = "What is built, installed and exported keeps its name."
    order = 33
