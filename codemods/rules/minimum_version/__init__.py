from collections.abc import Sequence

from codemods.rules.base import Description, Finding, Rule


class MinimumVersion(Rule):
    """Raises the minimum version to `--target-version`, and keeps what its policies would alter.

    ## Why

    CMake 4 refuses a version below 3.5, and warns of one below 3.10. The version also selects
    CMake's policies, so changing only the number can change the build without a word.
    [Upgrading](../upgrading.md) shows the way from a dry run to a verified branch.

    ## Example

    ```cmake
    set(demo_VERSION 2.7-beta)
    project(demo C)
    cmake_minimum_required(VERSION 2.8.12)
    if(POLICY CMP0054)
      cmake_policy(SET CMP0054 NEW)
    endif()
    ```

    becomes, with `--target-version 3.10`,

    ```cmake
    cmake_minimum_required(VERSION 3.10)
    project(demo C)
    set(demo_VERSION 2.7-beta)
    ```

    ## What it writes

    A project is one change, with its subdirectories and all that keeps its build. A script, a
    template and a project that nothing adds are each a change of their own.

    | Found | Change |
    | --- | --- |
    | `cmake_minimum_required`, `cmake_policy(VERSION)` | Each end of the version is raised, and never lowered. |
    | the call below `project()`, or none in the top project | It is put above `project()`. |
    | a version in a variable with no other use | The variable is raised. |
    | a version in a string, or in a template that does not parse | An unsafe fix, since its code is not checked. |
    | `SET ... NEW` that the version implies | It goes, with a guard that it leaves empty. Installed modules keep theirs. |
    | `SET ... OLD` up to CMP0065, which CMake 4 refuses | It goes if nothing may rely on it, or all that does is kept. |
    | vendored code with a version below 3.5 | `set(CMAKE_POLICY_VERSION_MINIMUM 3.5)` before it is added, and a finding. Its own OLD settings are reported. |

    ## What it keeps

    | Policy | Where | Edit |
    | --- | --- | --- |
    | CMP0025 | a compiler's id `STREQUAL "Clang"` | matches `AppleClang` too |
    | CMP0026 | `LOCATION` that only goes to commands and tests, of a target with no `VERSION` | `$<TARGET_FILE:...>` |
    | CMP0038 | a library that links to itself | takes it out of the list |
    | CMP0042 | the project asks for OLD | `set(CMAKE_MACOSX_RPATH OFF)` |
    | CMP0043 | `COMPILE_DEFINITIONS_<CONFIG>` | `$<$<CONFIG:...>:...>` |
    | CMP0045, CMP0046 | a target that may be missing | `if(TARGET)`; a dependency on a file, which did nothing, goes |
    | CMP0048 | version variables that `project()` empties | moves their `set()` below it, or restores them |
    | CMP0053 | `@NAME@` of a variable that is set; `$ENV{ProgramFiles(x86)}` | `${NAME}`; escapes the parentheses |
    | CMP0054 | a quoted operand that names a variable | drops the quotes |
    | CMP0063 | a visibility preset on what is no shared library | clears the property |
    | CMP0065 | a program that links `dl`, or calls `dlopen` or `backtrace_symbols`, also through the project's libraries; every program, if there are plug-ins and none is seen to load them | adds `-rdynamic` to `LINK_FLAGS` |
    | CMP0072 | `find_package(OpenGL)` | prefers `LEGACY` |
    | CMP0095 | `${ORIGIN}` in an `INSTALL_RPATH` | one layer of escapes less |
    | CMP0115 | a source without its extension | adds it |
    | CMP0126 | `set(CACHE FORCE)` over a normal variable | `unset()` |
    | CMP0135 | a `URL` download | `DOWNLOAD_EXTRACT_TIMESTAMP TRUE`, from 3.24 on |
    | CMP0155 | C++20 without modules | `set(CMAKE_CXX_SCAN_FOR_MODULES OFF)` |
    | CMP0186 | a `^` that matched again and again | `^0+` for `^0`; else OLD under `if(POLICY)` |
    | CMP0219 | backslashes in a macro's arguments | OLD under `if(POLICY)` |

    ## When it holds back

    The version stops short of a policy whose effect cannot be prevented: `3.10...4.4` becomes
    `3.10...3.29` for CMP0167. If that is below 3.5, nothing changes. The finding names the policy
    and the lines. To accept the new behaviour, write `cmake_policy(SET CMPnnnn NEW)` and run again.
    A suppression silences a line, but does not release the version.

    | The build | Policies |
    | --- | --- |
    | would break | a removed module or command that is still used; CMP0004, 0021, 0023, 0024, 0037, 0039, 0050, 0062, 0064, 0080, 0140, 0165, 0171; CMP0026 and 0115 where there is no edit |
    | may change; `--unsafe-fixes` goes on, and still reports | CMP0005, 0007, 0012, 0015, 0018, 0022, 0040, 0044, 0056, 0059, 0067, 0069, 0070, 0076 to 0078, 0087, 0088, 0091 to 0093, 0096 to 0098, 0101, 0104, 0110, 0117, 0119, 0127, 0128, 0141, 0185; the others above where there is no edit, or it would fall in code that is left alone |

    CMP0145, 0148, 0153, 0169 and 0175 are switched on only together with the other rules' changes
    to every use. Rejecting one of those in a review shortens the range.

    ## What it only reports

    - CMP0068, 0074, 0075, 0144 and 0194, where the build most likely stays.
    - What CMake still warns of: the triggers of policies beyond the version, deprecated OLD
      settings, and commands such as `subdirs`.
    - The effects that come with any upgrade, such as those of CMP0022, 0060 and 0065. They are
      named once, in the summary and in the commit message.

    The other policies have no check, and neither has code that is fetched or comes from a package.
    `--verify` shows what they change.
    """  # noqa: E501

    name = "minimum-version"
    is_upgrade = True
    # Its commit comes last, since it may switch on policies that forbid what the others rewrite.
    order = 900

    def check_project(self) -> None:
        from codemods.rules.minimum_version import elsewhere
        from codemods.rules.minimum_version.reporting import Reporter
        from codemods.rules.minimum_version.superseded import report_superseded
        from codemods.rules.minimum_version.upgrade import Upgrade

        self.project = self.model.project
        elsewhere.report_in_text(self)
        elsewhere.report_set_aside(self)
        elsewhere.report_in_strings(self)
        elsewhere.report_vendored(self)
        elsewhere.report_vendored_old(self)
        report_superseded(self)
        upgrade = Upgrade(self)
        self.findings += Reporter(upgrade, self).findings()
        if effects := _listed(self.findings, "effects"):
            self.notes.append(f"Expected effects of the new version: {effects}.")

    @classmethod
    def describe(cls, fixes: Sequence[Finding]) -> Description:
        raises = [fix for fix in fixes if "version" in fix.details]
        if not raises:
            return Description("Let CMake 4 configure the project")
        top = min(raises, key=lambda fix: (fix.path.name != "CMakeLists.txt", len(fix.path.parts)))
        paragraphs = [
            "CMake 4 refuses a version below 3.5, and warns of one below 3.10. The version also "
            "selects CMake's policies, so the code was checked for what the new ones change."
        ]
        if kept := _listed(fixes, "kept"):
            paragraphs.append(f"The other edits keep {kept}.")
        if pinned := _listed(fixes, "old"):
            paragraphs.append(f"The project may rely on the old behaviour, so OLD stays: {pinned}.")
        if effects := _listed(fixes, "effects"):
            paragraphs.append(f"Expected effects: {effects}.")
        return Description(f"Require CMake {top.details['version']}", paragraphs)


def _listed(findings: Sequence[Finding], key: str) -> str:
    """The items that the findings have under a key, each once, in the order of their policies."""
    items = {item for f in findings if key in f.details for item in f.details[key].split("; ")}
    return "; ".join(sorted(items, key=lambda item: item.rpartition("(")[2]))
