import re
from collections.abc import Iterator, Sequence

from codemods.cst import If, last_command
from codemods.language.conditions import Condition, Not, Test, parse_condition
from codemods.language.policies import Version
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.base import Rule

_NO_FOLDER = "do-not-add"
_SINCE = {"": (3, 14), "SOURCE_SUBDIR": (3, 18), "SYSTEM": (3, 25), "EXCLUDE_FROM_ALL": (3, 28)}
_HOW_TO_ADD = {"SOURCE_SUBDIR", "SYSTEM", "EXCLUDE_FROM_ALL"}
_MAY_FIND_A_PACKAGE = {"FIND_PACKAGE_ARGS", "OVERRIDE_FIND_PACKAGE"}
# FetchContent_MakeAvailable() turns these off for what it adds.
_TURNED_OFF = ("CMAKE_VERIFY_INTERFACE_HEADER_SETS", "CMAKE_VERIFY_PRIVATE_HEADER_SETS")


class FetchContentPopulate(Rule):
    """Replaces `FetchContent_Populate(name)` with `FetchContent_MakeAvailable(name)`.

    ## Why

    CMake 3.30 deprecates `FetchContent_Populate` with only a name (CMP0169). Its successor also
    adds the content's `CMakeLists.txt` to the build, so the declaration must say where that was
    not wanted.

    ## Example

    ```cmake
    FetchContent_GetProperties(dep)
    if(NOT dep_POPULATED)
      FetchContent_Populate(dep)
      add_subdirectory(${dep_SOURCE_DIR} ${dep_BINARY_DIR})
    endif()
    ```

    becomes `FetchContent_MakeAvailable(dep)`.

    ## What it writes

    | After the call | Change | `--target-version` |
    | --- | --- | --- |
    | a plain `add_subdirectory` | The two become one call. Settings between them stay before it. | 3.14 |
    | the same with `SYSTEM`; with `EXCLUDE_FROM_ALL` | The keyword moves to the declaration. | 3.25; 3.28 |
    | anything else, or nothing | The declaration gets `SOURCE_SUBDIR do-not-add`, a folder that does not exist, so that nothing is added. The rest stays. | 3.18 |

    The last row also applies if a setting between the two may read the content's folders, or the
    project sets `CMAKE_VERIFY_INTERFACE_HEADER_SETS`, which the new command turns off.
    The `if()` and `FetchContent_GetProperties` go if they guard nothing else. The form with
    download options is not deprecated, and stays.

    ## When it holds back

    - The target is too old, or the minimum cannot be raised to it. The finding names the version.
    - The declaration has `FIND_PACKAGE_ARGS` or `OVERRIDE_FIND_PACKAGE`, which would come to life.
    - The declaration must change, but is not found, also serves a `FetchContent_MakeAvailable`, or
      gets the name in another way than the call does, such as through a wrapper.

    If the declaration cannot be seen in full, the fix is unsafe.

    ## Limits

    The first declaration of a name wins. If a parent project declares the same one, it needs the
    same keyword. So does a declaration whose name cannot be worked out. A dependency provider is
    now asked for the content. A user's `-DCMAKE_VERIFY_INTERFACE_HEADER_SETS` no longer reaches
    content that the new command adds.
    """  # noqa: E501

    name = "fetchcontent-populate"
    subject = "Replace FetchContent_Populate with FetchContent_MakeAvailable"
    is_upgrade = True
    order = 60

    def check_project(self) -> None:
        sites = [
            site
            for site in self.model.calls_under("CMP0169", "fetchcontent_populate")
            if len(site.words) == 1 and self.model.call(site) and not _is_in_stand_in(site)
        ]
        for site in sites:
            self._check(site, [other for other in sites if self._may_share(site, other)])

    def _check(self, site: Site, sharing: Sequence[Site]) -> None:
        """`sharing` are the calls that rely on the same declarations, and so must agree."""
        declarations = self._named_by(site, "fetchcontent_declare")
        declared = {word for each in declarations for word in self._words_of(each)}
        # One whose name is spelled otherwise may declare other content too.
        computed = [each for each in declarations if not _is_spelled_alike(site, each)]
        others = self._named_by(site, "fetchcontent_makeavailable")
        options = {_options_of(_addition_after(each)) for each in sharing}
        keywords = options.pop() if len(options) == 1 else None
        is_too_new = keywords and _needed_for(keywords) > self.target.lower
        checks_headers = any(self.model.reaching(site, name).sites for name in _TURNED_OFF)
        if keywords is None or is_too_new or checks_headers or declared & _HOW_TO_ADD:
            keywords = ("SOURCE_SUBDIR",)
        if found := declared & _MAY_FIND_A_PACKAGE:
            why = f"would obey the declaration's {min(found)}; remove that, and run again"
        elif keywords and not declarations:
            why = f"needs {keywords[0]} in a declaration that is not found; add it by hand"
        elif keywords and computed:
            place = self.project.place(computed[0])
            why = f"needs {keywords[0]} at {place}, which may declare other content; add it by hand"
        elif keywords and others and _NO_FOLDER not in declared:
            place = self.project.place(others[0])
            why = f"needs {keywords[0]} in a declaration that {place} uses too; merge the two"
        else:
            self._rewrite(site, declarations, keywords)
            return
        message = f"CMP0169 deprecates this call, but FetchContent_MakeAvailable() {why}"
        self.report(site.command, message, file=site.file)

    def _named_by(self, site: Site, command: str) -> list[Site]:
        sites = dict.fromkeys([*self.project.calls(command), *site.file.calls(command)])
        count = 1 if command == "fetchcontent_declare" else None
        return [
            other
            for other in sites
            if any(self._may_share(site, other, at) for at in range(len(other.words[:count])))
        ]

    def _may_share(self, site: Site, other: Site, index: int = 0) -> bool:
        """Whether an argument of `other` names the same content, in any call."""
        if _is_spelled_alike(site, other, index):
            return True
        return not self._names(site, 0).isdisjoint(self._names(other, index))

    def _names(self, site: Site, index: int) -> set[str]:
        argument = site.arguments[index]
        runs = self.model.runs(site, argument)
        return {word.lower() for run in runs for word in run.value(site, argument).words}

    def _words_of(self, site: Site) -> set[str]:
        return {word for a in site.arguments[1:] for word in self.model.value(site, a).words}

    def _rewrite(self, site: Site, declarations: Sequence[Site], keywords: Sequence[str]) -> None:
        message = "CMP0169 deprecates this call; use FetchContent_MakeAvailable()"
        addition = None if "SOURCE_SUBDIR" in keywords else _addition_after(site)
        if keywords and not addition:
            message += ", with a SOURCE_SUBDIR that keeps it from adding the content"
        is_unseen = not declarations or any(
            re.search(r"\$\{(ARG[NV]|\w+_UNPARSED_ARGUMENTS)\}", each.command.text)
            for each in declarations
        )
        if is_unseen:
            message += ", if the declaration's options, which cannot all be seen, allow it"
        edits = [edit for each in declarations for edit in _declaring(each, keywords)]
        edits += _replacing(site, addition)
        version = _needed_for(keywords)
        self.report_since(version, site.command, message, *edits, file=site.file, unsafe=is_unseen)


def _needed_for(keywords: Sequence[str]) -> Version:
    return max(_SINCE[keyword] for keyword in ("", *keywords))


def _is_in_stand_in(site: Site) -> bool:
    """A project may define the new command from the old one, for a CMake that lacks it."""
    words = site.definition.words if site.definition else []
    return [word.lower() for word in words[:1]] == ["fetchcontent_makeavailable"]


def _is_spelled_alike(site: Site, other: Site, index: int = 0) -> bool:
    name, other_name = site.words[0], other.words[index]
    if "{" in name:
        return name == other_name and site.unit is other.unit
    return name.lower() == other_name.lower()


def _siblings(site: Site) -> list[Site]:
    return [other for other in site.file.sites if other.parent is site.parent]


def _addition_after(site: Site) -> Site | None:
    """The `add_subdirectory` of the whole content, if nothing before it needs the files."""
    prefix, siblings = f"{site.words[0].lower()}_", _siblings(site)
    # A result of the call, a computed name that may be one, or a setting that would now count.
    depends_on_order = rf"{re.escape(prefix)}(\w+_DIR|POPULATED)|\$\{{\w*\$\{{|FETCHCONTENT_"
    for later in siblings[siblings.index(site) + 1 :]:
        if later.name == "add_subdirectory":
            folders = [f"${{{prefix}{kind}_DIR}}" for kind in ("SOURCE", "BINARY")]
            return later if later.words[:2] == folders else None
        is_setting = later.name in ("set", "unset", "option", "message")
        if not is_setting or re.search(depends_on_order, later.command.text):
            break
    return None


def _options_of(addition: Site | None) -> tuple[str, ...] | None:
    is_plain = addition and {"SYSTEM", "EXCLUDE_FROM_ALL"}.issuperset(addition.words[2:])
    return tuple(addition.words[2:]) if addition and is_plain else None


def _declaring(declaration: Site, keywords: Sequence[str]) -> Iterator[Edit]:
    arguments, words, file = declaration.arguments, declaration.words, declaration.file
    if keywords and "SOURCE_SUBDIR" in words[:-1]:
        yield file.replace(arguments[words.index("SOURCE_SUBDIR") + 1], _NO_FOLDER)
    elif keywords:
        text = " ".join(keywords).replace("SOURCE_SUBDIR", f"SOURCE_SUBDIR {_NO_FOLDER}")
        yield file.add_arguments(declaration.command, text)


def _replacing(site: Site, addition: Site | None) -> Iterator[Edit]:
    file, old = site.file, site.command.name
    name = "FetchContent_MakeAvailable"
    name = name.upper() if old.isupper() else name.lower() if old.islower() else name
    code = f"{name}{site.command.gap}({site.arguments[0].text})"
    gone = [site, addition] if addition else [site]
    if (guard := _idle_guard(site, gone)) is None:
        yield Edit(file.path, gone[-1].offset, gone[-1].command.end, code)
        yield from (file.remove(each.command) for each in gone[:-1])
        return
    query, opener = guard
    start, end = query.offset, last_command(opener.statement).end
    indent = query.command.leading.rpartition("\n")[2]
    comments = re.findall(r"#[^\r\n]*", file.text[start:end])
    lines = [f"{comment}{file.style.newline}{indent}" for comment in comments]
    yield Edit(file.path, start, end, "".join([*lines, code]))


def _idle_guard(site: Site, gone: Sequence[Site]) -> tuple[Site, Site] | None:
    """The `FetchContent_GetProperties` and `if()` that do only what the new command does itself."""
    opener, name = site.parent, site.words[0].lower()
    if not opener or not isinstance(opener.statement, If) or len(opener.statement.clauses) > 1:
        return None
    query = site.file.site_at(opener.offset - 1)
    if not query or query.name != "fetchcontent_getproperties" or _siblings(site) != list(gone):
        return None
    is_usual = [word.lower() for word in query.words] == [name]
    is_usual &= _is_negation_of(opener, f"{name}_POPULATED")
    has_bracket_comment = "#[" in query.command.code + opener.statement.code
    return (query, opener) if is_usual and not has_bracket_comment else None


def _is_negation_of(opener: Site, variable: str) -> bool:
    match parse_condition(opener.arguments):
        case Condition(tree=Not(inner=Test("", [word]))):
            return word.value == variable
    return False
