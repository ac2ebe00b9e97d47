import pytest

from tests.real_cmake import configure
from tests.rules.support import NO_COMPILER, body_of, left, rewrite, upgraded
from tests.support import CMAKE3, lay

DECLARE = "FetchContent_Declare(Dep URL u)\n"
POPULATE = "FetchContent_Populate(Dep)\n"
ADD = "add_subdirectory(${dep_SOURCE_DIR} ${dep_BINARY_DIR})\n"
EXCLUDE = ADD.replace(")", " EXCLUDE_FROM_ALL)")
NEW = "FetchContent_MakeAvailable(Dep)\n"
NOT_ADDED = DECLARE.replace(")", " SOURCE_SUBDIR do-not-add)")


def guarded(code):
    return f"FetchContent_GetProperties(Dep)\nif(NOT dep_POPULATED)\n{code}endif()\n"


@pytest.mark.parametrize(
    ("before", "target", "after"),
    [
        (POPULATE + ADD, "3.14", DECLARE + NEW),
        (guarded(POPULATE + "# why\n" + ADD), "3.14", DECLARE + "# why\n" + NEW),
        (guarded(POPULATE + "set(A 1)\n" + ADD), "3.14", DECLARE + guarded("set(A 1)\n" + NEW)),
        (guarded(POPULATE + ADD + "more()\n"), "3.14", DECLARE + guarded(NEW + "more()\n")),
        (
            guarded(POPULATE + "patch()\n" + ADD),
            "3.18",
            NOT_ADDED + guarded(NEW + "patch()\n" + ADD),
        ),
        (guarded(POPULATE) + ADD, "3.18", NOT_ADDED + NEW + ADD),
        (guarded(POPULATE + EXCLUDE), "3.25", NOT_ADDED + guarded(NEW + EXCLUDE)),
        (guarded(POPULATE + EXCLUDE), "3.28", DECLARE.replace(")", " EXCLUDE_FROM_ALL)") + NEW),
        (
            f"if(A)\n{POPULATE}{ADD}else()\n{POPULATE}endif()\n",
            "3.18",
            f"{NOT_ADDED}if(A)\n{NEW}{ADD}else()\n{NEW}endif()\n",
        ),
    ],
)
def test_the_rewrite_fits_what_follows_the_call(before, target, after):
    assert body_of(upgraded("fetchcontent-populate", DECLARE + before, target=target)[0]) == after


def test_case_and_line_ends_stay():
    def styled(code):
        return code.replace("FetchContent_Declare", "FETCHCONTENT_DECLARE").replace("\n", "\r\n")

    before = "FetchContent_Declare(Dep\n  NETRC ON)\n" + guarded("FETCHCONTENT_POPULATE(Dep)\n")
    after = "FetchContent_Declare(Dep\n  NETRC ON\n  SOURCE_SUBDIR do-not-add)\n"
    root, _ = upgraded("fetchcontent-populate", styled(before), head=styled(NO_COMPILER))
    assert body_of(root) == styled(after + "FETCHCONTENT_MAKEAVAILABLE(Dep)\n")


@pytest.mark.parametrize(
    ("body", "target", "reason"),
    [
        (DECLARE + POPULATE + ADD, "3.11...4.4", "needs CMake 3.14"),
        (DECLARE + POPULATE + EXCLUDE, "3.14", "needs CMake 3.18"),
        (DECLARE + POPULATE + NEW, "3.18", "CMakeLists.txt:5 uses too"),
        (POPULATE, "3.18", "is not found"),
        (DECLARE.replace(")", " FIND_PACKAGE_ARGS)") + POPULATE + ADD, "3.24", "FIND_PACKAGE_ARGS"),
        (POPULATE + ADD, "3.18", "cannot all be seen"),
    ],
)
def test_a_call_that_is_left_says_why(body, target, reason):
    _, plan = upgraded("fetchcontent-populate", body, target=target)
    assert (plan.changes, reason in left(plan), "CMP0169" in left(plan)) == ((), True, True)


@pytest.mark.parametrize(
    "body",
    [
        "FetchContent_Populate(Dep URL u)\n",
        f"{DECLARE}if(CMAKE_VERSION VERSION_LESS 3.14)\n{POPULATE}else()\n{NEW}endif()\n",
        "macro(FetchContent_MakeAvailable name)\nFetchContent_Populate(${name})\nendmacro()\n",
    ],
)
def test_what_is_not_deprecated_or_never_runs_gets_no_finding(body):
    assert upgraded("fetchcontent-populate", body)[1].findings == ()


def test_options_that_the_old_call_ignored_stay_without_effect():
    body = """include(FetchContent)
        function(fetch name)
          FetchContent_Declare(${name} SOURCE_DIR ${CMAKE_SOURCE_DIR}/dep)
          FetchContent_Populate(${name})
          message(STATUS "seen ${${name}_POPULATED}")
        endfunction()
        fetch(files)
        FetchContent_Declare(Dep SOURCE_DIR ${CMAKE_SOURCE_DIR}/dep
          SOURCE_SUBDIR sub EXCLUDE_FROM_ALL)
        """
    files = {
        "CMakeLists.txt": NO_COMPILER + body + guarded(POPULATE + ADD) * 2,
        "dep/CMakeLists.txt": 'message(STATUS "seen dep")\nadd_custom_target(dep ALL)\n',
        "dep/sub/CMakeLists.txt": 'message(STATUS "seen sub")\n',
    }
    root = lay("p", files)
    before = configure(root, cmake=CMAKE3)
    assert left(rewrite(root, rule=("fetchcontent-populate",), target_version="3.18")) == ""
    assert configure(root, cmake=CMAKE3).generated == before.generated
    after = configure(root)
    assert (before.seen, after.seen, after.warnings) == ("True | dep", "True | dep", "")


WRAPPER = "macro(declare name)\nFetchContent_Declare(${name} URL v)\nendmacro()\n"
BY_VARIABLE = "FetchContent_Declare(${name} URL v)\n"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (WRAPPER + "declare(dep)\n" + DECLARE, "may declare other content"),
        (f"set(name dep)\nif(A)\n{BY_VARIABLE}else()\n{DECLARE}endif()\n", "other content"),
        (DECLARE + "set(name dep)\nFetchContent_MakeAvailable(${name})\n", "uses too"),
    ],
    ids=["wrapper", "branch", "other user"],
)
def test_a_command_that_gets_the_same_name_through_a_variable_counts(body, reason):
    _, plan = upgraded("fetchcontent-populate", body + POPULATE)
    assert (plan.changes, reason in left(plan)) == ((), True)


def test_a_wrapper_that_declares_only_other_content_holds_nothing():
    start = WRAPPER + "declare(other)\n"
    root, _ = upgraded("fetchcontent-populate", start + DECLARE + POPULATE)
    assert body_of(root) == start + NOT_ADDED + NEW


@pytest.mark.parametrize(
    "between", ["set(OPT ${${name}_SOURCE_DIR}/x)\n", "set(FETCHCONTENT_SOURCE_DIR_DEP /x)\n"]
)
def test_a_setting_that_must_follow_the_call_still_does(between):
    root, _ = upgraded("fetchcontent-populate", DECLARE + POPULATE + between + ADD)
    assert body_of(root) == NOT_ADDED + NEW + between + ADD


def test_the_content_still_gets_the_projects_check_of_header_sets():
    start = "set(CMAKE_VERIFY_INTERFACE_HEADER_SETS ON)\n"
    root, _ = upgraded("fetchcontent-populate", start + DECLARE + POPULATE + ADD)
    assert body_of(root) == start + NOT_ADDED + NEW + ADD
