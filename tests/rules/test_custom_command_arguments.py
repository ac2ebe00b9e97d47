import pytest

from tests.real_cmake import configure
from tests.rules.support import NO_COMPILER, body_of, left, rewrite, upgraded
from tests.support import lay

CHANGES = {
    "TARGET t COMMAND a": "TARGET t POST_BUILD COMMAND a",
    "TARGET t POST_BUILD PRE_LINK COMMAND b": "TARGET t PRE_LINK COMMAND b",
    "TARGET t POST_BUILD COMMAND c DEPENDS x y": "TARGET t POST_BUILD COMMAND c",
    "TARGET t COMMAND d DEPENDS x VERBATIM y": "TARGET t POST_BUILD COMMAND d VERBATIM",
    "TARGET t PRE_BUILD MAIN_DEPENDENCY x COMMAND e": "TARGET t PRE_BUILD COMMAND e",
    "TARGET t ${commands}": "TARGET t POST_BUILD ${commands}",
    "OUTPUT o1 POST_BUILD COMMAND g": "OUTPUT o1 COMMAND g",
    "OUTPUT o1 APPEND COMMAND h VERBATIM BYPRODUCTS z": "OUTPUT o1 APPEND COMMAND h",
    "OUTPUT o2 COMMAND i COMMENT Two words": "OUTPUT o2 COMMAND i COMMENT words",
    "OUTPUT o3 COMMENT one COMMAND j COMMENT two": "OUTPUT o3 COMMAND j COMMENT two",
    "OUTPUT o4 WORKING_DIRECTORY COMMAND k": "OUTPUT o4 COMMAND k",
    "OUTPUT o5 MAIN_DEPENDENCY ${none} COMMAND l": 'OUTPUT o5 MAIN_DEPENDENCY "${none}" COMMAND l',
}
SETTINGS = (
    'set(commands COMMAND f)\nset(none "")\nset(event PRE_LINK)\nset(more COMMAND x DEPENDS y)\n'
    'set(cached POST_BUILD CACHE STRING "")\n'
)


def calls(texts):
    return SETTINGS + "".join(f"add_custom_command({text})\n" for text in texts)


def test_cmake_accepts_the_new_arguments_and_generates_the_same():
    head = NO_COMPILER + "add_custom_target(t ALL DEPENDS o1 o2 o3 o4 o5)\n"
    root = lay("p", {"CMakeLists.txt": head + calls(CHANGES)})
    before = configure(root)
    assert before.warnings.count("Policy CMP0175 is not set") >= len(CHANGES)
    rewrite(root, rule=("custom-command-arguments",), target_version="3.5")
    assert (root / "CMakeLists.txt").read_text() == head + calls(CHANGES.values())
    after = configure(root)
    assert (after.generated, after.warnings) == (before.generated, "")


@pytest.mark.parametrize(
    "text",
    [
        "TARGET t ${event} COMMAND a",
        "TARGET t ${cached} COMMAND a",
        "TARGET t POST_BUILD POST_BUILD COMMAND a",
        "TARGET t POST_BUILD ${GIVEN}",
        "OUTPUT o COMMENT text ${commands}",
        "TARGET t POST_BUILD COMMAND a WORKING_DIRECTORY ${cached} VERBATIM",
        "OUTPUT o ${more}",
        "${GIVEN}",
    ],
)
def test_what_cmake_accepts_gets_no_finding(text):
    assert upgraded("custom-command-arguments", calls([text]))[1].findings == ()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("TARGET t POST_BUILD ${more}", "${more}, which can hold DEPENDS"),
        ("TARGET t POST_BUILD DEPENDS x ${commands}", "${commands}, which can hold COMMAND"),
        ("TARGET t POST_BUILD COMMENT nothing", "no COMMAND"),
        ("OUTPUT o COMMENT ${none} COMMAND a", "put it in quotes"),
    ],
)
def test_what_only_a_person_can_mend_is_left(text, reason):
    _, plan = upgraded("custom-command-arguments", calls([text]))
    assert (plan.changes, reason in left(plan), "CMP0175" in left(plan)) == ((), True, True)


def test_comments_case_and_line_ends_stay():
    before = "ADD_CUSTOM_COMMAND(TARGET t # a\r\n  COMMAND x # b\r\n  DEPENDS y\r\n    z\r\n)\r\n"
    after = "ADD_CUSTOM_COMMAND(TARGET t POST_BUILD # a\r\n  COMMAND x # b\r\n)\r\n"
    assert body_of(upgraded("custom-command-arguments", before)[0]) == after


def test_an_event_from_a_caller_is_not_doubled():
    body = """
        function(hook target)
          add_custom_command(TARGET ${target} COMMAND x ${ARGN})
        endfunction()
        hook(t PRE_LINK)
        """
    assert upgraded("custom-command-arguments", body)[1].findings == ()


def test_one_item_of_a_callers_arguments_is_not_taken_for_their_keyword():
    body = """
        function(hook)
          list(GET ARGN 0 target)
          add_custom_command(TARGET ${target} POST_BUILD COMMAND x)
        endfunction()
        hook(t DEPENDS y)
        """
    assert upgraded("custom-command-arguments", body)[1].findings == ()


def wrapper(arguments, *calls, before=""):
    body = 'function(gen)\ncmake_parse_arguments(A "" "ONE" "MANY" ${ARGN})\n' + before
    body += f"add_custom_command({arguments})\nendfunction()\n"
    return body + "".join(f"gen({call})\n" for call in calls)


COMMENTING = "add_custom_command(OUTPUT o COMMAND a COMMENT Generating ${outs})\n"


@pytest.mark.parametrize(
    "body",
    [
        "set(outs a.h)\nlist(APPEND outs b.h)\n" + COMMENTING,
        "file(GLOB outs *.c)\n" + COMMENTING,
        COMMENTING,
        wrapper("OUTPUT o COMMAND a COMMENT ${A_MANY}", "MANY a b"),
        wrapper("OUTPUT o COMMENT ${A_ONE} COMMAND a", "ONE a", ""),
    ],
    ids=["list", "glob", "never set", "parsed list", "keyword left out"],
)
def test_a_comment_whose_last_value_is_several_or_none_is_left(body):
    _, plan = upgraded("custom-command-arguments", body)
    assert (plan.changes, "put it in quotes" in left(plan)) == ((), True)


IN_FOLDER = "OUTPUT o COMMAND a WORKING_DIRECTORY ${A_ONE} VERBATIM"


@pytest.mark.parametrize(
    "body",
    [
        wrapper(IN_FOLDER, ""),
        wrapper(IN_FOLDER.replace("A_ONE", "ARGV0"), ""),
        f"add_custom_command({IN_FOLDER})\n",
        f"if(WIN32)\nset(A_ONE .)\nendif()\ninclude(CTest)\nadd_custom_command({IN_FOLDER})\n",
    ],
    ids=["keyword left out", "argument left out", "never set", "not always set"],
)
def test_a_value_that_is_unset_in_some_run_is_quoted(body):
    root, _ = upgraded("custom-command-arguments", body)
    assert 'WORKING_DIRECTORY "${A' in body_of(root)
    assert configure(root, "-DCMAKE_POLICY_DEFAULT_CMP0175=NEW").warnings == ""


@pytest.mark.parametrize(
    "body",
    [
        wrapper(IN_FOLDER, "ONE a", "ONE b"),
        wrapper(IN_FOLDER),
        wrapper(IN_FOLDER, "", before="if(NOT A_ONE)\nset(A_ONE .)\nendif()\n"),
        f"if(A_ONE)\nadd_custom_command({IN_FOLDER})\nendif()\n",
        f"find_package(A)\nadd_custom_command({IN_FOLDER})\n",
    ],
    ids=["always given", "unseen callers", "default", "tested", "from a package"],
)
def test_a_value_that_is_taken_care_of_gets_no_finding(body):
    assert upgraded("custom-command-arguments", body)[1].findings == ()


@pytest.mark.parametrize(
    "body",
    [
        "if(MSVC)\nset(when PRE_BUILD)\nendif()\nadd_custom_command(TARGET t ${when} COMMAND a)\n",
        wrapper("TARGET t ${A_ONE} COMMAND a", ""),
    ],
    ids=["not always set", "keyword left out"],
)
def test_an_event_that_may_be_empty_is_left(body):
    _, plan = upgraded("custom-command-arguments", body)
    assert (plan.changes, "POST_BUILD where it is empty" in left(plan)) == ((), True)
