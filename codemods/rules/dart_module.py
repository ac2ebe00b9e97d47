import re

from codemods.project.listfile import Site
from codemods.rules.base import Rule

_OWN_VARIABLES = """
    DART_FOUND Dart_FOUND DART_ROOT HAVE_DART COMPRESSIONCOMMAND GUNZIPCOMMAND JAVACOMMAND
    DART_VERBOSE_BUILD DART_BUILD_ERROR_REPORT_LIMIT DART_BUILD_WARNING_REPORT_LIMIT
    DELIVER_CONTINUOUS_EMAIL
""".split()


class DartModule(Rule):
    """Replaces `include(Dart)` with `include(CTest)`.

    ## Why

    CMake 3.27 removes the modules `Dart` and `FindDart` (CMP0145). `Dart` only included `CTest`,
    and added cache entries for a dashboard client that is no longer distributed.

    ## What it writes

    `include(Dart)` and `include(${CMAKE_ROOT}/Modules/Dart.cmake)` become `include(CTest)`, for any
    `--target-version`. `BUILD_TESTING`, the tests and the dashboard targets stay. The client's
    cache entries, such as `DART_ROOT` and `JAVACOMMAND`, go.

    ## When it holds back

    - The project reads one of those entries, or `DART_FOUND`, and does not set it itself.
    - `find_package(Dart)` has no successor, and is only reported.

    A project's own `Dart.cmake` or `FindDart.cmake` is left alone.
    """

    name = "dart-module"
    subject = "Include CTest in place of the Dart module"
    is_upgrade = True
    order = 90

    def check_project(self) -> None:
        for site in self.model.calls_under("CMP0145", "include", "find_package"):
            module = _module_of(site)
            if module in ("Dart", "FindDart") and not self.model.callees(site).units:
                self._check(site, module)

    def _check(self, site: Site, module: str) -> None:
        message = f"CMP0145 removes the {module} module"
        if module == "FindDart":
            message += "; drop this search and the uses of its results, and include CTest"
            self.report(site.command, message, file=site.file)
        elif read := self._read_of_own_variable():
            message += f", but {read}, which CTest does not set; drop that use, and run again"
            self.report(site.command, message, file=site.file)
        else:
            edit = site.file.replace(site.arguments[0], "CTest")
            self.report(site.command, f"{message}; include CTest", edit, file=site.file)

    def _read_of_own_variable(self) -> str | None:
        self.model.expect(_OWN_VARIABLES)
        for name in _OWN_VARIABLES:
            uses = [use for use in self.model.uses(name) if use.is_certain]
            reads = [use for use in uses if use.site.name != "mark_as_advanced"]
            if reads and not any(use.writes for use in uses):
                return f"{self.project.place(reads[0].site)} reads {name}"
        return None


def _module_of(site: Site) -> str:
    first = site.words[0] if site.words else ""
    if site.name == "include":
        return re.sub(r"^\$\{CMAKE_ROOT\}/Modules/(\w+)\.cmake$", r"\1", first)
    wants_config = {"CONFIG", "NO_MODULE", "NAMES", "PATHS", "HINTS"}.intersection(site.words)
    return "" if wants_config else f"Find{first}"
