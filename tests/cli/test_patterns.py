import json
import re
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.bulk.support import Remote, bulk, manifest
from tests.real_cmake import configure
from tests.rules.support import NO_COMPILER, project
from tests.support import REPOSITORY, lay, tool

PAGE = (REPOSITORY / "docs/patterns.md").read_text(encoding="utf-8")
RECIPES = re.findall(r"```sh\n([^`]*)```\n```diff\n([^`]*)```", PAGE)
(SETTINGS,) = re.findall(r"```toml\n([^`]*)```", PAGE)
UNQUOTED = "add_compile_options($<$<CONFIG:Debug>:-g>)\n"
CALLS = """\
old_add_test(a a.c)
old_add_test(b b.c MANUAL)
old_add_test(c c.c) # cmake-codemod: ignore[new-test-macro]
file(GLOB ALL *.c)
"""
WITH_REWRITES = {"CMakeLists.txt": CALLS, ".cmake-codemod.toml": SETTINGS}


def listfile():
    return Path("CMakeLists.txt").read_text()


@pytest.mark.parametrize(("command", "diff"), RECIPES)
def test_a_recipe_makes_its_diff_and_keeps_the_build(command, diff):
    def side(other):
        return "".join(line[1:] for line in diff.splitlines(True) if line[0] != other)

    head = "enable_testing()\nmacro(add_unit_test n)\n  add_executable(${n} ${n}.c)\n"
    head += "  add_test(NAME ${n} COMMAND ${n})\nendmacro()\n"
    show = 'message(STATUS "seen ${SOURCES} ${CMAKE_C_FLAGS}")\n'
    root = project("p", head + side("+") + show)
    before = configure(root)
    tool(*shlex.split(command.replace("\\\n", ""))[1:], cwd=root)
    assert (root / "CMakeLists.txt").read_text().endswith(head + side("-") + show)
    after = configure(root)
    assert after.seen == before.seen
    # The form with NAME writes the same test with other quotes and a full path.
    assert after.generated == before.generated or "smoke" in diff


def test_a_search_runs_alone_and_fails_check_if_it_finds_a_call():
    lay(".", {**WITH_REWRITES, "CMakeLists.txt": CALLS + UNQUOTED})
    done = tool("check", "--find", "FILE(<a>...)", status=1)
    assert done.stdout == "CMakeLists.txt:4:1: find [found] file(GLOB ALL *.c)\n"
    assert "Checked 1 file: found 1 call." in done.stderr
    assert tool("check", "--find", "link_directories(<a>...)").stdout == ""


def test_apply_exits_with_1_if_a_call_is_left():
    lay(".", {"CMakeLists.txt": "f(a b)\nf(${LIST} b)\n"})
    tool("apply", "--find", "f(<a> <b>)", "--replace", "f(<b> <a>)", status=1)
    assert listfile() == "f(b a)\nf(${LIST} b)\n"


def test_a_second_find_is_refused_and_not_dropped():
    assert "give --find once" in tool("check", "--find=a()", "--find=b()", status=2).stderr


def test_the_rewrites_of_the_settings_file_are_rules():
    lay(".", WITH_REWRITES)
    assert "no-glob\n    Reports `file(GLOB <rest>...)`." in tool("rules").stdout
    (run,) = json.loads(tool("check", "--format=sarif", status=1).stdout)["runs"]
    results = [(each["ruleId"], each["level"], each["message"]["text"]) for each in run["results"]]
    assert results == [
        ("new-test-macro", "warning", "a still uses old_add_test"),
        ("no-glob", "warning", "list the sources"),
    ]
    assert "no-glob" in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    tool("check", "--skip=new-test-macro", "--skip=no-glob")
    tool("apply")
    assert listfile() == CALLS.replace("old_add_test(a ", "new_add_test(NAME a SOURCES ")
    tool("check", "--rule=new-test-macro")
    tool("check", status=1)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("[rewrite]\nname = 'a'", "start each rewrite with [[rewrite]]"),
        ("[[rewrite]]\nname = 'a'", "rewrite 1 needs the keys name and find"),
        ("[[rewrite]]\nname = 'a b'\nfind = 'f()'", "name must be a word"),
        ("[[rewrite]]\nname = 'a'\nfind = 'f()'\nreplaces = ''", "did you mean 'replace'?"),
        ("[[rewrite]]\nname = 'a'\nfind = 'f('", "the rewrite a: find 'f(': '(' has no ')'"),
        ("[[rewrite]]\nname = 'a'\nfind = 'f()'\nunless = 'g()'", "a pattern for f() too"),
        ("[[rewrite]]\nname = 'a'\nfind = 'f()'\n" * 2, "two rewrites are named a"),
        ("[[rewrite]]\nname = 'quote-genex'\nfind = 'f()'", "as a built-in rule is"),
    ],
)
def test_a_bad_rewrite_names_its_file_and_the_cause(settings, cause):
    lay(".", {"CMakeLists.txt": UNQUOTED, ".cmake-codemod.toml": settings})
    said = tool("apply", status=2).stderr
    assert (".cmake-codemod.toml" in said, cause in said, listfile()) == (True, True, UNQUOTED)


def test_cmake_catches_a_rewrite_that_changes_the_build_and_the_rest_is_kept():
    body = """\
        set(A ${A} a)
        function(more)
          set(A ${A} b PARENT_SCOPE)
        endfunction()
        more()
        add_custom_target(t echo ${A})
        """
    root = project("p", body, head=NO_COMPILER)
    swap = ["--find=set(<v> ${<v>} <items>...)", "--replace=list(APPEND <v> <items>...)"]
    tool("apply", root, *swap, "--verify", "--keep-verified", status=1)
    text = (root / "CMakeLists.txt").read_text()
    assert ("list(APPEND A a)" in text, "set(A ${A} b PARENT_SCOPE)" in text) == (True, True)


def test_bulk_commits_a_pattern_and_a_repositorys_own_rewrite():
    remote = Remote("lib", WITH_REWRITES)
    manifest(remote)
    bulk("--push", "--find=file(GLOB <a>...)", "--replace=file(GLOB_RECURSE <a>...)")
    assert remote.subjects() == ["Rewrite calls of file()"]
    assert remote.read() == CALLS.replace("GLOB", "GLOB_RECURSE")
    bulk("--push", "--branch=own", "--rule=new-test-macro")
    assert remote.subjects("own") == ["Replace old_add_test() with new_add_test()"]
    said = tool("bulk", "manifest.txt", "--workspace=ws", "--rule=quote-genx", status=2).stderr
    assert "did you mean 'quote-genex'?" in said


def test_a_backtick_in_a_pattern_does_not_end_its_code_in_a_pull_request():
    manifest(Remote("lib", {"CMakeLists.txt": NO_COMPILER + "say(a)\n"}))
    (row,) = bulk("--find=say(<a>)", '--replace=say("`" @team <a>)').values()
    page = MarkdownIt().render(Path("ws", row["pull_request"]["body_file"]).read_text())
    assert "<code>say(&quot;`&quot; @team &lt;a&gt;)</code>" in page


def test_bulk_skips_a_repositorys_own_rewrite():
    manifest(Remote("lib", WITH_REWRITES))
    assert bulk("--skip=new-test-macro")["lib"]["commits"] == []


def test_a_rule_that_no_repository_has_is_bad_usage():
    manifest(Remote("lib", WITH_REWRITES))
    said = tool("bulk", "manifest.txt", "--workspace=ws", "--rule=nonsense", status=2).stderr
    assert "no repository has such a rewrite" in said
