"""The list of variables against the manual that comes with the `cmake` package."""

import re
from pathlib import Path

import cmake

from codemods.language import is_in_manual

MANUAL = next(Path(cmake.CMAKE_DATA).glob("share/cmake-*/Help"))


def test_every_variable_with_a_page_is_known():
    pages = (path.read_text(encoding="utf-8") for path in MANUAL.glob("variable/CMAKE_*.rst"))
    names = [re.sub("<[^>]+>", "X", re.search(r"(?m)^CMAKE_\S+", page)[0]) for page in pages]
    assert len(names) > 500
    assert [name for name in names if not is_in_manual(name)] == []


def test_a_modules_variable_is_known_and_a_projects_own_is_not():
    assert is_in_manual("CMAKE_INSTALL_LIBDIR")
    assert not is_in_manual("CMAKE_USE_OPENSSL")
