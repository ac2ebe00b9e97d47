"""Tells the uses that mean the top of the build on purpose."""

import re

from codemods.language.conditions import COMPARISONS, Operand, parse_condition
from codemods.language.roles import Kind
from codemods.model.calls import operand_at
from codemods.model.model import Model
from codemods.project.listfile import Site

# What CMake, CPack and package managers put only at the top of a build.
_TOP_FILES = (
    r"CMakeCache\.txt|CMakeFiles|\$\{CMAKE_FILES_DIRECTORY\}|compile_commands\.json|install_manifest"
    r"|CPack(Source)?Config\.cmake|_CPack_Packages|build\.ninja|_deps\b|conan|vcpkg_installed"
)
_TOP_PATH = re.compile(rf"/?({_TOP_FILES})")
# A command with one of these takes a bare folder for the whole build.
_TOP_COMMAND = re.compile(
    rf"{_TOP_FILES}|--(build|install)\b|\s-p[\s=]+\"?\$\{{CMAKE_BINARY_DIR|CMAKE_MAKE_PROGRAM"
    r"|CMAKE_CPACK_COMMAND|\$\(MAKE\)|\bDEFER\s+DIRECTORY|VS_STARTUP_PROJECT"
    r"|^(?i:try_compile|try_run|load_cache)"
)
# An operand that is one variable, perhaps as a regular expression.
_OPERAND = re.compile(r"\^?(?:\$\{)?(\w+)\}?/?\$?")
_TOP_VARIABLE = re.compile(r"CMAKE_(SOURCE_DIR|BINARY_DIR|PROJECT_NAME)|\w+_IS_TOP_LEVEL")
_LABEL = re.compile(r"(?<!\{)CMAKE_(SOURCE_DIR|BINARY_DIR|PROJECT_NAME)")


def is_top_path(variable: str, rest: str) -> bool:
    """`rest` is the text behind the reference."""
    # A CMakeLists.txt in the build folder is the sign of an in-source build.
    is_guard = variable == "CMAKE_BINARY_DIR" and rest.startswith("/CMakeLists.txt")
    return is_guard or bool(_TOP_PATH.match(rest))


def takes_the_top(model: Model, site: Site, index: int, is_whole_folder: bool) -> bool:
    """Whether the command compares the argument, or needs the top of the build there."""
    word = site.words[index]
    # In `if(${CMAKE_PROJECT_NAME}_TESTS)`, it is only a part of a name.
    is_value = bool(_OPERAND.fullmatch(word)) or "/" in word
    if operand := operand_at(site, index):
        return is_value and (operand.operator in COMPARISONS or operand.operator in ("", "DEFINED"))
    if site.name in ("string", "cmake_path") and site.words[0] == "COMPARE":
        return is_value
    if "EQUAL" in word:
        return "EQUAL:" in word or model.role(site, index).kind is Kind.CONDITION_TEXT
    if site.name == "set" and site.words[0].startswith("CMAKE_") and "CACHE" in site.words:
        return True
    if site.name == "message":
        # It shows the variable under its name, or complains of it.
        is_guarded = site.parent is not None and _names_top_variable(site.parent.opener)
        return is_guarded or bool(_LABEL.search(site.command.text))
    return is_whole_folder and bool(_TOP_COMMAND.search(site.command.text))


def _names_top_variable(site: Site) -> bool:
    operands = filter(None, map(_OPERAND.fullmatch, site.words))
    return site.name != "foreach" and any(_TOP_VARIABLE.fullmatch(found[1]) for found in operands)


def is_in_decided_branch(model: Model, site: Site) -> bool:
    """Whether the command runs only in the top project, or only below another one."""
    for head in site.enclosing():
        first = head.opener
        if head.name == "if" and "OR" not in head.words and _tests_for_top(model, head):
            return True
        if head is not first and "AND" not in first.words and _tests_for_top(model, first):
            return True
    return False


def _tests_for_top(model: Model, head: Site) -> bool:
    if _compares_with_top(head):
        return True
    condition = parse_condition(head.arguments)
    for operand in condition.operands.values() if condition else ():
        if not operand.operator and _is_flag_for_top(model, head, operand):
            return True
    return False


def _compares_with_top(site: Site) -> bool:
    """A comparison of the source folder with the build folder asks something else."""
    text = site.command.text
    if not _names_top_variable(site) or ("SOURCE_DIR" in text and "BINARY_DIR" in text):
        return False
    if site.name == "if":
        return "EQUAL" in text or "_IS_TOP_LEVEL" in text or "CMAKE_PROJECT_NAME" in site.words
    return site.name == "string" and site.words[0] == "COMPARE"


def _is_flag_for_top(model: Model, head: Site, operand: Operand) -> bool:
    """Whether the variable holds the result of such a test, and is no default for an option."""
    writes = model.reaching(head, operand.argument.value).sites
    if any(site.name not in ("set", "string") or "CACHE" in site.words for site in writes):
        return False
    return any(_compares_with_top(site.parent.opener if site.parent else site) for site in writes)
