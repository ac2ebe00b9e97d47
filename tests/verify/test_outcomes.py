import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from codemods import Settings, run
from codemods.verify import Options, Outcome, verify_plan
from tests.real_cmake import version
from tests.support import CMAKE, require_compiler
from tests.verify.pairs import NO_COMPILER, compare, project, texts, verify

STOP = 'message(FATAL_ERROR "no zlib")\n'
PYTHON = Path(sys.executable).as_posix()


def writes(content):
    return f'file(WRITE ${{CMAKE_BINARY_DIR}}/out.txt "{content}")\n'


@pytest.mark.parametrize(
    ("before", "after", "outcome", "cause"),
    [
        (STOP, "", Outcome.REPAIRED, "the old tree does not configure"),
        ("", STOP, Outcome.BROKEN, "the new tree does not configure"),
        (STOP, STOP, Outcome.UNKNOWN, "neither tree configures"),
    ],
)
def test_a_tree_that_does_not_configure(before, after, outcome, cause):
    result = compare(before, after, head=NO_COMPILER)
    assert result.outcome is outcome
    assert cause in result.cause
    assert "CMakeLists.txt:3" in result.cause
    assert "no zlib" in result.cause


def test_without_cmake_it_cannot_tell():
    result = compare("", "", cmake="no-such-cmake")
    assert result.outcome is Outcome.UNKNOWN
    assert "no-such-cmake" in result.cause


def test_a_time_out_of_one_side_is_neither_broken_nor_repaired():
    sleep = "execute_process(COMMAND ${CMAKE_COMMAND} -E sleep 100)\n"
    result = compare(sleep, "", head=NO_COMPILER, timeout=0.5)
    assert result.outcome is Outcome.UNKNOWN
    assert "timed out after 0.5 s" in result.cause


def test_paths_their_hashes_and_the_time_are_no_difference():
    code = """
        string(MD5 hash "${CMAKE_BINARY_DIR}")
        string(MAKE_C_IDENTIFIER "${CMAKE_SOURCE_DIR}" word)
        string(TIMESTAMP now)
        get_filename_component(folder "${CMAKE_SOURCE_DIR}" NAME)
        add_custom_target(t${hash})
    """ + writes("${hash} ${word} ${now} ${folder}")
    result = compare(code, code, head=NO_COMPILER)
    assert (result.outcome, result.notes) == (Outcome.IDENTICAL, ())


def test_what_is_random_is_set_aside_but_hides_no_change_beside_it():
    code = f'execute_process(COMMAND "{PYTHON}" -c "import uuid; print(uuid.uuid4())"'
    code += " OUTPUT_VARIABLE id OUTPUT_STRIP_TRAILING_WHITESPACE)\n"
    same = compare(code + writes("a ${id}"), code + writes("a ${id}"), head=NO_COMPILER)
    assert same.outcome is Outcome.IDENTICAL
    assert "<build>/out.txt" in same.notes[0]
    changed = compare(code + writes("a ${id}"), code + writes("b ${id}"), head=NO_COMPILER)
    assert changed.outcome is Outcome.DIFFERENT


def test_only_the_given_configuration_is_covered():
    after = "if(X)\n  add_custom_target(t)\nendif()\n"
    assert compare("", after, head=NO_COMPILER).outcome is Outcome.IDENTICAL
    result = verify("before", "after", defines=["X=ON"], jobs=1)
    assert texts(result) == ["t: target was added"]


def test_each_preset_is_verified_and_its_build_folder_is_not_used():
    presets = [
        {"name": name, "generator": "Ninja", "binaryDir": "${sourceDir}/out", "cacheVariables": x}
        for name, x in (("plain", {}), ("extra", {"X": "ON"}))
    ]
    files = {"CMakePresets.json": json.dumps({"version": 2, "configurePresets": presets})}
    after = "if(X)\n  add_custom_target(t)\nendif()\n"
    result = compare("", after, files, NO_COMPILER, presets=["plain", "extra"])
    if version() < (3, 19):
        pytest.skip("this CMake has no presets")
    assert texts(result) == ["t: target was added [--preset extra]"]
    assert result.configurations == ("--preset plain", "--preset extra")
    assert not Path("after/out").exists()


def test_a_changed_file_that_cmake_never_read_is_named():
    project("before", "", {"win/CMakeLists.txt": "set(a 1)\n"}, NO_COMPILER)
    project("after", "", {"win/CMakeLists.txt": "set(a 2)\n"}, NO_COMPILER)
    assert "win/CMakeLists.txt" in verify("before", "after").notes[0]


def test_a_copy_of_a_changed_listfile_counts_unless_it_is_code_under_test():
    code = "include(used.cmake)\nfile(COPY used.cmake shipped.cmake DESTINATION .)\n"
    for side, value in (("before", 1), ("after", 2)):
        files = {f"{name}.cmake": f"set({name} {value})\n" for name in ("used", "shipped")}
        project(side, code, files, NO_COMPILER)
    (text,) = texts(verify("before", "after"))
    assert "shipped.cmake: command `set(shipped 1)` became `set(shipped 2)`" in text


def test_plans_can_be_verified_from_several_threads():
    code = "add_custom_target(t COMMAND echo $<1:a>)\n"
    plans = [run(project(name, code, head=NO_COMPILER), Settings()) for name in ("one", "two")]
    assert all(plan.changes for plan in plans)
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda plan: verify_plan(plan, Options(cmake=CMAKE)), plans))
    assert [result.outcome for result in results] == [Outcome.IDENTICAL] * 2


def test_a_plan_takes_only_its_own_project_along():
    project("other", "", {"marker": ""})
    code = "if(EXISTS ${CMAKE_SOURCE_DIR}/.${dot}./other)\n" + STOP + "endif()\n"
    plan = run(project("one", code + "set(a $<1:a>)\n", head=NO_COMPILER))
    assert verify_plan(plan, Options(cmake=CMAKE)).outcome is Outcome.IDENTICAL


def test_a_project_can_tell_its_first_configure():
    code = "if(NOT EXISTS ${CMAKE_BINARY_DIR}/CMakeCache.txt)\n  add_custom_target(@)\nendif()\n"
    result = compare(code.replace("@", "release"), code.replace("@", "debug"))
    assert texts(result) == ["debug: target was added", "release: target was removed"]


def test_a_full_disk_is_not_taken_for_a_broken_project(monkeypatch):
    result = compare("", 'message(FATAL_ERROR "x.h: No space left on device")\n', head=NO_COMPILER)
    assert (result.outcome, "is full" in result.cause) == (Outcome.UNKNOWN, True)
    usage = shutil.disk_usage(".")._replace(free=4096)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert "is full" in compare("", "", head=NO_COMPILER).cause


def test_the_projects_own_checks_are_never_shared():
    require_compiler()
    code = """
        include(CheckCSourceCompiles)
        check_c_source_compiles("int main(void) { return @; }" WORKS)
    """ + writes("${WORKS}")
    result = compare(code.replace("@", "0"), code.replace("@", "nope"))
    assert texts(result) == ["generated file <build>/out.txt: line `1` became ``"]


def test_a_file_with_a_random_name_hides_no_other():
    code = 'string(RANDOM LENGTH 20 name)\nfile(WRITE ${CMAKE_BINARY_DIR}/${name}.tmp "")\n'
    assert compare(code, code, head=NO_COMPILER).outcome is Outcome.IDENTICAL
    result = compare(code, code + writes(""), head=NO_COMPILER)
    assert "generated file <build>/out.txt was added" in texts(result)


def test_a_preset_that_cannot_be_used_is_never_a_pass():
    result = compare("", "", head=NO_COMPILER, presets=["nope"])
    assert result.outcome is Outcome.UNKNOWN
    assert ("3.19" if version() < (3, 19) else "File not found") in result.cause


def test_a_define_that_nothing_reads_is_named():
    code = "option(WITH_ZLIB help)\n"
    defines = ["WITH_ZLIB=ON", "WITH_ZILB=ON", "OTHER:BOOL=ON"]
    result = compare(code, code, head=NO_COMPILER, defines=defines)
    assert result.notes == ("Set with -D, but not used by either tree: OTHER, WITH_ZILB.",)


def test_a_change_for_a_build_type_that_was_not_compared_is_named():
    code = "add_custom_target(t COMMAND echo $<$<CONFIG:Release>:@>)\n"
    sides = (code.replace("@", word) for word in "ab")
    result = compare(*sides, head=NO_COMPILER, defines=["CMAKE_BUILD_TYPE=Debug"])
    assert result.outcome is Outcome.IDENTICAL
    assert "only Debug was compared" in result.notes[0]
    assert compare(code, code + "# more\n", head=NO_COMPILER).notes == ()


def test_a_copy_of_instructions_that_a_rename_rewrites_is_no_difference():
    code = "option(FAST help)\nfile(COPY docs DESTINATION .)\n"
    files = {f"docs/{name}": f"cmake -DFAST=ON # {name}\n" for name in ("a.md", "b.txt", "c.sh")}
    plan = run(project("p", code, files, NO_COMPILER), Settings(prefix="X_"))
    assert {"a.md", "b.txt", "c.sh"} <= {change.path.name for change in plan.changes}
    assert texts(verify_plan(plan, Options(cmake=CMAKE))) == []
