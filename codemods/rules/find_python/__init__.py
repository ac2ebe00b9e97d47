from itertools import chain

from codemods.rules.base import Rule

_MESSAGE = "CMP0148 removes FindPythonInterp and FindPythonLibs; use Find{}"


class FindPython(Rule):
    """Replaces the modules `FindPythonInterp` and `FindPythonLibs` with `FindPython3`.

    ## Why

    CMake 3.27 removes the two modules (CMP0148), after which an optional search just finds nothing.
    `FindPython3` gives its results other names, and does not look at `-DPYTHON_EXECUTABLE`.

    ## Example

    ```cmake
    find_package(PythonInterp 3.6 REQUIRED)
    add_test(NAME spec COMMAND ${PYTHON_EXECUTABLE} spec.py)
    ```

    becomes

    ```cmake
    # Keep -DPYTHON_EXECUTABLE working.
    if(PYTHON_EXECUTABLE AND NOT Python3_EXECUTABLE)
      set(Python3_EXECUTABLE "${PYTHON_EXECUTABLE}")
    endif()
    find_package(Python3 3.6 REQUIRED COMPONENTS Interpreter)
    add_test(NAME spec COMMAND ${Python3_EXECUTABLE} spec.py)
    ```

    ## What it writes

    It needs `--target-version 3.12`. All the searches of a project are one change, and two in a row
    become one search. If one names no version, the module is `FindPython`, which takes Python 2 as
    well, and the new names start with `Python_`. `-DPYTHON_LIBRARY` and `-DPYTHON_INCLUDE_DIR` are
    handed on too. The results are renamed in every listfile and template:

    | Old | New |
    | --- | --- |
    | `PYTHONINTERP_FOUND`, `PYTHONLIBS_FOUND` | `Python3_Interpreter_FOUND`, `Python3_Development_FOUND` |
    | `PYTHON_EXECUTABLE` | `Python3_EXECUTABLE` |
    | `PYTHON_VERSION_STRING`, `PYTHONLIBS_VERSION_STRING` | `Python3_VERSION` |
    | `PYTHON_VERSION_MAJOR`, `_MINOR`, `_PATCH` | `Python3_VERSION_MAJOR`, `_MINOR`, `_PATCH` |
    | `PYTHON_LIBRARIES`, `PYTHON_LIBRARY` | `Python3_LIBRARIES` |
    | `PYTHON_INCLUDE_DIRS`, `PYTHON_INCLUDE_DIR`, `PYTHON_INCLUDE_PATH` | `Python3_INCLUDE_DIRS` |
    | `CMAKE_DISABLE_FIND_PACKAGE_PythonInterp`, and the same with `REQUIRE` or `PythonLibs` | `CMAKE_DISABLE_FIND_PACKAGE_Python3` |
    | `Python_ADDITIONAL_VERSIONS` | It goes. If it is read, or chooses among libraries, it is reported. |

    Renaming would be wrong if the project sets one of them, or reads one where only the old cache
    entry reached, as after a search that may not run. So it would be for a read in a script, in
    vendored or fetched code, or through `#cmakedefine` or a computed name. Then the uses stay, and
    `set()` lines after the search give the old names their values.

    ## When it holds back

    - The minimum version cannot be raised to 3.12.
    - A search asks for Python 2, other than where one for Python 3 has just failed.
    - A search is made in a template, by `find_dependency`, or by a macro that does more with its
      arguments than hand them on.
    - The project uses what has no successor: `python_add_module` or the debug library.
    - `PYTHON_LIBRARY` or `PYTHON_INCLUDE_DIR` is read outside the scope of the search.
    - A result is compared with a text such as `PYTHON_EXECUTABLE-NOTFOUND`.
    - A switch for one of the old modules would act on both searches, or stands in a script or a
      preset.

    The fix is unsafe if a variable may ask for Python 2, in a module that is installed, and if the
    project already uses the new module. It is also unsafe if an optional search asks for a version
    such as 3.6, and the project reads the results but never `PYTHONINTERP_FOUND`: the old module
    gave them for a Python that was too old, and the new one does not.

    ## Limits

    - Among several Pythons it may choose another, or the same by another name, such as `python3.11`.
      Below policy version 3.15 it takes the newest. Python 3 comes before Python 2.
    - Users who give `-DCMAKE_DISABLE_FIND_PACKAGE_PythonInterp` must give the new name.
    - `-DPYTHON_EXECUTABLE` must be a full path. Before CMake 3.16, only that one is handed on.
    - A search that fails gives no results, not even the version of a Python that is too old.
    - A version such as 3.12.0 keeps its last zero.
    """  # noqa: E501

    name = "find-python"
    subject = "Find Python with FindPython3"
    is_upgrade = True
    order = 70

    def check_project(self) -> None:
        from codemods.rules.find_python.edits import edits_for
        from codemods.rules.find_python.results import Results
        from codemods.rules.find_python.searches import by_project, doubts, new_package, obstacles
        from codemods.rules.find_python.switches import VERSIONS, Switches

        for searches in by_project(self.model):
            package = new_package(self.model, searches)
            message = _MESSAGE.format(package)
            results = Results(self.model, searches, package)
            switches = Switches(self.model, searches, package)
            held = next(
                chain(obstacles(self.model, searches), results.obstacles(), switches.obstacles()),
                None,
            )
            for site, _ in searches:
                if not held and site.file.is_suppressed(self.name, site.offset):
                    place = self.project.place(site)
                    held = f"the search at {place} is suppressed; convert all or none"
            sites = [s for s, _ in searches if not s.file.is_suppressed(self.name, s.offset)]
            if not sites:
                continue
            site, others = sites[0], ", ".join(map(self.project.place, sites[1:]))
            same = f". The same goes for {others}" if others else ""
            if held:
                self.report(site.command, f"{message}, but {held}{same}", file=site.file)
                continue
            if doubt := next(chain(doubts(self.model, searches, package), results.doubts()), None):
                message += f", if {doubt}"
            if results.reason_to_keep:
                message += f". The old names stay in use, since {results.reason_to_keep}"
            message += same
            for left in switches.left_versions()[:1]:
                advice = f"Find{package} ignores {VERSIONS}; ask for a version in find_package()"
                self.report(left.command, advice, file=left.file)
            edits = [*edits_for(self.model, searches, results), *switches.edits()]
            self.report_since(
                (3, 12), site.command, message, *edits, file=site.file, unsafe=bool(doubt)
            )
