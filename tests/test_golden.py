import shutil

import pytest

from tests.real_cmake import configure
from tests.support import REPOSITORY, read_tree, tool

GOLDEN = REPOSITORY / "golden"


@pytest.mark.parametrize("case", sorted(str(p.relative_to(GOLDEN)) for p in GOLDEN.glob("*/*")))
def test_case(case, tmp_path):
    copy = shutil.copytree(GOLDEN / case, tmp_path / "case")
    tool("apply", copy / "before")
    assert read_tree(copy / "before") == read_tree(copy / "after")
    tool("check", copy / "after")
    assert configure(copy / "after").warnings == ""
