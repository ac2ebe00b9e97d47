from codemods.language.policies import parse_version
from codemods.project.listfile import Site, file_of
from codemods.rules.base import Rule

_FIRST_WITH_PACKAGE_FILES = (1, 70)
_FIRST_WITH_UPPER_CASE_ROOTS = (3, 27)
_ONLY_IN_MODULE = """
    Boost_NO_BOOST_CMAKE Boost_NO_SYSTEM_PATHS BOOST_INCLUDEDIR BOOST_LIBRARYDIR BOOSTROOT
    Boost_INCLUDE_DIR Boost_LIBRARY_DIR* Boost_LIB_VERSION Boost_LIB_DIAGNOSTIC_DEFINITIONS
    Boost_*_LIBRARIES Boost_*_LIBRARY_DEBUG Boost_*_LIBRARY_RELEASE
""".split()


class FindBoost(Rule):
    """Finds Boost by its own package files, in place of the module `FindBoost`.

    ## Why

    CMake 3.30 removes the module (CMP0167), and warns of each search that would use it. From 1.70
    on, a compiled Boost has package files, and the module took those first.

    ## Example

    ```cmake
    find_package(Boost 1.74 REQUIRED COMPONENTS filesystem)
    ```

    becomes

    ```cmake
    find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS filesystem HINTS ${BOOST_ROOT} $ENV{BOOST_ROOT})
    ```

    The hints keep `BOOST_ROOT` working. With a minimum of 3.27 or later, CMake searches it anyway.

    ## When it holds back

    - The project uses a variable that only the module knows, such as `Boost_NO_BOOST_CMAKE`,
      `Boost_INCLUDE_DIR` or `Boost_LIBRARY_DIRS`.
    - The search says `MODULE`, or stands in a template.

    The fix is unsafe where a Boost without package files may be in use: if the search allows a
    version below 1.70, names no compiled library, or is not `REQUIRED`. A target of 3.30 or later
    keeps the policy OLD for the searches that are left.

    ## Limits

    - A Boost that was installed with `--no-cmake-config` is no longer found, and CMake stops.
    - `CMAKE_PREFIX_PATH` is searched before the hints.
    """  # noqa: E501

    name = "find-boost"
    subject = "Find Boost by its package files"
    is_upgrade = True
    order = 75

    def check_project(self) -> None:
        from codemods.rules.minimum_version.matching import (
            WITHOUT_MODULE,
            sites_holding,
            spellings_of,
        )

        searches = []
        for site in self.model.calls_under("CMP0167", "find_package"):
            if site.words[:1] == ["Boost"] and WITHOUT_MODULE.isdisjoint(site.words):
                loaded = {file_of(unit).path.name for unit in self.model.callees(site).units}
                if "FindBoost.cmake" not in loaded:
                    searches.append(site)
        obstacle = ""
        for name in spellings_of(self.project, _ONLY_IN_MODULE) if searches else ():
            if use := next(sites_holding(self.project, [name]), None):
                obstacle = f"{self.project.place(use)} uses {name}, which only the module knows"
        for site in searches:
            self._check(site, obstacle)

    def _check(self, site: Site, obstacle: str) -> None:
        file, message = site.file, "CMP0167 removes FindBoost; add CONFIG"
        if "MODULE" in site.words or self.model.roles(file).is_template:
            obstacle = "this search is to be converted by hand"
        if obstacle:
            self.report(site.command, f"{message}, but {obstacle}", file=file)
            return
        versions = self.model.value(site, "".join(site.words[1:2]))
        has_version = any(map(parse_version, versions.words))
        # An argument that is computed may be the version, which has to come first.
        is_second = has_version or (site.words[1:] and "{" in site.words[1])
        last = site.arguments[1 + ("EXACT" in site.words[2:3]) if is_second else 0]
        edits = [file.replace(last, f"{last.text} CONFIG")]
        if self.target.lower < _FIRST_WITH_UPPER_CASE_ROOTS:
            edits.append(file.add_arguments(site.command, "HINTS ${BOOST_ROOT} $ENV{BOOST_ROOT}"))
        is_recent = (parse_version(versions.literal or "") or ()) >= _FIRST_WITH_PACKAGE_FILES
        is_sure = is_recent and "REQUIRED" in site.words and self._names_a_library(site)
        if not is_sure:
            message += ", if every Boost in use is 1.70 or later, and has its package files"
        self.report(site.command, message, *edits, file=file, unsafe=not is_sure)

    def _names_a_library(self, site: Site) -> bool:
        """A copy of the headers alone has no package files."""
        for argument in site.arguments[2:]:
            if argument.value == "OPTIONAL_COMPONENTS":
                break
            value = self.model.value(site, argument)
            if not value.may_be_empty and any(w.islower() for w in value.words - {"headers"}):
                return True
        return False
