import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codemods.engine.patch import hunks
from tests.support import CAFE, HEAD, lay, read_tree, require, tool

USE = b"add_definitions(${LLVM_DEFINITIONS})"
FILES = {
    "CMakeLists.txt": HEAD.replace("\n", "\r\n").encode() + b'option(X "caf\xe9")\r\n' + USE,
    "a b/c.cmake": b"\xef\xbb\xbfset(a $<1:b>)\r\n\rset(b)\n",
    CAFE + ('"' if os.name == "posix" else "") + "/d.cmake": b"set(a $<1:b>)",
}


@pytest.mark.parametrize("applier", [["git", "apply"], ["patch", "--binary", "-p1"]])
def test_the_patch_gives_what_apply_writes(applier):
    require(applier[0])
    patched, written = lay("patched", FILES), lay("written", FILES)
    for arguments in (["--prefix=P_"], ["--aliases=none"]):
        patch = tool("apply", "--dry-run", *arguments, cwd=patched, text=False).stdout
        subprocess.run(applier, input=patch, cwd=patched, check=True, capture_output=True)
        tool("apply", *arguments, cwd=written, text=False)
        assert read_tree(patched) == read_tree(written)


@given(st.lists(st.integers(0, 9)), st.lists(st.integers(0, 9)))
def test_hunks_turn_the_old_lines_into_the_new(old, new):
    result = list(old)
    for _, i1, i2, j1, j2 in reversed([code for hunk in hunks(old, new) for code in hunk]):
        result[i1:i2] = new[j1:j2]
    assert result == new


def test_unchanged_lines_stay_out_of_a_long_change_in_which_every_line_repeats():
    old, new = [], ["added"]
    for number in range(300):
        old += [f"if(A{number})", "endif()"]
        new += [f"if(X_A{number})", "endif()"]
    removed = []
    for hunk in hunks(old, new):
        for tag, start, end, _, _ in hunk:
            removed += old[start:end] if tag != "equal" else []
    assert removed == old[::2]
