from codemods import Rule


class FilterLLVMDefinitions(Rule):
    """Keeps `LLVM_DEFINITIONS` from defining a macro that is already defined.

    ## Why

    LLVM's `HandleLLVMOptions` fills `LLVM_DEFINITIONS` with the top directory's definitions, as
    one string. In an embedded build those are the parent project's. `add_definitions` then defines
    them a second time, without their quotes, and the compiler reports a redefinition. If the
    first entry has a value, that value also swallows the rest of the string.

    ## Example

    ```cmake
    add_definitions(${LLVM_DEFINITIONS})
    ```

    becomes

    ```cmake
    include(cmake/LLVMDefinitions.cmake)
    demo_llvm_definitions(add_definitions "${LLVM_DEFINITIONS}")
    ```

    ## What it writes

    The rule covers `add_definitions`, `add_compile_definitions`, `add_compile_options`,
    `target_compile_definitions` and `target_compile_options`. It follows the value through
    variables and rewrites only the last command, so the project's own filtering stays.

    The function is named after the project, and written once to `cmake/LLVMDefinitions.cmake`.
    It goes into the listfile itself if that is installed or linked to, or if the new file would be
    ignored by git or lie outside the working directory. At configure time it:

    - splits the value, whether that is a string, a list, empty or unset;
    - drops each macro that the directory or target already defines;
    - warns if the value differs, which can be an ABI mismatch, and keeps the first;
    - leaves a macro that a `-U` names in its place among the flags;
    - passes other flags on, and gives `PUBLIC` and `INTERFACE` consumers every definition.

    It sets no variable outside itself.

    ## When it holds back

    - The project's `cmake_minimum_required` is below 3.5.
    - The value stands inside a generator expression or other text, or follows `BEFORE`.
    - The project removes it, or one of its macros, with `remove_definitions`.
    - The command also gets other values that the split could harm: from other callers of a
      function, or a `-U` or an item with a space in the same variable.
    - An `add_compile_options(-D...)` stands between a target and the command.
    - The file is a template for `configure_file`.

    ## Limits

    A macro counts as defined if it is in `COMPILE_DEFINITIONS` or `COMPILE_OPTIONS` when the
    function runs, outside any generator expression. `CMAKE_<LANG>_FLAGS` and what linked targets
    bring are not looked at.
    """

    name = "filter-llvm-definitions"
    subject = "Filter LLVM_DEFINITIONS in CMake"
    order = 20

    def check_project(self) -> None:
        if any("LLVM_DEFINITIONS" in file.text for file in self.project.files):
            self._check()

    def _check(self) -> None:
        from codemods.rules.filter_llvm_definitions.rewriting import Rewriter
        from codemods.rules.filter_llvm_definitions.sinks import find_sinks

        sinks = [
            sink
            for sink in find_sinks(self.model)
            if not sink.site.file.is_suppressed(self.name, sink.site.offset)
        ]
        rewriter = Rewriter(self.model, [sink for sink in sinks if not sink.obstacle])
        for sink in sinks:
            site = sink.site
            argument = site.arguments[sink.indexes[0]]
            if sink.obstacle:
                self.report(argument, f"left unfiltered: {sink.obstacle}", file=site.file)
            else:
                message = (
                    f"{site.command.name}() can define a macro from LLVM_DEFINITIONS a second "
                    "time; split the value, and leave out what is already defined"
                )
                self.report(argument, message, *rewriter.edits(sink), file=site.file)
