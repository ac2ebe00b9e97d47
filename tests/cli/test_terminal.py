"""What a person sees and types, through a real pseudo-terminal."""

import os
import re

import pexpect
import pytest

from tests.support import HEAD, PROGRAM, lay, needs_posix, read_tree

pytestmark = needs_posix("a pseudo-terminal")

FILES = {
    "CMakeLists.txt": HEAD + 'option(X "")\nset(a $<1:a>)\nset(b $<1:b>)\nadd_subdirectory(s)\n',
    "s/CMakeLists.txt": "if(X)\n  set(c $<1:c>)\nendif()\n",
}


def spawn(*arguments, **environment):
    environment = {**os.environ, "TERM": "xterm", **environment}
    command = [*PROGRAM[1:], *arguments]
    return pexpect.spawn(
        PROGRAM[0], command, env=environment, dimensions=(40, 80), encoding="utf-8"
    )


def review(keys):
    root = lay(".", FILES)
    child = spawn("apply", "--interactive", "--prefix=P_")
    for key in keys:
        child.expect("Accept this change")
        child.sendintr() if key == "^" else child.sendline(key)
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus, {name: data.decode() for name, data in read_tree(root).items()}


@pytest.mark.parametrize(
    ("keys", "quoted", "is_renamed"),
    [
        ("ynyn", "ac", False),
        ("nay", "bc", True),
        ("dy", "", True),
        ("yq", "a", False),
        ("abn?yyn", "bc", False),
    ],
)
def test_review(keys, quoted, is_renamed):
    status, files = review(keys)
    text = "".join(files[name] for name in FILES)
    assert (status, "".join(re.findall(r'"\$<1:(.)>"', text))) == (0, quoted)
    assert (text.count("P_X"), len(files)) == ((2, 3) if is_renamed else (0, 2))


def test_ctrl_c_writes_nothing():
    assert review("yy^") == (130, FILES)


def test_the_diff_is_coloured_fits_and_keeps_text_as_text():
    lay(".", {"[red]\x1b[2J.cmake": f"set(a $<1:b> [bold]{'x' * 150}) # \x1b]0;title\x07\n"})
    screen = spawn("apply", "--dry-run").read()
    plain = re.sub(r"\x1b\[[\d;]*m", "", screen)
    assert re.search(r'\x1b\[1;7;32m"', screen)
    assert all(text in plain for text in ("[red]\\x1b[2J.cmake", "[bold]", "quote-genex style:"))
    assert ("\x1b" in plain, max(map(len, plain.splitlines()))) == (False, 80)


def test_colour_can_be_turned_off():
    lay(".", FILES)
    assert "\x1b" not in spawn("apply", "--dry-run", NO_COLOR="1").read()
    assert "\x1b" not in spawn("check", "--color=never").read()
    assert "\x1b" in spawn("check", "--color=always", NO_COLOR="1").read()


def test_a_long_helper_does_not_push_the_edit_off_the_screen():
    uses = "add_definitions(${LLVM_DEFINITIONS})\n" * 2
    lay(".", {"CMakeLists.txt": HEAD + "add_subdirectory(a)\n", "a/CMakeLists.txt": uses})
    child = spawn("apply", "--interactive", NO_COLOR="1")
    child.expect("Accept this change")
    screen = "\n".join(child.before.splitlines()[-24:])
    child.close()
    assert "- add_definitions(" in screen
    assert "filter-llvm-definitions" in screen


@pytest.mark.parametrize(("key", "expected"), [("n", "${A}${B}"), ("y", "${B}${A}")])
def test_the_halves_of_a_swap_are_one_question(key, expected):
    root = lay(".", {"CMakeLists.txt": HEAD + "set(A 1)\nset(B 2)\nmessage(${A}${B})\n"})
    child = spawn("apply", "--interactive", "--rename-variable=A=B", "--rename-variable=B=A")
    child.expect("Accept this change")
    child.sendline(key)
    assert child.expect([pexpect.EOF, "Accept this change"]) == 0
    child.close()
    assert expected in (root / "CMakeLists.txt").read_text()
