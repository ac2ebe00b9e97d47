"""`signatures.txt` against the manual that comes with the `cmake` package, and how calls bind."""

import re
from functools import cache
from pathlib import Path

import cmake
import pytest

from codemods.language.conditions import OPERATORS, truth, variable_operands
from codemods.language.modules import STANDARD_MODULES
from codemods.language.roles import Access, Kind, Result
from codemods.language.signatures import bind, is_built_in, known_commands, signatures

ROOT = next(Path(cmake.CMAKE_DATA).glob("share/cmake-*"))
PAGES = {page.stem: page for page in ROOT.glob("Help/command/*.rst")}
MODULES = {name: signatures(name)[0].module for name in known_commands() if not is_built_in(name)}

REGISTRY_VIEWS = "HOST TARGET BOTH"
NEWLINE_STYLES = "UNIX DOS WIN32 LF CRLF"
ENUMERATED_VALUES = {
    "block": "DIAGNOSTICS POLICIES VARIABLES",
    "cmake_host_system_information": REGISTRY_VIEWS,
    "cmake_language": "ON",
    "cmake_path": "EQUAL NOT_EQUAL",
    "cmake_policy": "NEW OLD",
    "configure_file": NEWLINE_STYLES,
    "ctest_memcheck": "ON OFF",
    "ctest_test": "ON OFF",
    "define_property": "GLOBAL DIRECTORY TARGET SOURCE TEST VARIABLE CACHED_VARIABLE",
    "execute_process": "ANY LAST NONE",
    "export": "AUTO",
    "file": f"{NEWLINE_STYLES} FUNCTION PROCESS",
    "get_filename_component": "PROGRAM",
    "load_command": "COMMAND_NAME",  # A placeholder in upper case.
    "string": "LESS GREATER NOTEQUAL LESS_EQUAL GREATER_EQUAL",
    **{name: REGISTRY_VIEWS for name in PAGES if name.startswith("find_")},
}

VARIABLE = re.compile(
    r"<(.*[-_ ])?(var|VAR|variable|list|result)[1s]?(-name)?>|<\w+(Var|ListName)>|<cachevariable>"
)
OUTPUT = re.compile(r"(?i)<(out|.*result|error).*")
# A keyword or a command, and a placeholder behind it that only looks like a variable.
NO_VARIABLES = {
    ("ENV", "<var>"),
    ("WORKING_DIRECTORY", "<var>"),
    ("check_variable_exists", "<var>"),
    ("endforeach", "<loop_var>"),
    ("<module-name>", "<var-name>"),
}
# Examples; and `CACHE{name}` and `ENV{name}`, which the table cannot tell from other names.
NO_SIGNATURE = re.compile(r'\$|\[\[["\s]|\[\[\w+ |(^| )"[A-Z^ ]|(CACHE|ENV)\{')
# A placeholder, perhaps with text around it; a word, or several with `|`; a bracket or a bar.
TOKEN = re.compile(r"[\w:.]*(?:<[a-zA-Z][-\w =]*>[\w:.]*)+|[@\w]+(?:\|[@\w]+)*|[][{}()<>|]")


@cache
def documentation(command):
    """A command's page with the parts that it includes, or the text on it in its module."""
    if command in MODULES:
        text = (ROOT / f"Modules/{MODULES[command]}.cmake").read_text(encoding="utf-8")
        return "".join(body for _, body in re.findall(r"(?s)#\[(=*)\[\.rst:(.*?)\]\1\]", text))
    text = PAGES[command].read_text(encoding="utf-8")
    for part in re.findall(r"\.\. include:: ([^/\s]\S*)", text):
        text += (PAGES[command].parent / part).read_text(encoding="utf-8")
    for name, value in re.findall(r"\.\. (\|\w+\|) replace:: (.*)", text):
        text = text.replace(name, value)
    return text


def documented_forms(command):
    """What stands between the parentheses of each signature in the manual."""
    text = documentation(command)
    for start in re.finditer(rf"(?mi)^(?: +| *\.\. signature:: *){command} ?\(", text):
        end, depth = start.end(), 1
        while depth:
            depth += {"(": 1, ")": -1}.get(text[end], 0)
            end += 1
        form = " ".join(re.sub("#.*", "", text[start.end() : end - 1]).split())
        form = re.sub(r"`\\?([^`]+?)(?: <[^`]*>)?`_+", r"\1", form).replace("\\>", ">")
        form = form.replace("<HASH>", "SHA256").replace("<LANG>", "CXX")
        if re.search(r"[<[]", form) and not NO_SIGNATURE.search(form):
            yield form.replace("[...]", "")


def variants(tokens, is_nested=False):
    """Word lists for the tokens up to a closing bracket, in which each choice is taken once."""
    alternatives = [[]]
    for token in tokens:
        if token in "]})>":
            break
        if token == "|":
            alternatives += [[]] if is_nested else []
        elif token in "[{(<":
            alternatives[-1].append(variants(tokens, True) + ([[]] if token == "[" else []))
        else:
            alternatives[-1].append([[word] for word in token.split("|")])
    found = []
    for parts in alternatives:
        usual = [choices[0] for choices in parts]
        found.append(usual)
        for index, choices in enumerate(parts):
            found += [[*usual[:index], other, *usual[index + 1 :]] for other in choices[1:]]
    return [[word for part in parts for word in part] for parts in found]


@cache
def sample_calls(command):
    """Calls that have the manual's placeholders for arguments."""
    calls = []
    for form in documented_forms(command):
        # `<variable|string>` stays a variable, and a range of versions is one argument.
        form = re.sub(r"<([a-z]+)\|[a-z]+>", r"<\1>", form).replace("[...<policy_max>]", "")
        calls += variants(iter(TOKEN.findall(form.replace("...", " "))))
    return calls


def test_the_built_in_commands_are_those_of_the_manual():
    assert {name for name in known_commands() if is_built_in(name)} == set(PAGES)


def test_every_keyword_in_the_manual_is_known():
    unknown, count = {}, 0
    for command in PAGES:
        known = {word for signature in signatures(command) for word in signature.words}
        known |= set(ENUMERATED_VALUES.get(command, "").split())
        known |= OPERATORS if command == "if" else set()
        words = {word for call in sample_calls(command) for word in call}
        keywords = {word for word in words if re.fullmatch(r"@?[A-Z][A-Z\d_]+", word)}
        count += len(keywords)
        if keywords - known:
            unknown[command] = keywords - known
    assert not unknown
    assert count > 900


def test_every_call_in_the_manual_matches_a_form():
    calls = [(name, call) for name in known_commands() for call in sample_calls(name)]
    assert len(calls) > 1000
    assert [(name, call) for name, call in calls if not bind(name, call)] == []


def test_every_variable_in_the_manual_has_an_access():
    missed, count = set(), 0
    for command in known_commands():
        for call in sample_calls(command):
            _, roles = bind(command, call) or (None, [])
            for before, word, role in zip([command, *call], call, roles, strict=False):
                if VARIABLE.fullmatch(word) and (before, word) not in NO_VARIABLES:
                    count += 1
                    if not (role.access & Access.SETS if OUTPUT.match(word) else role.access):
                        missed.add((command, before, word))
    assert not missed
    assert count > 1000


def test_every_command_that_takes_expressions_has_a_kind():
    def has_a_kind(signature):
        roles = [signature.rest, *signature.head]
        roles += [role for key in signature.keywords.values() for role in (*key.values, key.rest)]
        return any(role and role.kind not in (Kind.UNKNOWN, Kind.HELP) for role in roles)

    pattern = re.compile(r"(?i)generator[\s-]+expression|GENEX_NOTE")
    commands = {name for name in PAGES if pattern.search(documentation(name))}
    assert len(commands) > 20
    # In these, the kind follows from the property.
    assert {name for name in commands if not any(map(has_a_kind, signatures(name)))} <= {
        f"set_{what}_properties" for what in ("target", "source_files", "tests", "directory")
    }


def test_a_module_documents_its_commands():
    assert len(MODULES) > 50
    for command in MODULES:
        assert re.search(rf"(?mi)\.\. command:: {command}$", documentation(command)), command


def test_the_standard_modules_are_those_that_find_no_package():
    modules = {page.stem for page in ROOT.glob("Help/module/*.rst")}
    finders = {name for name in modules if re.match("Find(?!Package)", name)}
    assert modules - finders == STANDARD_MODULES


def roles_of(call):
    command, *words = call.split()
    return dict(zip(words, bind(command, words)[1], strict=True))


READ, WRITE = Access.READ, Access.WRITE
DECLARE, FORCE = Access.CACHE | Access.DECLARE, Access.CACHE | Access.FORCE


@pytest.mark.parametrize(
    ("call", "accesses"),
    [
        ("set a b", {"a": WRITE}),
        ("set a b PARENT_SCOPE", {"a": WRITE | Access.PARENT}),
        ("set a b CACHE STRING help", {"a": DECLARE}),
        ("set a b CACHE INTERNAL help", {"a": FORCE}),
        ("set a b CACHE STRING help ${force}", {"a": DECLARE}),
        ("set a b CACHE BOOL INTERNAL help", {"a": WRITE}),
        ("list TRANSFORM a STRIP", {"a": READ | WRITE}),
        ("list TRANSFORM a STRIP OUTPUT_VARIABLE b", {"a": READ, "b": WRITE}),
        ("cmake_path APPEND a b", {"a": READ | WRITE}),
        ("cmake_path APPEND a b OUTPUT_VARIABLE c", {"a": READ, "c": WRITE}),
        ("cmake_path NATIVE_PATH a b NORMALIZE", {"a": READ, "b": WRITE}),
        ("cmake_path GET a STEM FILENAME", {"a": READ, "FILENAME": WRITE}),
        ("find_program a NAMES b", {"a": DECLARE | READ}),
        ("find_program a NAMES b NO_CACHE", {"a": READ | WRITE}),
        ("try_compile a SOURCE_FROM_VAR b.c c", {"a": FORCE, "c": READ}),
        ("try_compile a SOURCES b.c NO_CACHE", {"a": WRITE}),
        ("foreach a IN LISTS b ITEMS c", {"a": Access.LOCAL, "b": READ}),
        ("if a AND TARGET b", {"a": READ}),
        ("check_symbol_exists a b.h c", {"c": DECLARE | READ}),
        # The signatures of these do not show that the argument is a variable.
        ("file DOWNLOAD a b STATUS c LOG d", {"c": WRITE, "d": WRITE}),
        ("get_property a VARIABLE PROPERTY b", {"a": WRITE, "b": READ}),
        ("set_property CACHE a PROPERTY VALUE b", {"a": FORCE}),
        ("externalproject_get_property a b c", {"b": WRITE, "c": WRITE}),
        ("site_name a", {"a": DECLARE | READ}),
        ("qt_wrap_cpp a b c.h", {"b": READ | WRITE}),
        ("remove a b", {"a": READ | WRITE}),
        ("variable_requires a b c", {"a": READ, "b": READ | WRITE, "c": READ}),
    ],
)
def test_bind_finds_the_variables(call, accesses):
    assert {word: role.access for word, role in roles_of(call).items() if role.access} == accesses


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        ("add_custom_command OUTPUT a COMMAND b x VERBATIM", Kind.COMMAND),
        ("add_custom_command OUTPUT a COMMAND b VERBATIM x", Kind.UNKNOWN),
        ("install FILES LICENSE x DESTINATION a", Kind.LIST),
        ("install TARGETS a DESTINATION x", Kind.STRING),
        ("install TARGETS a INCLUDES DESTINATION x", Kind.JOINED),
        ("set_target_properties a PROPERTIES FOLDER b COMPILE_OPTIONS x", Kind.LIST_VALUE),
        ("set_property TARGET a APPEND PROPERTY COMPILE_OPTIONS b x", Kind.JOINED),
        ("set_property GLOBAL PROPERTY mine TARGET x", Kind.VARIABLE),
    ],
)
def test_bind_finds_the_kind(call, kind):
    assert roles_of(call)["x"].kind is kind


@pytest.mark.parametrize(
    ("call", "result"),
    [
        ("file GLOB a *.c", Result.PATHS),
        ("file GLOB a RELATIVE b *.c", Result.OTHER),
        ("string TIMESTAMP a", Result.WORD),
        ("string TIMESTAMP a %Y;%m", Result.TEXT),
    ],
)
def test_the_form_decides_the_result(call, result):
    command, *words = call.split()
    assert bind(command, words)[0].result is result


@pytest.mark.parametrize("call", ["my_function a", "list NO_SUCH_VERB a", "math EXPR a", "set"])
def test_a_call_that_matches_no_form_is_not_bound(call):
    command, *words = call.split()
    assert bind(command, words) is None


@pytest.mark.parametrize(
    ("words", "value"),
    [
        (["ON", "yes", "True", "y", "1", "-2", "0.5"], True),
        (["OFF", "no", "N", "ignore", "NOTFOUND", "ZLIB-NOTFOUND", "", "0", "0.0"], False),
        (["WIN32", "1.2.3", "ONE", "NOTFOUND_YET"], None),
    ],
)
def test_truth(words, value):
    assert {truth(word) for word in words} == {value}


@pytest.mark.parametrize(
    ("condition", "variables"),
    [
        ("NOT ( a OR b )", "a b"),
        ("a STREQUAL b", "a b"),
        ("a MATCHES b", "a"),
        ("DEFINED a AND EXISTS b", "a"),
        ("a IS_NEWER_THAN b", ""),
    ],
)
def test_variable_operands(condition, variables):
    words = condition.split()
    assert [words[index] for index in variable_operands(words)] == variables.split()
