from codemods.rules.base import Rule
from codemods.rules.findings import Finding


class FilterLLVMDefinitions(Rule):
    """Keeps `LLVM_DEFINITIONS` from defining a macro that is already defined.

    ## Why

    A project that uses LLVM passes `LLVM_DEFINITIONS` to `add_definitions`. In an embedded build,
    LLVM's `HandleLLVMOptions` has filled it with the parent project's definitions, as one string.
    They are then defined a second time, without their quotes, and the compiler reports a
    redefinition. If the first entry has a value, that value also swallows the rest of the string.

    ## Example

    ```cmake
    add_definitions(${LLVM_DEFINITIONS})
    ```

    becomes

    ```cmake
    # LLVM_DEFINITIONS is one string, and can repeat macros that are already
    # defined, such as a parent project's. Make a list of the new ones.
    get_directory_property(known_defs COMPILE_DEFINITIONS)
    # ... 14 more lines of code, which set llvm_defs ...
    add_definitions(${llvm_defs})
    ```

    ## What it writes

    The rule runs by default, and does nothing in a project without that variable.
    It covers `add_definitions`, `add_compile_definitions`, `add_compile_options`,
    `target_compile_definitions` and `target_compile_options`, and follows the value through
    variables. At configure time the filter drops each macro that the directory or the target
    already defines, and splits the rest. If a macro has another value, which can be an ABI
    mismatch, it keeps the first and warns.

    | Use | Change |
    | --- | --- |
    | one | The filter stands in place, above the command. |
    | several | They call one function, in the project's top listfile. An installed module, or a file that may run without the top one, gets its own. |
    | through a variable that feeds only these commands | The filter stands once, where the variable gets the value. |
    | after `separate_arguments` | The filter replaces that line, unless something else needs its result. |
    | `PUBLIC`, `INTERFACE`, or a target that is made elsewhere | One line splits the value. Consumers need every definition, and CMake drops exact repeats itself. |
    | through a variable that feeds both kinds | The value is only split, where the variable gets it. |
    | `INTERFACE`, already split | None. |
    | straight from `find_package(LLVM)` and already split, as LLVM's manual shows | None, unless the project includes `HandleLLVMOptions` or defines macros of its own before. |

    It adds no file, leaves `LLVM_DEFINITIONS` as it is, and uses variable names that the project
    does not have. The code needs nothing newer than CMake 2.8. The longer function that version
    0.1 inserted, and its calls, are left alone.

    ## When it holds back

    - The value stands inside a generator expression or other text, or follows `BEFORE`.
    - It goes into a `COMPILE_DEFINITIONS` or `COMPILE_OPTIONS` property, or into compiler flags
      such as `CMAKE_CXX_FLAGS` after `include(HandleLLVMOptions)`.
    - The file is a template for `configure_file`, such as a `*.cmake.in`.
    - The project removes it or one of its macros, with `remove_definitions` or an earlier `-U`, or
      later replaces the `COMPILE_DEFINITIONS` that the filter would look at.
    - The command, or one after it, reads a `CMAKE_MATCH_<n>` that the filter would clear.
    - The project gives one of its macros a value in `add_compile_options`, or has an
      `add_compile_options(-D...)` between a target and the command.
    - `CMAKE_<LANG>_FLAGS` has a `-U` or a value for one of its macros, which a split would put last.
    - The project takes the `-D` off, or visibly puts in what the filter would misread: escaped
      quotes, a flag of two words, `-U` and `-D` for one macro, or an option among definitions.
    - The command also gets other values: from other callers of a function, or a `-U` or an item
      with a space in the same variable.
    - A variable feeds more than three commands, and has other uses too.

    ## Limits

    - A macro counts as defined if it is in `COMPILE_DEFINITIONS` when the filter runs. One that a
      later command, a linked target or the user's flags define too is still defined twice, as is
      any where the value is only split. If the two values differ, the compiler reports that, as it
      does today; but the other one may now come last.
    - The value is split before each ` -`, and a `-D` does not keep its place after a `-U`. LLVM's
      package has neither a value with a space nor a `-U`; where the project adds one, the rule
      holds back.
    - A consumer that is left as LLVM's manual shows it repeats a macro that its parent project
      defines with another value, as it does today.
    - A `*.cmake.in` is found if the listfiles mention LLVM, and it lies beside one that names such
      a file, one folder down, or two down in `cmake`. A suppression comment has no effect in it;
      use `exclude`.
    """  # noqa: E501

    name = "filter-llvm-definitions"
    subject = "Filter LLVM_DEFINITIONS in CMake"
    order = 20

    def check_project(self) -> None:
        texts = [file.text for file in self.project.files]
        if any("LLVM_DEFINITIONS" in text for text in texts):
            self._check_listfiles()
        if any("LLVM" in text for text in texts) and any(".cmake.in" in text for text in texts):
            self._check_templates()

    def _check_listfiles(self) -> None:
        from codemods.rules.filter_llvm_definitions.filter_points import find_points
        from codemods.rules.filter_llvm_definitions.inserted_code import Inserter
        from codemods.rules.filter_llvm_definitions.other_uses import find_other_uses

        points = find_points(self.model, self.name)
        inserter = Inserter(self.model, [point for point in points if not point.obstacle])
        for point in points:
            file, argument = point.site.file, point.site.arguments[point.arguments[0]]
            if point.obstacle:
                self.report(argument, f"left unfiltered: {point.obstacle}", file=file)
                continue
            message = (
                f"{point.sinks[0].site.name}() can define a macro from LLVM_DEFINITIONS a second "
                "time; split the value"
            )
            if point.filters:
                message += ", and leave out what is already defined"
            self.report(argument, message, *inserter.edits(point), file=file, kind="repair")
        for (site, index), reason in find_other_uses(self.model).items():
            self.report(site.arguments[index], f"left unfiltered: {reason}", file=site.file)

    def _check_templates(self) -> None:
        from codemods.rules.filter_llvm_definitions.obstacles import IN_TEMPLATE
        from codemods.rules.filter_llvm_definitions.templates import find_template_uses

        for path, position in find_template_uses(self.model):
            message = f"left unfiltered: {IN_TEMPLATE}"
            self.findings.append(Finding(self.name, path, *position, message))
