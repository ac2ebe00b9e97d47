import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from codemods.cli import run_command_line
from tests.bulk.support import Remote, manifest, plugin, posix_only
from tests.support import PROGRAM, tool

BULK = ["bulk", "manifest.txt", "--workspace=ws"]


@pytest.mark.parametrize(
    ("arguments", "entry", "message"),
    [
        (["--branch=a b"], "", "'a b' is not a valid branch name"),
        (["--branch=-f"], "", "'-f' is not a valid branch name"),
        (["--shard=0/2"], "", "--shard takes I/N"),
        (["--push-interval=nan"], "", "--push-interval takes a number"),
        (["--rule=quote-genx"], "", "error: there is no rule 'quote-genx'; did you mean"),
        (["--rename=A=X", "--rename=B=X"], "", "X"),
        (["--plugin=absent.py"], "", "absent.py: cannot read the plugin"),
        (["-DX=1"], "", "-D needs --verify"),
        (["--verify", "--cmake=absent"], "", "cannot find CMake (absent)"),
        (["--workspace=manifest.txt"], "", "the workspace must be a folder"),
        ([], "skip = ['quote-gen']", "repository 1: there is no rule 'quote-gen'"),
        ([], "verify = ['--presets=x']", "repository 1: verify: No such option"),
        ([], "verify = ['--source-dir=..']", "must be a folder inside the repository"),
    ],
)
def test_bad_usage_is_one_error_before_any_work(arguments, entry, message, capsys):
    manifest(f"[[repository]]\npath = 'lib'\n{entry}")
    assert run_command_line([*BULK, *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not Path("ws").exists()


def test_json_alone_goes_to_standard_output_and_the_manifest_may_be_piped():
    noisy = plugin('print("noise"); return []')
    arguments = ["bulk", "-", "--workspace=ws", "--format=json", "--plugin", noisy]
    done = tool(*arguments, input=Remote("lib").url)
    assert json.loads(done.stdout) == json.loads(Path("ws/report.json").read_bytes())
    assert "[1/1] lib: committed" in done.stderr


@posix_only
def test_a_path_with_an_accent_works_in_an_ascii_locale():
    manifest(Remote("caf\xe9").path)
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "1 pushed" in tool(*BULK, "--push", env=os.environ | ascii_only).stderr


def test_rows_are_plain_text_with_failures_last():
    manifest("[red]\x1b[2Jgone", Remote("lib"))
    first, second, cause = tool(*BULK, status=1).stdout.splitlines()
    assert first.split() == "committed lib 1 change in 1 file".split()
    assert second == "failed     [red]\\x1b[2Jgone"
    assert "the repository does not exist" in cause and "\x1b" not in cause


@posix_only
def test_a_terminal_shows_a_live_table():
    import pexpect

    manifest(Remote("[bold]lib"))
    waiting = plugin(
        '[time.sleep(0.02) for _ in iter(pathlib.Path("../../../../go").exists, True)]; return []'
    )
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "1"}
    arguments = [*PROGRAM[1:], *BULK, f"--plugin={waiting}"]
    child = pexpect.spawn(PROGRAM[0], arguments, dimensions=(24, 80), env=environment, timeout=60)
    with child:
        child.expect(r"running +\[bold\]lib +rewriting")
        Path("go").touch()
        child.expect("1 repository: 1 committed")
        child.expect(pexpect.EOF)
    assert child.exitstatus == 0


def test_help_does_not_load_the_machinery():
    code = "import sys, codemods.cli as c; c.run_command_line(['--help']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "bulk-merge" in done.stdout
    assert "codemods.bulk" not in done.stdout
