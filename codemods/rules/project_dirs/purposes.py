"""Tells the uses that mean the top of the build on purpose."""

import re
from collections.abc import Iterable

from codemods.language.conditions import COMPARISONS, truth
from codemods.language.roles import Kind
from codemods.model.calls import operand_at
from codemods.model.guards import Guard, as_spelled, guards_in_clause
from codemods.model.model import Model
from codemods.project.listfile import Site

SOURCE_DIR, BINARY_DIR, NAME = VARIABLES = (
    "CMAKE_SOURCE_DIR",
    "CMAKE_BINARY_DIR",
    "CMAKE_PROJECT_NAME",
)

# What CMake, CPack and package managers put only at the top of a build.
_CMAKES_FILES = r"CMakeCache\.txt|CMakeFiles|\$\{CMAKE_FILES_DIRECTORY\}|compile_commands\.json"
_BUILD_FILES = (
    rf"{_CMAKES_FILES}|install_manifest|CPack(Source)?Config\.cmake|_CPack_Packages"
    r"|build\.ninja|_deps\b|conan|vcpkg_installed"
)
_TOP_PATHS = {
    SOURCE_DIR: re.compile(rf"/?({_CMAKES_FILES})"),
    # A CMakeLists.txt in the build folder is the sign of an in-source build.
    BINARY_DIR: re.compile(rf"/?({_BUILD_FILES}|CMakeLists\.txt)"),
}
# A command with one of these takes the folder itself for that of the whole build.
_RUNS_CMAKE_AGAIN = r'CMAKE_COMMAND\}"?\s+("?-\S+\s+)*(-[SH])?"?\$\{CMAKE_SOURCE_DIR\}[^/]'
_TOP_COMMANDS = {
    SOURCE_DIR: re.compile(
        rf"{_CMAKES_FILES}|{_RUNS_CMAKE_AGAIN}|\bDEFER\s+DIRECTORY|VS_STARTUP_PROJECT"
    ),
    BINARY_DIR: re.compile(
        rf"{_BUILD_FILES}|{_RUNS_CMAKE_AGAIN}|--(build|install)\b(?!-)|\bDEFER\s+DIRECTORY"
        r'|\s-p[\s=]+"?\$\{CMAKE_BINARY_DIR|CMAKE_MAKE_PROGRAM|\$\(MAKE\)'
        r"|CMAKE_CPACK_COMMAND|\scpack\s|^(?i:try_compile|try_run|load_cache)"
    ),
}
# One variable, perhaps padded for a comparison, as in "x${NAME}" or "^${NAME}$".
_WHOLE_VALUE = re.compile(r"\w+|[\^_xX ]*\$\{\w+\}[$_xX ]*")
_SHARED_ENTRY = re.compile(r"CMAKE_\w+|(EXECUTABLE|LIBRARY)_OUTPUT_PATH")
# Before project(), only a parent has given these a value.
_HAS_PARENT = re.compile(r"(DEFINED )?(CMAKE_)?PROJECT_NAME")
_TOP_VARIABLE = re.compile(r"CMAKE_(SOURCE_DIR|BINARY_DIR|PROJECT_NAME)(?!\}?\w\w)")


def is_top_path(variable: str, rest: str) -> bool:
    """`rest` is the text behind the reference."""
    return variable != NAME and bool(_TOP_PATHS[variable].match(rest))


def takes_the_top(model: Model, site: Site, index: int, variable: str, rest: str) -> bool:
    """Whether the command compares the argument, or needs the top of the build there."""
    words, text = site.words, site.command.text
    # In `if(${CMAKE_PROJECT_NAME}_TESTS)`, the variable gives only a part of a name.
    is_value = variable != NAME or bool(_WHOLE_VALUE.fullmatch(words[index]))
    if operand := operand_at(site, index):
        return is_value and operand.operator in (*COMPARISONS, "", "DEFINED")
    if site.name in ("string", "cmake_path") and words[0] in ("COMPARE", "FIND", "IS_PREFIX"):
        # A search for the folder in any path is no test for being the top.
        return is_value and (words[0] == "COMPARE" or text.count("_DIR") > 1)
    if "EQUAL" in words[index]:
        return "EQUAL:" in words[index] or model.role(site, index).kind is Kind.CONDITION_TEXT
    if site.name == "set" and _SHARED_ENTRY.fullmatch(words[0]) and "CACHE" in words:
        return True
    if site.name in ("message", "cmake_print_variables"):
        # It shows the variable under its name, or complains of it.
        is_guarded = site.parent and _compares_top(site.parent.opener.command.text)
        return bool(is_guarded or re.search(rf"(?<![{{@]){variable}", text))
    is_folder = variable != NAME and not rest.startswith("/")
    return is_folder and bool(_TOP_COMMANDS[variable].search(text))


def only_at_top(model: Model, site: Site) -> bool | None:
    """True in a branch for the top project, False in code that runs only below a parent."""
    if (is_top := _decided(model, site, _conditions_around(site))) is not None:
        return is_top
    # A whole folder that only the top adds is changed, since parents find ways to add it too.
    return False if _decided(model, site, model.guards.written(site)) is False else None


def _conditions_around(site: Site) -> frozenset[Guard]:
    return as_spelled(guard for head in site.enclosing() for guard in guards_in_clause(head))


def _decided(model: Model, site: Site, guards: Iterable[Guard]) -> bool | None:
    found = set()
    for condition, is_true in guards:
        text = str(condition)
        # Of a false OR each side is false. Other junctions say nothing of one side.
        if " AND " in text or (is_true and " OR " in text):
            continue
        for test in text.split(" OR "):
            if (at_top := _result_at_top(model, site, test.removeprefix("NOT "))) is not None:
                found.add(at_top == (is_true != test.startswith("NOT ")))
    return all(found) if found else None


def _result_at_top(model: Model, site: Site, test: str) -> bool | None:
    """None unless it is a test for being the top project, or a variable that holds its result."""
    name, result = test.strip('"${}'), _direct_result(site, test)
    if result is not None or not name.isidentifier():
        return result
    writes = model.reaching(site, name).sites
    if any(write.name == "option" or "CACHE" in write.words for write in writes):
        return None  # The user may choose otherwise.
    for write in writes:
        if "PARENT_DIRECTORY" in write.words:
            return False
        if write.name == "string" and _direct_result(write, write.command.text):
            return write.words[1] == "EQUAL"
        if write.name == "set" and len(write.words) == 2:
            for condition, is_true in _conditions_around(write):
                if (result := _direct_result(write, str(condition))) is not None:
                    return bool(truth(write.words[1])) == (is_true == result)
    return None


def _direct_result(site: Site, test: str) -> bool | None:
    if _HAS_PARENT.fullmatch(test) and site.file.calls("project"):
        return False
    # A comparison with the build folder, or with a pattern, asks something else.
    is_other = "SOURCE_DIR" in test and "BINARY_DIR" in test
    is_other |= "MATCHES" in test and test.count("_DIR") == 1
    return True if "_IS_TOP_LEVEL" in test or (_compares_top(test) and not is_other) else None


def _compares_top(text: str) -> bool:
    return ("EQUAL" in text or "MATCHES" in text) and bool(_TOP_VARIABLE.search(text))
