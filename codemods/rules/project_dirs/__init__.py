from codemods.rules.base import Rule


class ProjectDirs(Rule):
    """Makes a project work inside another one, by naming its own folders in place of the top's.

    ```sh
    cmake-codemod apply --rule project-dirs --verify
    ```

    ## Why

    Under `add_subdirectory()` or FetchContent, `CMAKE_SOURCE_DIR`, `CMAKE_BINARY_DIR` and
    `CMAKE_PROJECT_NAME` belong to the parent. A project that uses them looks for its files in the
    wrong place. Its own variables have the same values when it is built by itself.

    ## What it writes

    It changes listfiles, and the templates that they fill in. For a project `kite`:

    | Where the code runs | `CMAKE_SOURCE_DIR` becomes | `CMAKE_PROJECT_NAME` becomes |
    | --- | --- | --- |
    | after `project()` | `PROJECT_SOURCE_DIR` | `PROJECT_NAME` |
    | below a nested `project()`, or in a function | `kite_SOURCE_DIR` | the word `kite` |
    | before `project()` | `CMAKE_CURRENT_SOURCE_DIR` | it stays |

    `CMAKE_BINARY_DIR` goes as `CMAKE_SOURCE_DIR` does.

    ## What means the top on purpose

    These stay, without a finding:

    - A comparison, such as a test for being the top project or a guard against in-source builds.
    - The branches that a test for being the top decides, and code that runs only below a parent.
    - What only the top of a build has, such as `CMakeCache.txt`, `compile_commands.json`,
      `CMakeFiles` and `install_manifest.txt`, and the folder given to `cmake --build`.
    - A cache entry that the parent shares, such as `CMAKE_RUNTIME_OUTPUT_DIRECTORY`.
    - Scripts, toolchain files, and a module or nested project that nothing runs.

    ## When it holds back

    - The code is installed, or also runs in a script or as a toolchain file.
    - No variable is sure to have the same value, or the project sets one of the three itself.

    These are left too, but `--unsafe-fixes` changes them:

    - The code belongs to a nested project that may be built by itself. That is one with a minimum
      version of its own, which is not seen to need the top's files, commands or targets.
    - The project calls `project()` only when it is the top, and a project beside it adds it.
    - It includes a file that the project does not have, which may be the parent's.
    - A computed `include()` may run the code before `project()`.
    - The use must agree with one that is left, since a file that one command writes must stay where
      the next one reads it. A use of the whole build folder may mean any file in it, and all uses
      of the project's name go together. Change the one that is left by hand, or
      [suppress](../settings.md#suppression) it, and run again.
    """

    name = "project-dirs"
    subject = "Use the project's own folders and name, not the top project's"
    is_default = False
    order = 300

    def check_project(self) -> None:
        from codemods.rules.project_dirs.replacing import findings

        self.findings += findings(self)
