from codemods.rules.base import Rule


class UnusedCode(Rule):
    """Removes the variables, checks, functions and macros that nothing reads or calls.

    ## Why

    CMake never warns of unused code, so it stays and misleads its readers, and each unused check
    slows every first configure.

    ## Example

    ```cmake
    set(DEMO_WARNINGS -Wall -Wextra)
    check_include_file(malloc.h HAVE_MALLOC_H)

    # For the demos.
    function(add_demo name)
      add_executable(${name} ${name}.c)
      target_compile_options(${name} PRIVATE ${DEMO_WARNINGS})
    endfunction()

    add_library(kite kite.c)
    ```

    becomes

    ```cmake
    add_library(kite kite.c)
    ```

    ## What it removes

    It runs with `--rule unused-code`. A command goes if all it does is define a name that nothing
    uses: `set()`, `list()`, `string()`, a `get_..._property()`, a `file()` that only reads, a
    `check_...()` that runs no program, a function or a macro. What only that command used goes too,
    and so do its comment, an `if()` or `foreach()` that is left empty, and the `include()` of a
    check that is no longer made. Code for another platform counts as a use. A comment does not.

    A cache entry that users set is never removed. One that nothing reads is reported, and
    `--remove-option` takes it out. A module that is left without code is reported too.

    ## What it leaves

    | Code | Since it may be used by |
    | --- | --- |
    | a name that stands in any other command, even in a string | that command |
    | a name that fits a computed one, such as `${kind}_SOURCES` | that command |
    | a variable of CMake's, or one that is named after a package | CMake, or a `Find` module |
    | a variable that is set before `project()` | a toolchain file |
    | a variable that a template, a script or a document names | those, and their readers |
    | a check whose result a source file names | that file, once a header passes it on |
    | a command that a document names, or in a module with an `.rst:` comment | other projects |
    | `PARENT_SCOPE` outside a function, and `CACHE INTERNAL` | a parent project |
    | an installed module, a `Find` module, a script, a file that nothing runs | whoever runs it |
    | all that is in scope when fetched, missing or generated code runs | that code |
    | a variable that is in scope when an unknown package, or its command, runs | that package |
    | a variable that is in scope when the project lists its `VARIABLES` | that code |

    A function's own variables go in any file but a copy of one of CMake's modules, unless
    something that it runs may read them.
    Code that another rule's change leaves unused goes in the next run.

    A parent project can call any function of a project that it adds. If yours do, name the
    function in a document, or mark it with `# cmake-codemod: ignore[unused-code]`.
    """

    name = "unused-code"
    subject = "Remove unused CMake code"
    is_default = False
    order = 970

    def check_project(self) -> None:
        from codemods.rules.unused_code.reporting import report_unused

        report_unused(self)
