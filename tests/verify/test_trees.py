"""The copies hold what the project needs, and nothing leads back to the user's files."""

import os
import tempfile
from pathlib import Path

import pytest

from codemods.verify import Options, Outcome, verify_revision, verify_trees
from codemods.verify.trees import stand_ins
from tests.real_cmake import version
from tests.support import CAFE, CMAKE, git, lay, needs_posix, symlink
from tests.verify.pairs import NO_COMPILER, compare, project, texts, verify

OPTIONS = Options(cmake=CMAKE)


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("scratch space")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert list(folder.iterdir()) == []


def commit(root):
    git("init", "-q", cwd=root)
    git("add", "-A", cwd=root)
    git("commit", "-qm", "state", cwd=root)


def everything(root):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in root.rglob("*") if p.is_file()}


def test_a_project_that_writes_into_its_sources_changes_only_the_copy(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    code = """
        file(APPEND ${CMAKE_SOURCE_DIR}/a.c more)
        file(REMOVE_RECURSE ${CMAKE_SOURCE_DIR}/b.c ${CMAKE_SOURCE_DIR}/old)
        file(WRITE ${CMAKE_SOURCE_DIR}/new/file.h text)
        file(WRITE ${CMAKE_SOURCE_DIR}/../shared/file.h text)
        file(WRITE ${CMAKE_SOURCE_DIR}/absolute text)
        file(WRITE ${CMAKE_SOURCE_DIR}/outside/file.h text)
        file(WRITE ${CMAKE_SOURCE_DIR}/.git/hooks/pre-commit text)
        file(WRITE ${GIVEN}/file.h text)
        set(CMAKE_EXPORT_PACKAGE_REGISTRY ON)
        export(PACKAGE demo)
    """
    files = {"old/x": "", "build/CMakeCache.txt": "mine", "build/CMakeFiles/x": ""}
    root = project("my project", code, files, NO_COMPILER)
    lay(".", {"shared/file.h": "mine", "elsewhere/file.h": "mine"})
    symlink(root / "absolute", root / "m.c")
    symlink(root / "outside", tmp_path / "elsewhere")
    symlink(root / "loop", tmp_path)
    commit(root)
    was = everything(tmp_path)
    result = verify(root, root, defines=[f"GIVEN={root}/given"], jobs=1)
    assert (result.outcome, result.cause, texts(result)) == (Outcome.IDENTICAL, None, [])
    assert everything(tmp_path) == was


def test_cmake_works_in_the_build_folder_where_git_and_relative_defines_still_work():
    code = """
        execute_process(COMMAND git rev-parse --show-toplevel OUTPUT_FILE top.txt)
        file(READ ${CMAKE_BINARY_DIR}/top.txt top)
        if(NOT top STREQUAL "${CMAKE_SOURCE_DIR}\\n" OR NOT EXISTS "${GIVEN}")
          message(FATAL_ERROR "${top} ${GIVEN}")
        endif()
    """
    commit(project("p", code, head=NO_COMPILER))
    result = verify("p", "p", defines=["GIVEN=./a.c"])
    assert (result.outcome, result.cause) == (Outcome.IDENTICAL, None)


def test_an_output_in_the_sources_is_compared_even_if_it_is_up_to_date():
    for side in ("before", "after"):
        code = f"set(V {side})\nconfigure_file(v.in ${{CMAKE_SOURCE_DIR}}/version.h)\n"
        project(side, code, {"v.in": "@V@\n", "version.h": f"{side}\n"}, NO_COMPILER)
    assert texts(verify("before", "after")) == [
        "generated file <source>/version.h: line `before` became `after`"
    ]


@pytest.mark.parametrize(
    "reach",
    [
        "include(../common/x.cmake)",
        "set(name common)\ninclude(${CMAKE_SOURCE_DIR}/../${name}/x.cmake OPTIONAL)",
        "get_filename_component(up ${CMAKE_SOURCE_DIR} DIRECTORY)\ninclude(${up}/common/x.cmake)",
    ],
)
def test_each_side_has_its_own_neighbours(reach):
    for side in ("before", "after"):
        project(f"{side}/app", reach + "\n", head=NO_COMPILER)
        lay(side, {"common/x.cmake": f"add_custom_target({side})\n"})
    assert texts(verify("before/app", "after/app")) == [
        "after: target was added",
        "before: target was removed",
    ]


def test_one_side_is_not_taken_for_a_neighbour_of_the_other():
    code = "include_directories(..)\nadd_custom_target(after)\n"
    result = compare(code, code + "add_custom_target(before)\n", head=NO_COMPILER)
    assert (texts(result), result.notes) == (["before: target was added"], ())


def test_a_large_neighbour_is_copied_once_cmake_looks_for_it():
    code = "set(name big)\ninclude(${CMAKE_SOURCE_DIR}/../${name}/x.cmake OPTIONAL)\n"
    for side in ("before", "after"):
        project(f"{side}/app", code, head=NO_COMPILER)
        lay(f"{side}/big", {"x.cmake": f"option(A {side})\n", **{f"f{n}": "" for n in range(300)}})
    assert texts(verify("before/app", "after/app")) == ["cache entry A: help before became after"]


def test_source_dir_takes_the_whole_monorepo():
    code = "string(REPEAT . 2 up)\ninclude(${up}/common/x.cmake)\n"
    for side in ("before", "after"):
        project(f"{side}/app", code, {"../common/x.cmake": f"option(A {side})\n"}, NO_COMPILER)
    assert "--source-dir" in verify("before", "after").cause
    result = verify("before", "after", source_dir=Path("app"))
    assert texts(result) == ["cache entry A: help before became after"]


def test_a_listfile_read_by_its_absolute_path_is_not_taken_for_proof():
    root = project("p", f'include("{Path.cwd().as_posix()}/p/x.cmake")\n', {"x.cmake": ""})
    commit(root)
    lay(root, {"x.cmake": "add_custom_target(t)\n"})
    result = verify_revision(root, "HEAD", OPTIONS)
    assert result.outcome is Outcome.UNKNOWN
    assert "absolute path" in result.cause


@pytest.mark.parametrize("use", ["file(GLOB_RECURSE seen test/*)", "file(READ test/data/a seen)"])
def test_stand_ins_for_test_data_do_not_show(use, monkeypatch):
    monkeypatch.setattr(stand_ins, "WORTHWHILE_FROM", 1)
    code = use + '\nset(SEEN "${seen}" CACHE STRING "")\n'
    project("before", code, {"test/data/a": "one"}, NO_COMPILER)
    project("after", code, {"test/data/a": "two", "test/data/b": ""}, NO_COMPILER)
    (text,) = texts(verify("before", "after"))
    assert ("one became two" if "READ" in use else "<source>/test/data/b") in text


def test_an_error_from_the_progress_callback_stops_cmake():
    def progress(what, _done, _total):
        if Path("started").exists():
            raise RuntimeError(what)

    code = f'file(TOUCH "{Path.cwd().as_posix()}/started")\n'
    code += "execute_process(COMMAND ${CMAKE_COMMAND} -E sleep 1000)\n"
    root = project("p", code, head=NO_COMPILER)
    with pytest.raises(RuntimeError, match="Co"):
        verify_trees(root, root, OPTIONS, progress)


def test_a_revision_has_its_own_files_and_the_ignored_ones():
    code = """
        include(local.cmake)
        file(GLOB_RECURSE found RELATIVE ${CMAKE_SOURCE_DIR} parts/*)
        foreach(part ${found})
          string(MAKE_C_IDENTIFIER ${part} name)
          add_custom_target(${name})
        endforeach()
        execute_process(COMMAND git describe --always --dirty OUTPUT_VARIABLE version
          WORKING_DIRECTORY ${CMAKE_SOURCE_DIR} RESULT_VARIABLE failed)
        if(failed)
          message(FATAL_ERROR "no version")
        endif()
        file(WRITE ${CMAKE_BINARY_DIR}/version.h "${version}")
    """
    files = {"parts/gone/x": "", "local.cmake": "", ".gitignore": "local.cmake\n"}
    root = project("repository/app", code, files, NO_COMPILER)
    commit(root.parent)
    lay(root, {"parts/committed": ""})
    commit(root.parent)
    lay(root, {"parts/untracked": "", "a.c": "changed"})
    (root / "parts/gone/x").unlink()
    was = everything(root.parent)
    assert texts(verify_revision(root, "HEAD~1", OPTIONS)) == [
        "parts_committed, parts_untracked: target was added",
        "parts_gone_x: target was removed",
    ]
    assert everything(root.parent) == was


def test_a_link_that_was_only_touched_is_no_change_since_the_revision():
    lay(".", {"common/x.cmake": ""})
    root = project("p", "include(common/x.cmake)\n", head=NO_COMPILER)
    symlink(root / "common", "../common")
    commit(root)
    os.utime(root / "common", (1, 1), follow_symlinks=False)
    assert verify_revision(root, "HEAD", OPTIONS).outcome is Outcome.IDENTICAL


def test_a_revision_has_its_submodules_as_they_were():
    commit(lay("library", {"x.cmake": "add_custom_target(old)\n"}))
    root = project("p", "include(library/x.cmake)\n", head=NO_COMPILER)
    commit(root)
    git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library", cwd=root)
    commit(root)
    commit(lay(root / "library", {"x.cmake": "add_custom_target(new)\n"}))
    assert texts(verify_revision(root, "HEAD", OPTIONS)) == [
        "new: target was added",
        "old: target was removed",
    ]


@pytest.mark.parametrize("revision", ["nope", "--all", ""])
def test_an_unknown_revision_is_named(revision):
    commit(project("p", ""))
    assert f"no revision '{revision}'" in verify_revision("p", revision, OPTIONS).cause


@needs_posix("file names")
def test_odd_files_do_not_matter():
    root = project("before", "", head=NO_COMPILER)
    os.mkfifo(root / "pipe")
    symlink(root / "dangling", "/nowhere")
    (root / f"{CAFE}.cmake").write_bytes(b"# \xff\n")
    code = 'add_custom_target(t COMMAND echo "é: $$ #" VERBATIM)\n'
    assert compare(code, code, head=NO_COMPILER).outcome is Outcome.IDENTICAL


@pytest.mark.parametrize(
    ("link", "target", "include"),
    [
        ("app/own.cmake", "../common/x.cmake", "own.cmake"),
        ("app/own", "../common", "own/x.cmake"),
        ("beside", "common", "../beside/x.cmake"),
    ],
)
@pytest.mark.parametrize("source_dir", [None, Path("app")])
def test_a_change_behind_a_link_out_of_the_project_is_caught(link, target, include, source_dir):
    root = project("repository/app", f"include({include})\n", head=NO_COMPILER)
    lay(root.parent, {"common/x.cmake": "option(A old)\n"})
    symlink(root.parent / link, target)
    commit(root.parent)
    lay(root.parent, {"common/x.cmake": "option(A new)\n"})
    result = verify_revision(root, "HEAD", OPTIONS._replace(source_dir=source_dir))
    assert (texts(result), result.notes) == (["cache entry A: help old became new"], ())


def test_a_listfile_read_through_a_link_counts_as_read():
    for side in ("before", "after"):
        root = project(side, "include(link.cmake)\n", {"x.cmake": f"# {side}\n"}, NO_COMPILER)
        symlink(root / "link.cmake", "x.cmake")
    assert verify("before", "after").notes == ()


def test_an_original_read_through_a_link_is_not_taken_for_proof():
    root = project("p", f'include("{Path.cwd().as_posix()}/link/x.cmake")\n', {"x.cmake": ""})
    symlink("link", root)
    commit(root)
    lay(root, {"x.cmake": "add_custom_target(t)\n"})
    assert "absolute path" in verify_revision(root, "HEAD", OPTIONS).cause


@pytest.mark.parametrize("mark", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_is_caught(mark):
    root = project("p", "", head=NO_COMPILER)
    commit(root)
    git("update-index", mark, "CMakeLists.txt", cwd=root)
    project("p", "add_custom_target(t)\n", head=NO_COMPILER)
    was = everything(root)
    assert texts(verify_revision(root, "HEAD", OPTIONS)) == ["t: target was added"]
    assert everything(root) == was


def test_a_revision_lacks_a_repository_that_was_cloned_into_the_tree():
    root = project("p", "include(vendor/x.cmake OPTIONAL)\n", head=NO_COMPILER)
    commit(root)
    commit(lay(root / "vendor", {"x.cmake": "add_custom_target(t)\n"}))
    assert texts(verify_revision(root, "HEAD", OPTIONS)) == ["t: target was added"]


def test_a_relative_define_can_start_from_the_working_directory():
    lay(".", {"deps/x.cmake": ""})
    code = "include(${DEPS}/x.cmake)\n"
    result = compare(code, code, head=NO_COMPILER, defines=["DEPS=./deps"])
    assert (result.outcome, result.cause) == (Outcome.IDENTICAL, None)


def test_what_a_package_manager_left_in_a_build_folder_can_be_used():
    files = {
        "CMakeUserPresets.json": '{"version": 4, "include": ["build/conan/presets.json"]}',
        "build/conan/presets.json": '{"version": 3, "configurePresets": [{"name": "conan"}]}',
        "build/conan/toolchain.cmake": "",
        "build/CMakeCache.txt": "",
        "build/CMakeFiles/x": "",
    }
    toolchain = "CMAKE_TOOLCHAIN_FILE=build/conan/toolchain.cmake"
    presets = [] if version() < (3, 19) else ["conan"]
    result = compare("", "", files, NO_COMPILER, presets=presets, defines=[toolchain])
    assert (result.outcome, result.cause) == (Outcome.IDENTICAL, None)
