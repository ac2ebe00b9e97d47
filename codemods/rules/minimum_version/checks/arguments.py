"""The policies that give the arguments of one command another meaning."""

import re
from collections.abc import Iterator

from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

_RELATIVE_OUTPUT = r"^\S+ \S+ [^$/]"
_IN_THE_BUILD_FOLDER = "the output now goes to the build folder; make its path absolute"
# For each policy: the commands, a search in their arguments as one line, and what that means.
_TRIGGERS = {
    "CMP0009": (
        ["file"],
        r"^GLOB_RECURSE (?!.*FOLLOW_SYMLINKS)",
        Verdict.EFFECT,
        "file(GLOB_RECURSE) follows no links to folders",
    ),
    "CMP0044": (
        ["target_compile_options", "target_compile_definitions", "add_compile_options"],
        r"_COMPILER_ID:[a-z]",
        Verdict.DOUBT,
        "the compiler's id is now compared with its case; write it as CMake does",
    ),
    "CMP0050": (
        ["add_custom_command"],
        r"(^| )SOURCE .*TARGET |^TARGET .* SOURCE ",
        Verdict.BREAKS,
        "the SOURCE form is removed; use the OUTPUT form",
    ),
    "CMP0059": (
        ["get_property", "get_directory_property"],
        r" DEFINITIONS$",
        Verdict.DOUBT,
        "the DEFINITIONS property is now empty; read COMPILE_DEFINITIONS",
    ),
    "CMP0064": (
        ["if", "elseif", "while"],
        r"(^| )TEST (AND|OR|MATCHES|\w*(EQUAL|LESS|GREATER)) ",
        Verdict.BREAKS,
        "TEST is now an operator; rename the variable",
    ),
    "CMP0087": (
        ["install"],
        r"^CODE .*\$<",
        Verdict.DOUBT,
        "generator expressions are now evaluated in this code; "
        "set the policy to NEW if that is right",
    ),
    "CMP0088": (["bison_target"], _RELATIVE_OUTPUT, Verdict.DOUBT, _IN_THE_BUILD_FOLDER),
    "CMP0090": (
        ["export"],
        r"^PACKAGE ",
        Verdict.EFFECT,
        "export(PACKAGE) needs CMAKE_EXPORT_PACKAGE_REGISTRY to write to the registry",
    ),
    "CMP0096": (
        ["project"],
        r" VERSION (\S*\.)?0\d",
        Verdict.DOUBT,
        "the version now keeps its leading zeros; drop them, or set the policy to NEW",
    ),
    "CMP0097": (
        ["externalproject_add", "fetchcontent_declare"],
        r" GIT_SUBMODULES ( |$)",
        Verdict.DOUBT,
        'GIT_SUBMODULES "" now means none, not all; remove it, or set the policy to NEW',
    ),
    "CMP0098": (["flex_target"], _RELATIVE_OUTPUT, Verdict.DOUBT, _IN_THE_BUILD_FOLDER),
    "CMP0101": (
        ["target_compile_options"],
        r"^\S+ BEFORE (PRIVATE|PUBLIC) ",
        Verdict.DOUBT,
        "BEFORE was ignored here, and now reorders the options; "
        "remove it, or set the policy to NEW",
    ),
    "CMP0140": (
        ["return"],
        r"^(?!PROPAGATE).",
        Verdict.BREAKS,
        "return() no longer ignores its arguments; remove them",
    ),
    "CMP0194": (
        ["project", "enable_language"],
        r"(^| )ASM( |$)",
        Verdict.REPORT,
        "MSVC is no longer taken for an assembler; if it builds this, leave ASM out for it",
    ),
}
_WARNED_OF = {"CMP0140"}


@check(*_TRIGGERS.keys() - _WARNED_OF)
@check(*_WARNED_OF, warns=True)
def arguments(scan: Scan) -> Iterator[Trigger]:
    commands, pattern, verdict, message = _TRIGGERS[scan.policy]
    for site in scan.project.calls(*commands):
        if re.search(pattern, " ".join(site.words), re.DOTALL):
            yield Trigger(site, verdict, message)


@check("CMP0007")
def empty_list_items(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("list"):
        if site.words[1:] and site.words[0] in ("LENGTH", "GET", "FIND", "INSERT", "REMOVE_AT"):
            text = scan.model.value(site, f"${{{site.words[1]}}}").literal
            if scan.asks_for_old(site) if text is None else text and "" in text.split(";"):
                message = "list() now counts the empty items of this list; remove them first"
                yield Trigger(site, Verdict.DOUBT, message)


@check("CMP0127", warns=True)
def dependent_options(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("cmake_dependent_option"):
        condition = "".join(site.words[3:4])
        if re.search(r'MATCHES +[^ ;]*[(\\]|["#]', condition):
            yield Trigger(
                site,
                Verdict.DOUBT,
                "the condition is now parsed as in if(); quote its operands as there",
            )
        elif re.search(r"[^\w.; ]", condition):
            yield Trigger(
                site,
                Verdict.WARNS,
                "the condition reads the same as in if(); set the policy to NEW under if(POLICY)",
            )
