import re
from collections.abc import Sequence

from codemods.project.listfile import Listfile
from codemods.rules.base import Description, Rule
from codemods.rules.findings import Finding

_DEFAULT_PREFIX = "LLVM_"
_OPTION = re.compile(r"option[ \t]*\(")


class RenameOptions(Rule):
    """Renames options across a whole project, and keeps every old name working.

    ```sh
    cmake-codemod apply --rule rename-options --prefix DEMO_ --dry-run     # all the options
    cmake-codemod apply --rule rename-options --rename FAST=DEMO_FAST      # one
    ```

    The new name goes into listfiles, templates, presets, scripts and documents. Whoever still
    passes the old name gets the same build, and a warning. Without `--rule`, the default rules
    run too.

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
    unset(WITH_ZSTD)
    ```

    The included file has the [aliases](#aliases), which keep `-DWITH_ZSTD=OFF` working. The
    `set()` is there because `config.h.in` has `#cmakedefine WITH_ZSTD`, whose macro has to keep
    its name.

    ## What is renamed

    A rename changes a project's interface, so it happens only when you ask, or in `project(LLVM)`.

    | Option | Renames |
    | --- | --- |
    | `--prefix P` | every `option()` and `cmake_dependent_option()`, also through wrappers |
    | `--rule rename-options` | the same, with the prefix `LLVM_` |
    | `--rename OLD=NEW` | one cache variable, or a switch that the project only reads |
    | `--rename 'OLD_*=NEW_*'` | every cache variable that starts so, unless it is `INTERNAL` |
    | `--rename-map FILE` | those in a TOML map, of which a project may have any or none |

    A prefix leaves these names, all of which `--rename` takes unless CMake documents them:

    - those that start with the prefix, or with their project's name;
    - CMake's own, such as `BUILD_TESTING` and `CMAKE_*`;
    - those of a package that the project finds, a package manager, or a project below `contrib/`;
    - cached strings and paths.

    `--rename BUILD_TESTING=NEW` and `--rename BUILD_SHARED_LIBS=NEW` give the project an option of
    its own. It follows CMake's until it is set itself, and from then on decides for this project
    and what it adds. CMake's option goes on working without a warning, so scripts and documents
    keep it.

    ## Aliases

    An alias keeps an old name working. `--aliases` says how:

    | `--aliases` | An old name |
    | --- | --- |
    | `warn` | works, with a warning (the default) |
    | `error` | stops CMake, unless the new name is set too |
    | `none` | does nothing |

    | The user or a parent project | The new name |
    | --- | --- |
    | gives the old name a value | gets it, with a warning; from a normal variable, as one |
    | passes `-UOLD` | goes back to its default, unless it was set itself |
    | sets the new name | keeps that value, until `-DOLD` gives another to the top-level project |
    | passes both names at once, also through a preset | wins, with a warning |
    | declares an option of the old name after adding the project | is not affected |

    The value of the old cache entry is never changed, so an older revision still finds it.

    `cmake/RenamedOptions.cmake` holds one function, and a line for each old name, below the
    licence header that its neighbours share. Later renames add to it, and replace the function
    that an earlier version wrote. The table goes into the listfile itself if that is an installed
    module, or if the new file would be ignored by git or lie outside the working directory. A
    folder that may be configured by itself includes it too.

    Run again with another `--aliases` to change or remove those that are there. They stay while
    `demo_set_old_names()` is called. With `none` from the start, fetched code gets `set()` lines,
    which its own `option()` obeys only under CMP0077.

    ## What follows

    These take the new name:

    - References, conditions, and commands that take a variable's name. A C macro, a target, a
      parameter or an environment variable of the same name stays.
    - `@OLD@` and `${OLD}` in the project's templates, unless one is also installed, copied, or
      filled in by another build system.
    - Messages, feature summaries, help strings and comments. A name without an underscore may be
      an ordinary word, so it changes only where it is written as code, or labels its own value. A
      feature keeps its name if the summary goes into a file. Aligned arguments stay aligned.
    - Presets, `-C` scripts and `CMakeSettings.json`.

    Two cases need more than a new name:

    - **A wrapper also uses the name as text.** It goes on getting the old name. It declares
      `option(P_${name})` and sets `${name}` from it, which renames all its options at once. If they
      do not all get one prefix, or unseen code may call it, it looks each new name up in a table.
    - **The project also sets the option as a normal variable.** If more than the name's prefix
      changes, the two are split: the cache entry takes the new name, and the variable keeps the
      old one. Both take the new name if the order of uses is uncertain, or fetched code runs too.

    ## Code that keeps the old name

    Code that cannot take the new name is given the value under the old one:

    - `#cmakedefine`, computed names, installed modules, modules that a script shares, and vendored
      or suppressed code get the old name from a `set()` before them, and an `unset()` follows.
    - So does a package, if the option is named after it, stands right above `find_package`, or is
      never read by the project.
    - A fetched project, a file that is downloaded or missing, and the commands that these may
      define get all old names. They stand between `demo_set_old_names()` and
      `demo_unset_old_names()`, which the alias file defines.

    Readers in a row share these lines, as do readers in many files. Libraries that are known to
    prefix all their variables, such as GoogleTest, fmt and those that CMake has a module for, get
    only a name that starts with theirs.

    ## Scripts and documents

    What surely means this option is renamed. What may mean it is listed for you.

    | Place | What happens |
    | --- | --- |
    | `-DOLD=` for cmake, also in a variable or array | renamed, if it is for this project |
    | the same for another project, or for a fixed release of this one | listed |
    | a code span, table or text in a document | renamed; listed if it may mean a word or a macro |
    | CI files above the given folder, `CMakeUserPresets.json`, flags in templates | listed |
    | `-DOLD=ON` in a source file | listed |
    | compiler flags, variables of scripts and other builds | not listed |
    | changelogs, a section of history, and older documents such as `docs/v1.4/` | not listed |

    A column after a name keeps its place where there is room.

    ## Following a library

    `--save-map FILE` adds a run's renames to a [map](../settings.md#rename-maps). With the map in
    CI, `check` fails when a merged branch brings an old name back, and `apply` mends it. Code that
    catches the old name on purpose, to warn or to forward it, stays.

    With the map, a repository that only uses the library gets the new names in `set()`,
    `CMAKE_ARGS`, presets and scripts, and no aliases. If the map has a `project`, a name changes
    only where that project is the one fetched, added or configured; a doubt is listed.

    That project's packaging follows too, with or without a listfile: Debian, RPM, Conan, vcpkg,
    Spack, Nix, Yocto, Gentoo, Homebrew. A recipe is the project's if it declares that name, or
    declares none and has it in its path. In it, `-DOLD=` and `"OLD"` as an argument change.
    Spack's `define_from_variant("OLD")` gets the variant that it took from the old name.

    ## When it holds back

    An option is renamed everywhere or nowhere. It is left, with a finding, when:

    - the new name is taken: by a variable or a parameter, by CMake, or by `find_package(LLVM)`;
    - its declared name is computed;
    - its wrapper uses the name as text, and forces the entry or declares it through another;
    - a file that mentions it cannot be parsed, or is outside the given paths;
    - another project in the same git repository adds this one, and reads the old name;
    - code that cannot be edited sets, declares or reads it in a way that a copy cannot serve.

    These are only doubts, so `--unsafe-fixes` renames the option all the same:

    - the new name is the option's own copy, as in `if(FAST) set(P_FAST 1) endif()`;
    - a command that is not known, or a name that is only partly known, may set it;
    - the project never reads it but adds code that is not on disk;
    - it is named after a package manager, or a library that the project fetches;
    - code picks variables by a pattern that tells the two names apart, or hands on the whole cache;
    - the project reads its help text, to learn whether it was given with `-D`;
    - it is CMake's option, and the project reads it before its declaration or forces it later.

    `option(X ON "text")`, which defaults to OFF, is reported and keeps its behaviour.

    ## Limits

    - A pattern matches only what the project declares. For its users and packaging, and for
      `verify`, save the map.
    - To CMake a preset's entry is a `-D`, so `-DOLD` does not override a preset that sets the new
      name. CMake warns of that, and a finding names the presets.
    - A parent that declares its own option of the old name before it adds the project still
      decides for both, with a warning, until it sets the new name.
    - A parent's normal variable is forwarded only inside the project's folders. A parent that also
      calls the project's functions has to set the new name, as the warning tells it to.
    - An alias lets others set an old name, but not read it. A parent in another repository has to
      read the new name; the map changes that for it.
    - A package that happens to read the name of an option that is not meant for it no longer
      sees the option, and code from elsewhere can no longer set one. `--verify` shows both.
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
        has_aliases_to_change = False
        if settings.aliases:
            from codemods.rules.rename_options import alias_modes, aliases

            self.findings += alias_modes.alias_findings(self.model, settings.aliases)
            has_aliases_to_change = bool(aliases.own_tables(self.model))
        if not (is_named or has_aliases_to_change):
            with_options = [file for file in self.project.files if _OPTION.search(file.lowered)]
            if self.name in settings.rule:
                prefix = _DEFAULT_PREFIX
            elif self._in_llvm(with_options):
                prefix, only_in = _DEFAULT_PREFIX, "LLVM"
            elif with_options and not (settings.target_version or settings.symbol_map):
                self.notes.append("No option was renamed; --prefix or --rename OLD=NEW does that.")
        if is_named or prefix:
            self._rename(prefix, only_in)

    def _in_llvm(self, files: list[Listfile]) -> bool:
        return any("LLVM" in root.names for file in files for root in self.project.roots(file))

    def _rename(self, prefix: str | None, only_in: str | None) -> None:
        from codemods.rules.rename_options import left_out
        from codemods.rules.rename_options.choosing import Chooser, refuse_invalid

        refuse_invalid(self.settings)
        # LLVM's options mostly have their prefix, and then no code outside the tree is needed.
        chooser = Chooser(self.model, self.settings, prefix, only_in) if only_in else None
        if not chooser or chooser.requests():
            chooser = Chooser(self.model.whole, self.settings, prefix, only_in)
        self.findings += left_out.findings_on(chooser)
        requests = chooser.requests()
        self.notes += left_out.notes_on(chooser)
        if requests:
            from codemods.rules.rename_options.renaming import Renamer

            renamer = Renamer(chooser.model, self.settings)
            renamer.run(requests)
            self.findings += renamer.findings
            self.notes += renamer.notes
