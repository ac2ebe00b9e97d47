"""Packages, fetched projects, downloaded modules and parents that use an option too."""

import pytest

from tests.real_cmake import configure
from tests.rules.support import NO_COMPILER, left, project, rewrite, text_of
from tests.support import git, lay, read_tree, tool

OPTION = 'option(WITH_X "x" ON)\nif(WITH_X)\nendif()\n'
SHOW = 'message(STATUS "seen ${WITH_X}")\n'
# Under this minimum, option() drops a normal variable of its name.
OTTER = 'cmake_minimum_required(VERSION 3.10)\nproject(otter NONE)\noption(WITH_X "" OFF)\n' + SHOW
FETCH = "add_subdirectory(${ELSEWHERE} otter)\n"


def renamed(body, elsewhere, option="WITH_X"):
    """Gives the new tree, which prints what the old one does however the option is set."""
    folder = lay("elsewhere", elsewhere).as_posix()
    flags = [f"-DELSEWHERE={folder}", f"-DOtter_DIR={folder}"]
    before, after = (project(name, body, head=NO_COMPILER) for name in ("before", "after"))
    assert option in rewrite(after, prefix="P_").renames
    build = configure(after, *flags)
    assert build.seen == configure(before, *flags).seen != ""
    assert (option in build.cache, build.warnings) == (False, "")
    flipped = configure(before, *flags, f"-D{option}=OFF").seen
    assert configure(after, *flags, f"-D{option}=OFF").seen == flipped
    assert build.configure(f"-DP_{option}=OFF").seen == flipped
    return after


@pytest.mark.parametrize("code", [FETCH, "set(WITH_X 0)\n" + FETCH])
def test_a_fetched_project_that_declares_the_option_too_gets_its_value(code):
    root = renamed(OPTION + code, {"CMakeLists.txt": OTTER.replace("3.10", "3.13")})
    assert f"demo_set_old_names()\n{FETCH}demo_unset_old_names()\n" in text_of(root)


def test_a_fetched_project_gets_the_value_under_the_old_policy_too():
    renamed(OPTION + FETCH, {"CMakeLists.txt": OTTER})


def test_a_fetched_option_does_not_drop_a_value_that_the_project_forces():
    renamed(OPTION + 'set(WITH_X 7 CACHE BOOL "" FORCE)\n' + FETCH, {"CMakeLists.txt": OTTER})


def test_a_fetched_option_does_not_drop_the_value_of_a_wrappers_option():
    wrapper = 'macro(opt name)\noption(${name} "" ON)\nstring(LENGTH ${name} n)\nendmacro()\n'
    renamed(wrapper + "opt(WITH_X)\n" + SHOW + FETCH, {"CMakeLists.txt": OTTER})


def test_fetched_code_that_calls_a_wrapper_keeps_the_names_of_its_options():
    wrapper = 'macro(opt name)\noption(${name} "" ON)\nstring(LENGTH ${name} n)\nendmacro()\n'
    elsewhere = {"CMakeLists.txt": 'opt(ITS_OWN)\nmessage(STATUS "seen $CACHE{ITS_OWN}")\n'}
    renamed(wrapper + "opt(WITH_X)\n" + SHOW + FETCH, elsewhere)


def test_an_option_is_not_split_in_front_of_fetched_code():
    root = project("p", OPTION + "if(WIN32)\nset(WITH_X 1)\nendif()\n" + FETCH, head=NO_COMPILER)
    rewrite(root, rename={"WITH_X": "FAST"})
    folder = lay("elsewhere", {"CMakeLists.txt": OTTER}).as_posix()
    assert configure(root, f"-DELSEWHERE={folder}").seen == "ON"


def test_a_file_that_users_may_name_in_place_of_the_projects_gets_the_old_name():
    body = OPTION + 'set(HOOK ${CMAKE_SOURCE_DIR}/own.cmake CACHE FILEPATH "")\ninclude(${HOOK})\n'
    rewrite(root := project("p", body, {"own.cmake": "\n"}, NO_COMPILER), prefix="P_")
    hook = lay("elsewhere", {"hook.cmake": SHOW}) / "hook.cmake"
    assert configure(root, f"-DHOOK={hook.as_posix()}").seen == "ON"


def test_a_downloaded_module_and_its_commands_get_the_old_name():
    body = OPTION + "file(DOWNLOAD file://${ELSEWHERE}/m.cmake ${CMAKE_BINARY_DIR}/m.cmake)\n"
    body += "include(${CMAKE_BINARY_DIR}/m.cmake)\nset(WITH_X later)\nshow()\n"
    renamed(body, {"m.cmake": f"{SHOW}function(show)\n{SHOW}endfunction()\n"})


def test_an_include_with_a_computed_path_is_named_because_it_may_set_the_option():
    plan = rewrite(project("p", OPTION + "include(${SITE_SETTINGS})\n"), prefix="P_")
    assert "${SITE_SETTINGS} is only known when CMake runs" in left(plan)


def test_many_computed_readers_share_their_lines_and_each_sees_the_value_of_its_time():
    readers = 'message(STATUS "seen ${WITH_${kind}}")\n' * 6
    body = f"{OPTION}set(kind X)\n{readers}if(UNIX)\nset(WITH_X later)\n{readers}endif()\n{readers}"
    assert text_of(renamed(body, {})).count("set(WITH_X ") == 3


def test_a_later_rename_joins_the_options_that_fetched_code_gets():
    body = OPTION + 'option(WITH_Y "" ON)\nif(WITH_Y)\nendif()\n' + FETCH + "set(WITH_Y 0)\n"
    root = project("p", body + FETCH.replace("otter", "again"), head=NO_COMPILER)
    rewrite(root, rename={"WITH_X": "P_WITH_X"})
    rewrite(root, rename={"WITH_Y": "P_WITH_Y", "P_WITH_X": "NEWEST_X"})
    folder = lay("elsewhere", {"CMakeLists.txt": 'message(STATUS "seen ${WITH_X} ${WITH_Y}")'})
    assert configure(root, f"-DELSEWHERE={folder.as_posix()}").seen == "ON ON | ON 0"
    assert text_of(root).count("macro(demo_shared_option") == 1


def test_aliases_that_fetched_code_relies_on_are_not_removed():
    rewrite(root := project("p", OPTION + FETCH), prefix="P_")
    before = read_tree(root)
    assert "hands the old names to code from elsewhere" in left(rewrite(root, aliases="none"))
    assert read_tree(root) == before


def test_without_aliases_fetched_code_gets_a_copy():
    rewrite(root := project("p", OPTION + FETCH), prefix="P_", aliases="none")
    assert f'set(WITH_X "${{P_WITH_X}}")\n{FETCH}unset(WITH_X)\n' in text_of(root)


@pytest.mark.parametrize(
    ("option", "between"), [("USE_STATIC_OTTER", "set(a 1)\n"), ("WITH_X", "")]
)
def test_a_package_gets_an_option_that_is_named_after_it_or_stands_right_above(option, between):
    body = f'option({option} "" ON)\n{between}find_package(Otter CONFIG)\nif({option})\nendif()\n'
    root = renamed(body, {"OtterConfig.cmake": SHOW.replace("WITH_X", option)}, option)
    assert f"find_package(Otter CONFIG)\nunset({option})\n" in text_of(root)


@pytest.mark.parametrize(
    "code",
    [
        'option(WITH_OTTER "" ON)\nif(WITH_OTTER)\nfind_package(Otter)\nendif()\n',
        'option(WITH_X "" ON)\nfind_package(ZLIB)\nif(WITH_X)\nendif()\n',
        OPTION + "FetchContent_MakeAvailable(googletest)\n",
    ],
)
def test_no_old_name_is_set_for_what_has_no_use_for_it(code):
    rewrite(root := project("p", code), prefix="P_")
    assert "old names" not in (text := (root / "CMakeLists.txt").read_text())
    assert "old_names" not in text


def test_an_option_that_is_named_after_a_fetched_library_is_held_back():
    body = 'option(INSTALL_GTEST "" OFF)\nFetchContent_MakeAvailable(googletest)\n'
    assert "it is named after googletest" in left(rewrite(project("p", body), prefix="P_"))


def test_the_option_of_a_package_manager_is_held_back_even_if_it_is_asked_for():
    root = project("p", OPTION.replace("WITH_X", "HUNTER_ENABLED"))
    assert "package manager" in left(rewrite(root, rename={"HUNTER_ENABLED": "P_HUNTER"}))


def test_a_prefix_leaves_a_package_manager_and_a_bundled_project():
    files = {"contrib/z/CMakeLists.txt": NO_COMPILER.replace("demo", "z") + 'option(ASM "" ON)\n'}
    root = project("p", OPTION + 'option(HUNTER_ENABLED "")\nadd_subdirectory(contrib/z)\n', files)
    assert rewrite(root, prefix="P_").renames == {"WITH_X": "P_WITH_X"}


@pytest.mark.parametrize("how", ["STRINGS names/WITH_X all", "GLOB all RELATIVE ${here} names/*"])
def test_a_name_that_is_read_from_the_disk_gets_the_old_name(how):
    body = OPTION + f"set(here ${{CMAKE_SOURCE_DIR}}/names)\nfile({how})\nforeach(name ${{all}})\n"
    body += 'message(STATUS "seen ${${name}}")\nendforeach()\n'
    rewrite(root := project("p", body, {"names/WITH_X": "WITH_X\n"}, NO_COMPILER), prefix="P_")
    assert (configure(root).seen, configure(root, "-DP_WITH_X=OFF").seen) == ("ON", "OFF")


def test_a_parent_elsewhere_in_the_repository_holds_back_what_it_reads():
    library = project("repository/kite", OPTION + 'option(WITH_Y "" ON)\n', head=NO_COMPILER)
    body = "set(WITH_Y OFF)\nadd_subdirectory(../kite kite)\n" + SHOW
    app = project("repository/app", body, head=NO_COMPILER)
    git("init", "repository")
    git("-C", "repository", "add", ".")
    plan = rewrite(library, prefix="P_")
    assert plan.renames == {"WITH_Y": "P_WITH_Y"}
    assert "app/CMakeLists.txt:5 uses it" in left(plan)
    rewrite(library.parent, prefix="P_")
    assert configure(app, "-DWITH_X=OFF").seen == "OFF"


@pytest.mark.parametrize("call", ["DEFER CALL show_it", "CALL show_${kind}"])
def test_a_vendored_function_that_cmake_language_calls_gets_the_old_name(call):
    body = f"{OPTION}include(vendor/show.cmake)\nset(kind it)\ncmake_language({call})\n"
    files = {"vendor/show.cmake": f"function(show_it)\n{SHOW}endfunction()\n"}
    root = project("p", body, files, NO_COMPILER)
    assert "WITH_X" in rewrite(root, prefix="P_").renames
    assert configure(root).seen == "ON"


@pytest.mark.parametrize(
    ("body", "vendored"),
    [
        ("cmake_language(DEFER CALL include vendor/z.cmake)\n", SHOW),
        (
            "include(vendor/z.cmake)\n",
            f"function(late)\n{SHOW}endfunction()\ncmake_language(DEFER CALL late)\n",
        ),
    ],
)
def test_vendored_code_that_is_deferred_still_gets_the_old_name(body, vendored):
    root = project("p", OPTION + body, {"vendor/z.cmake": vendored}, NO_COMPILER)
    assert "WITH_X" in rewrite(root, prefix="P_").renames
    assert configure(root).seen == "ON"


def test_an_option_stays_if_the_project_asks_whether_the_user_gave_it():
    asking = (
        'get_property(help CACHE WITH_X PROPERTY HELPSTRING)\nif(help MATCHES "command line")\n'
    )
    plan = rewrite(project("p", asking + "endif()\n" + OPTION), prefix="P_")
    assert "given on the command line" in left(plan)


def test_a_parsed_argument_that_has_an_options_name_keeps_its_own_value():
    body = 'function(f)\nset(flags X)\ncmake_parse_arguments(WITH "${flags}" "" "" ${ARGN})\n'
    root = project("p", f"{OPTION}{body}{SHOW}endfunction()\nf()\n", head=NO_COMPILER)
    rewrite(root, prefix="P_")
    assert configure(root).seen == "FALSE"


def test_an_option_stays_that_a_check_may_declare_first_by_a_computed_name():
    body = (
        "foreach(header ${HEADERS})\n  check_include_file(${header}.h HAVE_${header})\n"
        'endforeach()\noption(HAVE_zlib "" OFF)\nmessage(${HAVE_zlib})\n'
    )
    assert "may set it" in left(rewrite(project("p", body), prefix="P_"))


def test_a_package_that_a_wrapper_finds_gets_the_option_that_is_named_after_it():
    body = 'option(Otter_X "" ON)\nif(Otter_X)\nendif()\n'
    body += "macro(find name)\nfind_package(${name})\nendmacro()\nfind(Otter)\n"
    rewrite(root := project("p", body, head=NO_COMPILER), rename={"Otter_X": "FAST"})
    folder = lay("otter", {"OtterConfig.cmake": 'message(STATUS "seen ${Otter_X}")\n'})
    assert configure(root, f"-DOtter_DIR={folder.as_posix()}").seen == "ON"


def test_an_included_file_of_another_name_holds_an_option_until_it_is_given_as_a_path():
    root = project("p", "include(more.txt)\n" + OPTION, {"more.txt": "set(WITH_X 1)\n"})
    assert "give it as a path too" in left(rewrite(root, prefix="P_"))
    tool("apply", "--prefix=P_", root, root / "more.txt")
    assert (root / "more.txt").read_text() == "set(P_WITH_X 1)\n"


@pytest.mark.parametrize(
    "filling",
    [
        'string(CONFIGURE "${text}" text)\n',
        'file(WRITE ${CMAKE_BINARY_DIR}/t "${text}")\nconfigure_file(${CMAKE_BINARY_DIR}/t c.h)\n'
        "file(READ ${CMAKE_BINARY_DIR}/c.h text)\n",
    ],
)
@pytest.mark.parametrize(
    "job",
    [{"prefix": "P_"}, {"remove_option": {"WITH_X": "ON"}, "standing_jobs": ("remove_option",)}],
)
def test_a_template_that_is_made_by_editing_a_file_gets_the_value(filling, job):
    body = OPTION + 'file(READ c.h.in text)\nstring(REPLACE undef cmakedefine text "${text}")\n'
    body += filling + 'message(STATUS "seen ${text}")\n'
    root = project("p", body, {"c.h.in": "#undef WITH_X"}, NO_COMPILER)
    assert rewrite(root, **job).changes
    assert configure(root).seen.strip() == "#define WITH_X"
