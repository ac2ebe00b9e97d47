import pytest

from tests.real_cmake import configure
from tests.rules.support import body_of, left, upgraded
from tests.support import CMAKE, CMAKE3, lay

SEARCH = "find_package(Boost 1.74 REQUIRED COMPONENTS filesystem)\n"
HINTS = " HINTS ${BOOST_ROOT} $ENV{BOOST_ROOT})\n"
PACKAGE = {
    "lib/cmake/Boost/BoostConfig.cmake": "set(Boost_filesystem_FOUND 1)\nset(Boost_LIBRARIES fs)\n",
    "lib/cmake/Boost/BoostConfigVersion.cmake": (
        "set(PACKAGE_VERSION 1.80.0)\nset(PACKAGE_VERSION_COMPATIBLE 1)\n"
    ),
}


@pytest.mark.parametrize("cmake", [CMAKE3, CMAKE], ids=["3", "4"])
def test_the_boost_that_the_user_names_is_found_without_a_warning(cmake):
    body = SEARCH + 'message(STATUS "seen ${Boost_VERSION} ${Boost_LIBRARIES}")\n'
    root, _ = upgraded("find-boost", body, target="3.10")
    build = configure(root, f"-DBOOST_ROOT={lay('boost', PACKAGE).resolve()}", cmake=cmake)
    assert build.seen == "1.80.0 fs" and "CMP0167" not in build.warnings


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (SEARCH, SEARCH.replace("1.74", "1.74 CONFIG")),
        (
            "set(v 1.70.0)\nfind_package(Boost ${v} EXACT REQUIRED regex)\n",
            "set(v 1.70.0)\nfind_package(Boost ${v} EXACT CONFIG REQUIRED regex)\n",
        ),
    ],
)
def test_from_3_27_on_only_config_is_added(before, after):
    assert body_of(upgraded("find-boost", before, target="3.27")[0]) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Boost", "Boost CONFIG"),
        ("Boost 1.66 REQUIRED regex", "Boost 1.66 CONFIG REQUIRED regex"),
        ("Boost 1.74 REQUIRED", "Boost 1.74 CONFIG REQUIRED"),
        ("Boost 1.74 COMPONENTS regex", "Boost 1.74 CONFIG COMPONENTS regex"),
    ],
)
def test_the_fix_is_unsafe_where_a_boost_without_package_files_may_be_in_use(before, after):
    body = f"find_package({before})\n"
    assert upgraded("find-boost", body)[1].changes == ()
    root, _ = upgraded("find-boost", body, unsafe_fixes=True)
    assert body_of(root) == f"find_package({after}{HINTS}"


@pytest.mark.parametrize("name", ["Boost_INCLUDE_DIR", "Boost_LIBRARY_DIRS", "Boost_X_LIBRARIES"])
def test_a_result_that_only_the_module_gives_holds_the_search(name):
    _, plan = upgraded("find-boost", SEARCH + f"message(${{{name}}})\n", unsafe_fixes=True)
    assert plan.changes == () and f"CMakeLists.txt:4 uses {name}" in left(plan)


def test_a_projects_own_module_and_a_search_for_package_files_are_left_alone():
    own = "list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR})\n" + SEARCH
    body = own + "find_package(Boost CONFIG)\n"
    assert upgraded("find-boost", body, {"FindBoost.cmake": ""})[1].findings == ()
