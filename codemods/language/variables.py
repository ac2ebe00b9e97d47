"""Which arguments of a built-in command name a variable, and what the command does with it."""

import enum
import re
from collections.abc import Sequence


class Access(enum.Flag):
    READ = enum.auto()
    WRITE = enum.auto()
    """Sets or unsets the normal variable."""
    CACHE = enum.auto()
    """Reads, changes or describes the cache entry, whatever normal variable there is."""
    FORCE = enum.auto()
    """Changes or removes the value of a cache entry that exists."""
    DECLARE = enum.auto()
    """Makes the cache entry if there is none."""
    OPTION = enum.auto()
    PARENT = enum.auto()
    """The write goes to the parent scope."""
    LOCAL = enum.auto()
    """A loop variable or a parameter."""


READ, WRITE, CACHE = Access.READ, Access.WRITE, Access.CACHE
MODIFY = READ | WRITE
DECLARATION = Access.DECLARE | CACHE
OPTION = DECLARATION | Access.OPTION
OVERWRITE = Access.FORCE | CACHE

CONDITIONS = frozenset({"if", "elseif", "else", "endif", "while", "endwhile"})
HOLDS_A_CONDITION = {"cmake_dependent_option": 3, "add_feature_info": 1}
"""The index of an argument whose text is evaluated as a condition."""
OPTION_COMMANDS = ("option", "cmake_dependent_option")

_TAKES_NO_VARIABLE = frozenset(
    "COMMAND POLICY TARGET TEST EXISTS IS_DIRECTORY IS_SYMLINK IS_ABSOLUTE IS_READABLE "
    "IS_WRITABLE IS_EXECUTABLE IS_NEWER_THAN MATCHES DIAGNOSTIC".split()
)
_HASHES = "MD5 SHA1 SHA224 SHA256 SHA384 SHA512 SHA3_224 SHA3_256 SHA3_384 SHA3_512"

# The indexes of the arguments that name a variable; negative ones count from the end.
_FIXED: dict[str, dict[int, Access]] = {}
for _forms, _accesses in {
    "option cmake_dependent_option": {0: OPTION},
    "find_file find_library find_path find_program site_name": {0: DECLARATION | READ},
    "try_compile": {0: OVERWRITE},
    "try_run": {0: OVERWRITE, 1: OVERWRITE},
    "get_filename_component get_cmake_property get_target_property get_source_file_property "
    "get_directory_property get_property build_command create_test_sourcelist": {0: WRITE},
    "get_test_property": {-1: WRITE},
    "aux_source_directory": {1: MODIFY},
    "variable_watch": {0: READ},
    "math:EXPR cmake_host_system_information:RESULT": {1: WRITE},
    "list:APPEND list:PREPEND list:INSERT list:REMOVE_ITEM list:REMOVE_AT list:REMOVE_DUPLICATES "
    "list:REVERSE list:SORT list:FILTER list:TRANSFORM list:POP_BACK list:POP_FRONT "
    "string:APPEND string:PREPEND": {1: MODIFY},
    "list:LENGTH list:GET list:JOIN list:SUBLIST list:FIND cmake_path:GET": {1: READ, -1: WRITE},
    "string:CONCAT string:TIMESTAMP string:UUID string:JSON file:GLOB file:GLOB_RECURSE "
    "file:RELATIVE_PATH cmake_path:SET": {1: WRITE},
    " ".join(f"string:{name}" for name in _HASHES.split()): {1: WRITE},
    "string:JOIN string:TOUPPER string:TOLOWER string:LENGTH string:STRIP string:GENEX_STRIP "
    "string:HEX string:CONFIGURE string:MAKE_C_IDENTIFIER file:READ file:STRINGS file:SIZE "
    "file:TIMESTAMP file:TO_CMAKE_PATH file:TO_NATIVE_PATH file:REAL_PATH file:READ_SYMLINK "
    "cmake_policy:GET " + " ".join(f"file:{name}" for name in _HASHES.split()): {2: WRITE},
    "string:REPLACE string:FIND string:REPEAT": {3: WRITE},
    "string:SUBSTRING string:COMPARE string:ASCII string:RANDOM": {-1: WRITE},
}.items():
    _FIXED |= dict.fromkeys(_forms.split(), _accesses)

_OUTPUT_KEYWORD = re.compile(r"(OUTPUT|RESULTS?|ERROR|(RUN|COMPILE)_OUTPUT)_VARIABLE|RETURN_VALUE")
_HAS_OUTPUT_KEYWORDS = frozenset(
    "execute_process exec_program try_compile try_run include list string cmake_path".split()
)

BUILT_IN_COMMANDS = frozenset(
    """
    add_compile_definitions add_compile_options add_custom_command add_custom_rule
    add_custom_target add_definitions add_dependencies add_executable add_library add_link_options
    add_subdirectory add_test aux_source_directory block break build_command build_name
    cmake_diagnostic cmake_file_api cmake_host_system_information cmake_instrumentation
    cmake_language cmake_minimum_required cmake_parse_arguments cmake_path cmake_pkg_config
    cmake_policy configure_file continue create_test_sourcelist ctest_build ctest_configure
    ctest_coverage ctest_empty_binary_directory ctest_memcheck ctest_read_custom_files
    ctest_run_script ctest_sleep ctest_start ctest_submit ctest_test ctest_update ctest_upload
    define_property discover_tests else elseif enable_language enable_testing endblock endforeach
    endfunction endif endmacro endwhile exec_program execute_process export
    export_library_dependencies file find_file find_library find_package find_path find_program
    fltk_wrap_ui foreach function get_cmake_property get_directory_property get_filename_component
    get_property get_source_file_property get_target_property get_test_property if include
    include_directories include_external_msproject include_guard include_regular_expression install
    install_files install_programs install_targets link_directories link_libraries list load_cache
    load_command macro make_directory mark_as_advanced math message option output_required_files
    project qt_wrap_cpp qt_wrap_ui remove remove_definitions return separate_arguments set
    set_directory_properties set_property set_source_files_properties set_target_properties
    set_tests_properties site_name source_group string subdir_depends subdirs
    target_compile_definitions target_compile_features target_compile_options
    target_include_directories target_link_directories target_link_libraries target_link_options
    target_precompile_headers target_sources try_compile try_run unset use_mangled_mesa
    utility_source variable_requires variable_watch while write_file
    """.split()
)


def condition_variables(words: Sequence[str]) -> list[int]:
    """The indexes of the words in a condition that CMake would look up as variables."""
    return [
        index
        for index in range(len(words))
        if not (index and words[index - 1] in _TAKES_NO_VARIABLE)
        and words[index + 1 : index + 2] != ["IS_NEWER_THAN"]
    ]


def named_variables(name: str, words: Sequence[str]) -> dict[int, Access]:
    """For a command in lower case, what it does with the variable that each argument names."""
    if not words:
        return {}
    if name in CONDITIONS:
        return dict.fromkeys(condition_variables(words), READ)
    if name in ("set", "unset"):
        return {0: _assignment(name, words)}
    fixed = _FIXED.get(name) or _FIXED.get(f"{name}:{words[0]}") or {}
    found = {index % len(words): access for index, access in fixed.items() if index < len(words)}
    if name in _HAS_OUTPUT_KEYWORDS:
        for index, word in enumerate(words[:-1]):
            if _OUTPUT_KEYWORD.fullmatch(word):
                found |= {1: READ} if name == "list" else {}
                found[index + 1] = WRITE
    return found | _special_cases(name, words)


def _assignment(name: str, words: Sequence[str]) -> Access:
    if words[-1] == "PARENT_SCOPE":
        return WRITE | Access.PARENT
    if "CACHE" not in words[1:][-4:]:
        return WRITE
    forced = name == "unset" or words[-1] == "FORCE" or "INTERNAL" in words[-3:]
    return OVERWRITE if forced else DECLARATION


def _after(words: Sequence[str], keyword: str, until: Sequence[str] = ()) -> range:
    if keyword not in words:
        return range(0)
    start = words.index(keyword) + 1
    return range(
        start, next((i for i in range(start, len(words)) if words[i] in until), len(words))
    )


def _special_cases(name: str, words: Sequence[str]) -> dict[int, Access]:
    everything = range(len(words))
    match name:
        case "foreach":
            if "IN" not in words:
                return {0: Access.LOCAL}
            lists = [*_after(words, "LISTS", ["ITEMS"]), *_after(words, "ZIP_LISTS")]
            return dict.fromkeys(range(words.index("IN")), Access.LOCAL) | dict.fromkeys(
                lists, READ
            )
        case "function" | "macro":
            return dict.fromkeys(everything[1:], Access.LOCAL)
        case "mark_as_advanced":
            return dict.fromkeys(everything, CACHE)
        case "cmake_print_variables":
            return dict.fromkeys(everything, READ)
        case "separate_arguments":
            return {0: MODIFY if len(words) == 1 else WRITE}
        case "return" | "block":
            return dict.fromkeys(_after(words, "PROPAGATE"), MODIFY | Access.PARENT)
        case "set_property" if words[0] == "CACHE":
            entries = _after(words, "CACHE", ["APPEND", "APPEND_STRING", "PROPERTY"])
            return dict.fromkeys(entries, OVERWRITE if "VALUE" in words else CACHE)
        case "get_property" if words[2:]:
            return {2: CACHE} if words[1] == "CACHE" else _variable_property(words)
        case "get_directory_property":
            return dict.fromkeys(_after(words, "DEFINITION"), READ)
        case "get_filename_component" if words[-1] == "CACHE":
            return {0: DECLARATION}
        case "string" if words[0] == "REGEX" and words[3:]:
            return {4 if words[1] == "REPLACE" and words[4:] else 3: WRITE}
        case "list" if words[0] in ("POP_BACK", "POP_FRONT"):
            return dict.fromkeys(everything[2:], WRITE)
        case "cmake_path" if words[0] not in ("SET", "GET", "COMPARE", "CONVERT") and words[1:]:
            return {1: MODIFY}
        case "find_package_handle_standard_args":
            return dict.fromkeys(everything[1:], READ)
    return {}


def _variable_property(words: Sequence[str]) -> dict[int, Access]:
    return dict.fromkeys(_after(words, "PROPERTY")[:1], READ) if words[1] == "VARIABLE" else {}
