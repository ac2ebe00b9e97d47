"""What differs on Windows and macOS: generators, backslashes, and links without the privilege."""

import json
import os
from pathlib import Path

import pytest

import codemods
from codemods.verify import Options, Outcome, cmake, verify_plan
from codemods.verify.reading import ninja
from codemods.verify.reading.output import Output
from codemods.verify.reading.steps import step_facts
from tests.support import CMAKE, lay, symlink, tool
from tests.verify.pairs import NO_COMPILER, compare, project, texts, verify

STUDIO = "Visual Studio 17 2022"


def refusal(files=None, **options):
    mark = f'file(WRITE "{Path.cwd().as_posix()}/configured" "")\n'
    result = compare(mark, mark + "# new\n", files, NO_COMPILER, **options)
    assert (result.outcome, os.path.exists("configured")) == (Outcome.UNKNOWN, False)
    return result.cause


def presets(*listed, **more):
    return json.dumps({"version": 4, "configurePresets": listed, **more})


def test_a_generator_from_the_command_line_is_refused():
    project("p", "add_compile_options($<1:-g>)\n", head=NO_COMPILER)
    said = tool("apply", "--verify", "-GXcode", "p", status=2).stderr
    assert 'Xcode (from -G); pass -G Ninja, or -G "Unix Makefiles"' in said


def test_a_generator_from_the_environment_is_refused_unless_another_is_passed(monkeypatch):
    monkeypatch.setenv("CMAKE_GENERATOR", STUDIO)
    assert f"{STUDIO} (from CMAKE_GENERATOR); pass -G Ninja in a Visual Studio" in refusal()
    assert compare("", "# new\n", head=NO_COMPILER, generator="Ninja").passed


def test_a_generator_that_a_preset_inherits_is_refused_unless_another_is_passed():
    parents = [{"name": "plain"}, {"name": "apple", "generator": "Xcode"}]
    parents += [{"name": "ninja", "generator": "Ninja"}, {"name": "mac", "inherits": "apple"}]
    files = {
        "CMakePresets.json": presets(
            {"name": "p", "inherits": ["plain", "mac", "ninja"]}, include=["more.json"]
        ),
        "more.json": "\ufeff" + presets(*parents),
    }
    assert "Xcode (from the preset p)" in refusal(files, presets=["ninja", "p"])
    assert compare("", "# new\n", files, NO_COMPILER, presets=["p"], generator="Ninja").passed


@pytest.mark.parametrize("text", ["{", "[]", presets({"name": "p", "inherits": "p"})])
def test_a_faulty_preset_is_left_to_cmake(text):
    assert "Could not read presets" in refusal({"CMakePresets.json": text}, presets=["p"])


def test_the_systems_default_is_refused_where_there_is_no_ninja(monkeypatch):
    """The help is marked as on a machine with Visual Studio."""
    ask, find = cmake.CMake._ask, cmake.find_program

    def with_studio(self, *arguments):
        return ask(self, *arguments).replace("\n* ", f"\n* {STUDIO}   = Generates it.\n  ")

    monkeypatch.delenv("CMAKE_GENERATOR", raising=False)
    monkeypatch.setattr(cmake, "find_program", lambda name: name != "ninja" and find(name))
    monkeypatch.setattr(cmake.CMake, "_ask", with_studio)
    assert f"{STUDIO} (from CMake's default on this system); install Ninja" in refusal()


def test_a_ninja_file_for_windows_reads_as_one_for_linux():
    def facts(slash, shell):
        text = f"""
            rule CUSTOM_COMMAND
              command = $COMMAND
            build s/CMakeFiles/t: CUSTOM_COMMAND s/input
              COMMAND = {shell.format('echo "a  b"')}
            build s/CMakeFiles/edit_cache.util: CUSTOM_COMMAND
            build s/all: phony s/CMakeFiles/t
            build all: phony s/all
        """
        text = text.replace("/", slash).replace("\\C ", "/C ")
        output = Output(lay(".", {"build.ninja": text}), "copy", "copy")
        return step_facts(ninja.read_steps(output), {}, {"t"}, set())

    assert facts("\\", 'C:/system32/cmd.exe /C "{}"') == facts("/", "{}")


def test_a_generated_files_line_ends_are_compared_apart_from_its_lines():
    for side, style in (("before", "LF"), ("after", "CRLF")):
        code = f"configure_file(t.in t.h NEWLINE_STYLE {style})\n"
        project(side, code, {"t.in": f"same\n{side}\n"}, NO_COMPILER)
    assert sorted(texts(verify("before", "after"))) == [
        "generated file <build>/t.h: line `before` became `after`",
        "generated file <build>/t.h: line end LF became CRLF",
    ]


def test_a_command_in_a_folder_is_compared_word_by_word_and_shown_without_the_copys_path():
    for side, spaces in (("before", " "), ("after", "  ")):
        code = f'add_custom_target(t ALL COMMAND echo "a{spaces}b" VERBATIM)\n'
        project(side, "add_subdirectory(s)\n", {"s/CMakeLists.txt": code}, NO_COMPILER)
    (said,) = texts(verify("before", "after"))
    assert said.startswith("t: ") and "s/CMakeFiles/t" in said and "a  b" in said
    assert "cmakecodemodcopy" not in said


@pytest.mark.parametrize(
    ("link", "target", "include"),
    [("link.cmake", "real/x.cmake", "link.cmake"), ("link", "real", "link/x.cmake")],
)
def test_a_change_behind_a_link_is_seen_without_the_privilege_to_make_one(
    link, target, include, monkeypatch
):
    def refuse(*_):
        raise OSError("A required privilege is not held by the client")

    root = project("p", f"include({include})\n", {"real/x.cmake": "option(A old)\n"}, NO_COMPILER)
    symlink(root / link, target)
    symlink(root / "loop", ".")
    monkeypatch.setattr(os, "symlink", refuse)
    change = codemods.FileChange(root / "real/x.cmake", b"option(A old)\n", b"option(A new)\n")
    result = verify_plan(codemods.run(root)._replace(changes=(change,)), Options(cmake=CMAKE))
    assert (texts(result), result.notes) == (["cache entry A: help old became new"], ())
    assert (result.coverage.changed, result.coverage.ran) == (1, 1)
