"""Where an argument of a built-in command goes, which decides how it can be quoted."""

import enum
import re
from collections.abc import Mapping, Sequence
from functools import cache


class Kind(enum.Enum):
    """The value is how a message names the position."""

    LIST = "a list whose arguments are evaluated one by one"
    JOINED = "a list whose arguments are joined again"
    DEFINITIONS = "a list of definitions"
    PATHS = "a list of paths"
    LIST_VALUE = "one argument that holds a list"
    STRING = "a string"
    COMMAND = "a command line"
    VARIABLE = "a variable"
    CONCATENATION = "a concatenation"
    CONDITION = "a condition"
    UNKNOWN = "unknown"


SETTING_KINDS = {
    "list": Kind.JOINED,
    "definitions": Kind.DEFINITIONS,
    "paths": Kind.PATHS,
    "string": Kind.STRING,
    "command": Kind.COMMAND,
    "concatenation": Kind.CONCATENATION,
    "unknown": Kind.UNKNOWN,
}
"""The words in which a project's settings describe its own commands."""
USER_KINDS = tuple(SETTING_KINDS)

Signature = Mapping[str, Kind]
"""The kind of what follows each keyword; "" is for what follows none."""


def _signature(default: Kind, **keywords: str) -> Signature:
    table = {word: Kind[kind] for kind, words in keywords.items() for word in words.split()}
    return {"": default, **table}


_SCOPES = "PRIVATE PUBLIC INTERFACE"
_CUSTOM_COMMAND = {
    "LIST": "OUTPUT DEPENDS BYPRODUCTS SOURCES",
    "STRING": "WORKING_DIRECTORY COMMENT DEPFILE MAIN_DEPENDENCY TARGET",
    "UNKNOWN": "IMPLICIT_DEPENDS JOB_POOL JOB_SERVER_AWARE VERBATIM APPEND USES_TERMINAL CODEGEN "
    "COMMAND_EXPAND_LISTS DEPENDS_EXPLICIT_ONLY PRE_BUILD PRE_LINK POST_BUILD CONFIGURATOR "
    "GLOBAL FROM_RULE",
}
_TEST_KEYWORDS = "CONFIGURATIONS COMMAND_EXPAND_LISTS"

COMMANDS: dict[str, Signature] = {
    "add_compile_definitions": _signature(Kind.LIST),
    "add_compile_options": _signature(Kind.LIST),
    "add_link_options": _signature(Kind.LIST),
    "add_custom_command": _signature(Kind.UNKNOWN, COMMAND="COMMAND ARGS", **_CUSTOM_COMMAND),
    "add_custom_rule": _signature(Kind.UNKNOWN, COMMAND="COMMAND", **_CUSTOM_COMMAND),
    "add_custom_target": _signature(Kind.COMMAND, COMMAND="COMMAND ALL", **_CUSTOM_COMMAND),
    "add_executable": _signature(Kind.JOINED),
    "add_library": _signature(Kind.JOINED),
    "add_test": _signature(
        Kind.UNKNOWN,
        COMMAND="COMMAND",
        STRING="NAME WORKING_DIRECTORY",
        LIST="BUILD_DEPENDS",
        UNKNOWN=_TEST_KEYWORDS,
    ),
    "discover_tests": _signature(
        Kind.UNKNOWN,
        COMMAND="COMMAND",
        STRING="DISCOVERY_MATCH TEST_NAME",
        LIST="BUILD_DEPENDS",
        UNKNOWN=f"{_TEST_KEYWORDS} DISCOVERY_ARGS DISCOVERY_PROPERTIES TEST_ARGS TEST_PROPERTIES",
    ),
    "include_directories": _signature(Kind.PATHS),
    "link_directories": _signature(Kind.PATHS),
    "link_libraries": _signature(Kind.JOINED, JOINED="debug optimized general"),
    "install": _signature(
        Kind.UNKNOWN,
        LIST="FILES PROGRAMS DIRECTORY",
        STRING="DESTINATION RENAME CODE SCRIPT",
        UNKNOWN="TARGETS EXPORT TYPE PERMISSIONS FILE_PERMISSIONS DIRECTORY_PERMISSIONS "
        "CONFIGURATIONS COMPONENT OPTIONAL EXCLUDE_FROM_ALL PATTERN REGEX FILES_MATCHING "
        "NAMESPACE FILE ARCHIVE LIBRARY RUNTIME OBJECTS FRAMEWORK BUNDLE PUBLIC_HEADER "
        "PRIVATE_HEADER RESOURCE FILE_SET INCLUDES RUNTIME_DEPENDENCIES RUNTIME_DEPENDENCY_SET "
        "DIRECTORIES PRE_INCLUDE_REGEXES PRE_EXCLUDE_REGEXES POST_INCLUDE_REGEXES "
        "POST_EXCLUDE_REGEXES POST_INCLUDE_FILES POST_EXCLUDE_FILES",
    ),
    "source_group": _signature(Kind.UNKNOWN, LIST="FILES FILE_SETS"),
    "target_compile_definitions": _signature(Kind.DEFINITIONS, DEFINITIONS=_SCOPES),
    "target_compile_features": _signature(Kind.LIST, LIST=_SCOPES),
    "target_compile_options": _signature(Kind.JOINED, JOINED=_SCOPES),
    "target_include_directories": _signature(Kind.PATHS, PATHS=_SCOPES),
    "target_link_directories": _signature(Kind.PATHS, PATHS=_SCOPES),
    "target_link_libraries": _signature(
        Kind.JOINED,
        JOINED=f"{_SCOPES} LINK_PRIVATE LINK_PUBLIC LINK_INTERFACE_LIBRARIES "
        "debug optimized general",
    ),
    "target_link_options": _signature(Kind.JOINED, JOINED=_SCOPES),
    "target_precompile_headers": _signature(Kind.PATHS, PATHS=_SCOPES, UNKNOWN="REUSE_FROM"),
    "target_sources": _signature(
        Kind.PATHS, PATHS=f"{_SCOPES} FILES BASE_DIRS", UNKNOWN="FILE_SET TYPE"
    ),
    "set": _signature(Kind.VARIABLE, UNKNOWN="CACHE PARENT_SCOPE"),
    "message": _signature(Kind.CONCATENATION),
    **dict.fromkeys(
        ("if", "elseif", "else", "endif", "while", "endwhile"), _signature(Kind.CONDITION)
    ),
}

SUBCOMMANDS: dict[tuple[str, str], Signature] = {
    ("file", "GENERATE"): _signature(
        Kind.UNKNOWN,
        STRING="OUTPUT INPUT CONTENT CONDITION TARGET",
        UNKNOWN="NEWLINE_STYLE FILE_PERMISSIONS NO_SOURCE_PERMISSIONS USE_SOURCE_PERMISSIONS",
    ),
    **{("file", verb): _signature(Kind.CONCATENATION) for verb in ("WRITE", "APPEND")},
    **{("list", verb): _signature(Kind.VARIABLE) for verb in ("APPEND", "PREPEND", "INSERT")},
    **{
        ("string", verb): _signature(Kind.CONCATENATION)
        for verb in ("CONCAT", "APPEND", "PREPEND", "JOIN", "REPLACE", "REGEX")
    },
}

# `<X>` stands for any name, as in CMake's manual.
LIST_PROPERTIES = """
    ADDITIONAL_CLEAN_FILES ADDITIONAL_MAKE_CLEAN_FILES ANDROID_JAR_DIRECTORIES
    ANDROID_NATIVE_LIB_DEPENDENCIES ANDROID_NATIVE_LIB_DIRECTORIES ATTACHED_FILES
    ATTACHED_FILES_ON_FAIL AUTOMOC_INCLUDE_DIRECTORIES AUTOUIC_OPTIONS BASE_DIRS BUILD_RPATH
    CMAKE_COMPILE_WRAPPER_<NAME> CMAKE_LINK_WRAPPER_<NAME> COMPILE_DEFINITIONS COMPILE_FEATURES
    COMPILE_OPTIONS COMPILE_WRAPPERS CROSSCOMPILING_EMULATOR CXX_MODULE_DIRS CXX_MODULE_DIRS_<NAME>
    CXX_MODULE_SET CXX_MODULE_SET_<NAME> DEPENDS ENVIRONMENT ENVIRONMENT_MODIFICATION
    FAIL_REGULAR_EXPRESSION FIXTURES_CLEANUP FIXTURES_REQUIRED FIXTURES_SETUP HEADER_DIRS
    HEADER_DIRS_<NAME> HEADER_SET HEADER_SET_<NAME> INCLUDE_DIRECTORIES INSTALL_RPATH
    INTERFACE_AUTOUIC_OPTIONS INTERFACE_COMPILE_DEFINITIONS INTERFACE_COMPILE_FEATURES
    INTERFACE_COMPILE_OPTIONS INTERFACE_INCLUDE_DIRECTORIES INTERFACE_LINK_DEPENDS
    INTERFACE_LINK_DIRECTORIES INTERFACE_LINK_LIBRARIES INTERFACE_LINK_LIBRARIES_DIRECT
    INTERFACE_LINK_LIBRARIES_DIRECT_EXCLUDE INTERFACE_LINK_OPTIONS INTERFACE_PRECOMPILE_HEADERS
    INTERFACE_COMPILE_WRAPPERS INTERFACE_LINK_WRAPPERS
    INTERFACE_SOURCES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES LABELS <LANG>_CLANG_TIDY
    <LANG>_COMPILER_LAUNCHER <LANG>_CPPCHECK <LANG>_CPPLINT <LANG>_ICSTAT
    <LANG>_INCLUDE_WHAT_YOU_USE <LANG>_LINKER_LAUNCHER LINK_DEPENDS LINK_DIRECTORIES LINK_LIBRARIES
    LINK_LIBRARY_OVERRIDE LINK_OPTIONS LINK_WRAPPERS MSVC_RUNTIME_CHECKS OBJECT_OUTPUTS
    OUTPUT_FILE_SET_BASE_DIRS PASS_REGULAR_EXPRESSION PRECOMPILE_HEADERS REQUIRED_FILES
    RESOURCE_LOCK SKIP_REGULAR_EXPRESSION SOURCES SOURCE_DIRS SOURCE_DIRS_<NAME> SOURCE_SET
    SOURCE_SET_<NAME> STATIC_LIBRARY_OPTIONS TEST_INCLUDE_FILES TEST_LAUNCHER VS_SETTINGS
    VS_SOURCE_SETTINGS_<tool> XCODE_EMBED_<type>
"""
STRING_PROPERTIES = """
    ARCHIVE_OUTPUT_DIRECTORY ARCHIVE_OUTPUT_DIRECTORY_<CONFIG> ARCHIVE_OUTPUT_NAME
    ARCHIVE_OUTPUT_NAME_<CONFIG> COMMENT COMPILE_FLAGS COMPILE_PDB_NAME COMPILE_PDB_NAME_<CONFIG>
    COMPILE_PDB_OUTPUT_DIRECTORY COMPILE_PDB_OUTPUT_DIRECTORY_<CONFIG> CUDA_RUNTIME_LIBRARY
    DEBUGGER_WORKING_DIRECTORY DISABLED EXCLUDE_FROM_ALL INSTALL_NAME_DIR INSTALL_OBJECT_NAME
    INTERFACE_POSITION_INDEPENDENT_CODE LIBRARY_OUTPUT_DIRECTORY LIBRARY_OUTPUT_DIRECTORY_<CONFIG>
    LIBRARY_OUTPUT_NAME LIBRARY_OUTPUT_NAME_<CONFIG> LINKER_TYPE LINK_LIBRARY_OVERRIDE_<LIBRARY>
    MSVC_DEBUG_INFORMATION_FORMAT MSVC_RUNTIME_LIBRARY OBJECT_NAME OUTPUT_NAME OUTPUT_NAME_<CONFIG>
    PDB_NAME PDB_NAME_<CONFIG> PDB_OUTPUT_DIRECTORY PDB_OUTPUT_DIRECTORY_<CONFIG>
    RUNTIME_OUTPUT_DIRECTORY RUNTIME_OUTPUT_DIRECTORY_<CONFIG> RUNTIME_OUTPUT_NAME
    RUNTIME_OUTPUT_NAME_<CONFIG> SYCL_EXTENSION_MODE Swift_COMPILATION_MODE Swift_MODULE_DIRECTORY
    TEST_INCLUDE_FILE TIMEOUT VS_CONFIGURATION_TYPE VS_DEBUGGER_COMMAND
    VS_DEBUGGER_COMMAND_ARGUMENTS VS_DEBUGGER_ENVIRONMENT VS_DEBUGGER_WORKING_DIRECTORY
    VS_DEPLOYMENT_CONTENT VS_NO_SOLUTION_DEPLOY VS_SOLUTION_DEPLOY VS_USE_DEBUG_LIBRARIES
    WATCOM_RUNTIME_LIBRARY WILL_FAIL WIN32_EXECUTABLE WORKING_DIRECTORY
    XCODE_ATTRIBUTE_<an-attribute> XCODE_SCHEME_LLDB_INIT_FILE XCODE_SCHEME_WORKING_DIRECTORY
    XCODE_XCCONFIG
"""
_PROPERTY_PAIRS = frozenset(
    f"set_{what}_properties" for what in ("target", "source_files", "tests", "directory")
)

EXPAND_LISTS_SINCE = {
    "add_custom_command": (3, 8),
    "add_custom_target": (3, 8),
    "add_test": (3, 16),
    "discover_tests": (4, 4),
}
"""The version from which a command takes `COMMAND_EXPAND_LISTS`."""

ONE_ARGUMENT_KEYWORDS = frozenset({"debug", "optimized", "general"})
"""Link keywords that apply to the next argument alone."""


@cache
def _property_pattern(names: str) -> re.Pattern[str]:
    return re.compile("|".join(re.sub(r"<[^>]*>", r".+", name) for name in names.split()))


def property_kind(name: str) -> Kind | None:
    """How a property's value is read, or None if CMake evaluates no expression in it."""
    if _property_pattern(STRING_PROPERTIES).fullmatch(name):
        return Kind.STRING
    return Kind.LIST_VALUE if _property_pattern(LIST_PROPERTIES).fullmatch(name) else None


def signature_of(name: str, words: Sequence[str]) -> Signature | None:
    return COMMANDS.get(name) or SUBCOMMANDS.get((name, words[0] if words else ""))


def kinds_by_keyword(signature: Signature, words: Sequence[str]) -> list[Kind]:
    kinds, kind = [], signature.get("", Kind.UNKNOWN)
    for word in words:
        kinds.append(kind)
        kind = signature.get(word, kind) if word else kind
    return kinds


def kinds_of(name: str, words: Sequence[str]) -> list[Kind] | None:
    """The position of each argument, or None if the command takes no generator expressions."""
    if name == "set_property":
        return _set_property_kinds(words)
    if name in _PROPERTY_PAIRS:
        return [Kind.UNKNOWN, *[property_kind(word) or Kind.UNKNOWN for word in words[:-1]]]
    if not (signature := signature_of(name, words)):
        return None
    if (name == "add_test" and words[:1] != ["NAME"]) or (name == "set" and "ENV{" in words[0]):
        return [Kind.UNKNOWN] * len(words)
    kinds = kinds_by_keyword(signature, words)
    for index, word in enumerate(words):
        if name == "install" and word == "INCLUDES":
            kinds[index + 2 :] = [
                Kind.JOINED if kind is Kind.STRING else kind for kind in kinds[index + 2 :]
            ]
    return kinds


def _set_property_kinds(words: Sequence[str]) -> list[Kind]:
    if "PROPERTY" not in words[:-1]:
        return [Kind.UNKNOWN] * len(words)
    first_value = words.index("PROPERTY") + 2
    known = property_kind(words[first_value - 1])
    kind = {Kind.STRING: Kind.STRING, Kind.LIST_VALUE: Kind.JOINED}.get(known or Kind.UNKNOWN)
    return [Kind.UNKNOWN] * first_value + [kind or Kind.VARIABLE] * (len(words) - first_value)
