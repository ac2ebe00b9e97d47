import re
from collections.abc import Sequence

from codemods.project.listfile import Listfile
from codemods.rules.base import Description, Finding, Rule

_DEFAULT_PREFIX = "LLVM_"
_OPTION = re.compile(r"option[ \t]*\(")


class RenameOptions(Rule):
    """Renames options across a whole project, and keeps every old name working.

    ## Why

    An option such as `BUILD_TESTS` clashes with every other project that has one. Renamed by
    hand, a use is missed and a feature silently turns off, or the alias fails in a build
    directory that already exists.

    ## Example

    With `--prefix DEMO_`,

    ```cmake
    option(WITH_ZSTD "Use zstd" ON)
    if(WITH_ZSTD)
      find_package(zstd)
    endif()
    configure_file(config.h.in config.h)
    ```

    becomes

    ```cmake
    include("${CMAKE_CURRENT_LIST_DIR}/cmake/RenamedOptions.cmake")
    option(DEMO_WITH_ZSTD "Use zstd" ON)
    if(DEMO_WITH_ZSTD)
      find_package(zstd)
    endif()
    # config.h.in reads options by their old names.
    set(WITH_ZSTD "${DEMO_WITH_ZSTD}")
    configure_file(config.h.in config.h)
    ```

    ## What is renamed

    A rename changes a project's interface, so it happens only when you ask, or in `project(LLVM)`.

    | Option | Renames |
    | --- | --- |
    | `--prefix P` | every `option()` and `cmake_dependent_option()`, also through wrappers |
    | `--rule rename-options` | the same, with the prefix `LLVM_` |
    | `--rename OLD=NEW` | one cache variable, which must exist |
    | `--rename 'OLD_*=NEW_*'` | every cache variable that starts so, unless it is `INTERNAL` |
    | `--rename-map FILE` | those in a TOML map, of which a project may have any or none |

    A prefix leaves the names that CMake owns (`BUILD_TESTING`, `CMAKE_*`), those of a package
    that the project finds, and those that start with the prefix or with their project's name.
    It also leaves cached strings and paths, and names them in the summary. `--rename` takes any of
    these, except a name that CMake documents. `--save-map FILE` writes a run's renames as a map;
    give that file as `--rename-map` too, to add to it.

    With the map in CI, `check` fails when a merged branch brings an old name back, and `apply`
    mends it. Code that catches the old name on purpose, to warn or to forward it, stays.

    ## What follows

    - References, conditions, and commands that take a variable's name. A C macro, a target, a
      parameter or an environment variable of the same name stays.
    - Templates, computed names, installed modules, and vendored or suppressed code go on reading
      the old name. It is set for them as a normal variable, so generated headers do not change.
    - So does code that the project adds but that is not on disk: an unfetched submodule, a folder
      outside a sparse checkout, fetched content. A finding names each such place.
    - An option that is also set as a normal variable is split: the cache entry takes the new
      name, and the variable keeps the old one. Where the order of reads and writes is not
      certain, both take the new name.
    - A wrapper that also uses the name as text goes on getting the old name. It declares
      `option(P_${name})` and sets `${name}` from it, which renames all its options at once. If they
      do not all get one prefix, it looks each new name up in a table above the calls.
    - Messages, help strings and comments. A name without an underscore may be an ordinary word, so
      it changes only where it is written as code. Aligned arguments stay aligned.
    - Presets, `-C` scripts and `CMakeSettings.json`.

    ## Scripts and documents

    | Place | What happens |
    | --- | --- |
    | `-DOLD=` for cmake, also in a variable or array | renamed, if it is for this project |
    | the same after entering or fetching another project | listed |
    | a code span, table or text in a document | renamed; listed if it may mean a word or a macro |
    | CI files above the given folder, `CMakeUserPresets.json`, flags in templates | listed |
    | sources, compiler flags, variables of scripts and other builds, changelogs | not listed |

    A column after a name keeps its place where there is room. The list is grouped by option.

    ## Following a library

    With a map, a repository that only uses the library gets the new names in `set()`,
    `CMAKE_ARGS`, presets and scripts, and no aliases. If the map has a `project`, a name changes
    only where that project is the one fetched, added or configured; a doubt is listed.

    That project's packaging follows too, with or without a listfile: Debian, RPM, Conan, vcpkg,
    Spack, Nix, Yocto, Gentoo, Homebrew. A recipe is the project's if it declares that name, or
    declares none and has it in its path. In it, `-DOLD=` and `"OLD"` as an argument change.

    ## Aliases

    `cmake/RenamedOptions.cmake` holds one short function, and a line for each old name. Later
    renames add to it, and replace the longer function that version 0.1.0 wrote. The table goes into
    the listfile itself if that is an installed module, or if the new file would be ignored by git
    or lie outside the working directory. A folder that may be configured by itself includes it too.

    Whenever an old name gets a new value, that is forwarded to the new name with a warning. This
    ends once the new name is set on the command line, or before the project is first configured. A
    parent project's normal variable is forwarded as a normal variable. The old cache entry is never
    made, changed or removed.

    | `--aliases` | An old name |
    | --- | --- |
    | `warn` | works, with a warning (the default) |
    | `error` | stops CMake, unless the new name is set too |
    | `none` | does nothing |

    Run again with another value to change or remove the aliases that are there.

    ## When it holds back

    An option is renamed everywhere or nowhere. It is left, with a finding, when:

    - the new name is taken, by the project, by CMake or by `find_package(LLVM)`;
    - its declared name is computed;
    - its wrapper uses the name as text, and forces the entry or declares it through another;
    - a file that mentions it cannot be parsed, or is outside the given paths;
    - code that cannot be edited sets or declares it in a way that a copy cannot serve.

    These are only doubts, so `--unsafe-fixes` renames the option all the same:

    - the new name is the option's own copy, as in `if(FAST) set(P_FAST 1) endif()`;
    - a command that is not known, or a name that is only partly known, may set it;
    - the project never reads it but adds code that is not on disk, or picks variables by a pattern.

    `option(X ON "text")`, which defaults to OFF, is reported and keeps its behaviour.

    ## Limits

    - Code that is not on disk gets the old name as a normal variable, which its own `option()`
      obeys only under CMP0077. A package gets it only if the project never reads the option.
    - A pattern matches only what the project declares. For its users and packaging, and for
      `verify`, save the map.
    - A parent that reads the old name without declaring it finds nothing.
    - A parent's own option of the old name is forwarded unless it sets the new one. If it
      declares its own after `add_subdirectory`, that happens from the second configure on.
    - A rewritten preset or `-C` script sets the new name, so `-DOLD` no longer overrides it.
    - A computed name of which no part is known is taken to be no option.
    - An old name is forwarded when its value changes. If the project overwrites the option with
      `FORCE`, passing the same old value again does not bring it back. If it removes the option
      with `unset(NEW CACHE)`, an old cache entry is forwarded again at the next configure.
    """

    name = "rename-options"
    order = 30

    @classmethod
    def describe(cls, fixes: Sequence[Finding]) -> Description:
        from codemods.rules.rename_options.describing import describe

        return describe(fixes)

    def check_project(self) -> None:
        settings = self.settings
        is_named = settings.prefix is not None or settings.rename or settings.rename_map
        prefix, only_in = settings.prefix, None
        if not is_named and not self._only_changes_aliases():
            with_options = [file for file in self.project.files if _OPTION.search(file.lowered)]
            if self.name in settings.rule:
                prefix = _DEFAULT_PREFIX
            elif self._in_llvm(with_options):
                prefix, only_in = _DEFAULT_PREFIX, "LLVM"
            elif with_options and not settings.target_version:
                self.notes.append("No option was renamed; --prefix or --rename OLD=NEW does that.")
        if settings.aliases:
            from codemods.rules.rename_options.alias_modes import alias_findings

            self.findings += alias_findings(self.model, settings.aliases)
        if is_named or prefix:
            self._rename(prefix, only_in)

    def _only_changes_aliases(self) -> bool:
        if not self.settings.aliases:
            return False
        from codemods.rules.rename_options.aliases import own_tables

        return bool(own_tables(self.model))

    def _in_llvm(self, files: list[Listfile]) -> bool:
        return any("LLVM" in root.names for file in files for root in self.project.roots(file))

    def _rename(self, prefix: str | None, only_in: str | None) -> None:
        from codemods.rules.rename_options.choosing import Chooser, refuse_invalid
        from codemods.rules.rename_options.renaming import Renamer

        refuse_invalid(self.settings)
        # LLVM's options mostly have their prefix, and then no code outside the tree is needed.
        has_work = not only_in or Chooser(self.model, self.settings, prefix, only_in).requests()
        model = self.model.whole if has_work else self.model
        renamer = Renamer(model, self.settings, Chooser(model, self.settings, prefix, only_in))
        renamer.run()
        self.findings += renamer.findings
        self.notes += renamer.notes
