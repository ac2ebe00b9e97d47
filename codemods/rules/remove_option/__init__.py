from collections.abc import Sequence

from codemods.rules.base import Description, Rule
from codemods.rules.findings import Finding


class RemoveOption(Rule):
    """Fixes an option at one value, and removes the code for the others.

    ## Why

    An option that nobody turns any more doubles the builds that can break. Taken out by hand, a
    test of it is missed and silently turns false, or the code that only it used stays behind.

    ## Example

    With `--remove-option KITE_REEL=OFF`,

    ```cmake
    # The reel is an experiment.
    option(KITE_REEL "Build the reel" OFF)
    set(REEL_SOURCES reel.c spool.c)

    if(KITE_REEL AND UNIX)
      add_library(kite kite.c ${REEL_SOURCES})
    else()
      add_library(kite kite.c)
    endif()
    ```

    becomes

    ```cmake
    add_library(kite kite.c)
    ```

    ## What it removes

    `--remove-option NAME=VALUE` is a [job](../command-line.md#jobs), and is repeatable. It takes an
    `option()` or a `cmake_dependent_option()`, also through a wrapper, with any of CMake's
    spellings of true and false. It takes a cached string with a plain word too.

    - The declaration goes with its comment, its `mark_as_advanced()`, and the aliases of a rename.
    - Conditions fold, also those of `cmake_dependent_option()` and `$<BOOL:...>`. A dead branch
      goes, and a sure one moves out a level. Any other `${NAME}` becomes the value, and a
      `message(STATUS)` that only shows the option goes.
    - What only the dead code used goes too, by the tests of [unused-code](unused-code.md). What
      was unused before stays. Files and cache entries that nothing names any more are listed.
    - `-DNAME=VALUE` leaves presets, `cmake` commands, and a script's variables and `[...]` lists. A
      flag with another value is listed, as are other mentions.

    All options of a run make one change. `--verify` compares it with the old tree at their values.

    ## Code that still reads it

    `set(NAME VALUE)` takes the declaration's place if something still reads the name: a template,
    a computed name, an installed module, CMake itself, or code that is suppressed, vendored or not
    on disk. Where a normal variable would not reach all of those, it is a `CACHE INTERNAL` entry.
    A parent project's entry of that name keeps its value, unless the name starts with the
    project's, or the project's own code uses the entry itself.

    - If the project changes the option itself, as when a package is missing, the tests that can
      follow that change stay. So do those after an `include()` of a file that is not on disk.
    - If the option exists only under a condition, such as `if(APPLE)`, it gets its value only
      there. A test that runs elsewhere too stays, unless the value is false. So does one in a
      module that a script or another project shares.
    - A dependent option still has its other value where its own condition fails.

    ## What it leaves

    The option stays, with a finding and exit status 1, if:

    - its declaration is suppressed or skipped, or its name is computed;
    - the project may give it another value before it is declared;
    - it is to be true, and code that cannot be folded reads it before it is declared;
    - its wrapper may change it, or may leave it undeclared although it is to be true;
    - the project asks for its cache entry's `TYPE` or `HELPSTRING`;
    - `variable_watch()` runs a command for it;
    - it is a dependent option, and some code sees the cache entry behind it, as after `unset()`.

    A wrapper's call goes if the wrapper only declares the option and prints. If it does more, the
    call stays below a `CACHE INTERNAL` entry with the value, all else is removed, and the exit
    status is 1. Once you have kept what you need of it, put a plain `option()` there and run again.
    """

    name = "remove-option"
    job = "remove_option"
    order = 960

    def check_project(self) -> None:
        from codemods.rules.remove_option.reporting import report_removal

        report_removal(self)

    @classmethod
    def describe(cls, fixes: Sequence[Finding]) -> Description:
        options = [option for fix in fixes for option in fix.fix.removed_options]
        subject = f"Remove the option {options[0].name}"
        if options[1:]:
            subject = f"Remove {len(options)} options"
        flags = " ".join(f"-D{option.name}={option.value}" for option in options)
        return Description(subject, [f"The project now always builds as it did with `{flags}`."])
