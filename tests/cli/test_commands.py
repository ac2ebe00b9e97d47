import json
import os
import subprocess

import pytest

import codemods
from tests.support import HEAD, PROGRAM, lay, needs_posix, read_tree, tool

BEFORE, AFTER = "set(a $<1:b>)\n", 'set(a "$<1:b>")\n'


def test_exit_statuses():
    root = lay("p", {"a.cmake": BEFORE, "left.cmake": "unknown($<1:a b>)\n"})
    before = read_tree(root)
    assert "p/a.cmake:1:7: quote-genex [fixable]" in tool("check", "p", status=1).stdout
    assert tool("apply", "--dry-run", "p").stdout.startswith("--- a/p/a.cmake")
    assert read_tree(root) == before
    assert "made 1 change in 1 file, 1 left for you" in tool("apply", "p").stderr
    assert "[left]" in tool("check", "p").stdout


def test_a_broken_file_stays_while_the_others_go_on():
    root = lay(".", {"a.cmake": BEFORE, "bad.cmake": BEFORE + "  oops\n"})
    assert "bad.cmake:2:7: expected '('" in tool("apply", status=2).stderr
    assert read_tree(root) == {"a.cmake": AFTER.encode(), "bad.cmake": f"{BEFORE}  oops\n".encode()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check missing", "missing: no such file"),
        ("apply --rule quote-genx", "did you mean 'quote-genex'"),
        ("apply --rename X", "OLD=NEW"),
        ("apply --rename-map missing.toml", "missing.toml: cannot read"),
        ("apply --interactive", "needs a terminal"),
        ("apply --plugin missing.py", "cannot read the plugin"),
        ("apply --save-map missing/map.toml", os.path.join("missing", "map.toml")),
        ("rules nothing", "there is no rule"),
        ("check --jobs 0", "--jobs"),
    ],
)
def test_bad_usage(arguments, message):
    root = lay(".", {"a.cmake": BEFORE})
    assert message in tool(*arguments.split(), status=2, input="").stderr
    assert read_tree(root) == {"a.cmake": BEFORE.encode()}


def test_version_and_completion():
    assert tool("--version").stdout == f"cmake-codemod {codemods.__version__}\n"
    assert "_CMAKE_CODEMOD_COMPLETE" in tool("completion", "zsh").stdout
    asking = {"COMP_WORDS": "cmake-codemod apply --rule q", "COMP_CWORD": "3"}
    environment = {**os.environ, **asking, "_CMAKE_CODEMOD_COMPLETE": "bash_complete"}
    assert tool(env=environment).stdout == "plain,quote-genex\n"


def test_standard_input_is_filtered_as_the_named_file():
    lay(".", {"CMakeLists.txt": HEAD + "function(f)\nadd_library(l ${ARGN})\nendfunction()\n"})
    source = b"f($<1:a b>) # caf\xe9\r\n"
    done = tool("apply", "-", "--stdin-filename=s/CMakeLists.txt", input=source, text=False)
    assert done.stdout == b'f("$<1:a;b>") # caf\xe9\r\n'
    assert tool("apply", "-", input="f(", status=2).stdout == "f("


def test_stat():
    lay(".", {"a.cmake": BEFORE * 2, "b.cmake": "unknown($<1:a b>)\n"})
    rows = [line.split() for line in tool("check", "--stat", status=1).stdout.splitlines()]
    assert ["2", "1", "quote-genex"] in rows
    assert rows[-2:] == [["2", "0", "a.cmake"], ["0", "1", "b.cmake"]]


def test_a_closed_pipe_ends_the_run_quietly():
    lay(".", {"a.cmake": BEFORE})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, "apply", "-n"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@needs_posix("closing a descriptor between fork and exec")
@pytest.mark.parametrize("descriptor", [1, 2])
def test_a_closed_output_does_not_stop_the_work(descriptor):
    root = lay(".", {"a.cmake": BEFORE})
    closing = {"preexec_fn": lambda: os.close(descriptor)}
    tool("check", "--format=json", status=1, **closing)
    tool("apply", **closing)
    assert read_tree(root) == {"a.cmake": AFTER.encode()}


@needs_posix("closing a descriptor between fork and exec")
@pytest.mark.parametrize("command", ["apply -", "apply -i", "bulk - --workspace=ws"])
def test_a_closed_input_is_an_error_where_it_is_needed(command):
    done = tool(*command.split(), status=2, preexec_fn=lambda: os.close(0))
    assert "input is closed" in done.stderr or "needs a terminal" in done.stderr


def test_json():
    lay(".", {"a.cmake": BEFORE, "bad.cmake": "f("})
    report = json.loads(tool("check", "--format=json", status=2).stdout)
    (finding,), (error,) = report["findings"], report["errors"]
    assert report["version"] == 1
    assert finding.items() >= {"path": "a.cmake", "line": 1, "column": 7, "fixed": True}.items()
    assert error == {"path": "bad.cmake", "line": 1, "column": 2, "message": "'(' has no ')'"}


def test_a_locale_without_the_character():
    lay(".", {"a.cmake": "unknown($<1:ж b>)\n"})
    environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "\\u0436" in tool("check", env=environment).stdout
