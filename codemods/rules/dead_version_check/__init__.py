from codemods.rules.base import Rule


class DeadVersionCheck(Rule):
    """Folds the tests of CMake's version and policies that the project's minimum decides.

    ## Why

    No CMake below the minimum version gets past `cmake_minimum_required()`. A branch for an older
    one never runs, and a test for a newer one always holds.

    ## Example

    ```cmake
    cmake_minimum_required(VERSION 3.10)
    if(CMAKE_VERSION VERSION_LESS 3.1)
      target_compile_options(demo PRIVATE -std=gnu99)
    else()
      set_property(TARGET demo PROPERTY C_STANDARD 99)
    endif()
    ```

    becomes

    ```cmake
    cmake_minimum_required(VERSION 3.10)
    set_property(TARGET demo PROPERTY C_STANDARD 99)
    ```

    ## What it writes

    It decides comparisons of `CMAKE_VERSION` and its major, minor and patch parts, `POLICY`, and
    `COMMAND cmake_policy`. A dead branch goes, a sure one moves out a level, and a decided test
    leaves a longer condition. With them go a `cmake_policy(SET ... NEW)` that the test guarded and
    that changes nothing, and a comment that is only about the test. A test of the version that only
    chooses between minimums goes once they are raised.

    It runs with `--rule dead-version-check`, and in every upgrade. There it folds by the version
    that the upgrade reaches. Of a range, only the lower end decides anything.

    ## What it leaves

    - Code that an older CMake can reach: a test above `cmake_minimum_required()`, and a script,
      toolchain file or module that the project does not include and that states no minimum.
    - Templates, and the files that are installed for other projects, unless they state a minimum.
    - A test of `CMAKE_VERSION`, or of a part of it, if the project sets that variable anywhere.
    - A condition in which an unquoted `${variable}` may vanish or bring operators.
    """

    name = "dead-version-check"
    subject = "Drop the tests for older CMake versions"
    is_default = False
    joins = "target_version"
    # It needs to know how far the version is raised.
    order = 950

    def check_project(self) -> None:
        files = [f for f in self.project.files if "_VERSION" in f.text or "policy" in f.lowered]
        if files:
            from codemods.rules.dead_version_check.folding import Folder

            folder = Folder(self)
            for file in files:
                self.findings += folder.findings(file)
