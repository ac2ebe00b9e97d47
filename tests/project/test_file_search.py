"""The search in files that are no listfiles."""

import re

from codemods import Project
from codemods.project.file_search import FileSearch
from tests.support import lay


def test_a_search_can_be_kept_to_files_of_some_names():
    root = lay("p", {"CMakeLists.txt": "", "a.in": "WITH_X", "b.c": "WITH_X", "c.in": "WITH_Y"})
    search = FileSearch(Project([root]))
    assert [path.name for path in search.texts("WITH_X", {}, re.compile(r".*\.in"))] == ["a.in"]
    assert [path.name for path in search.texts("WITH_X", {})] == ["a.in", "b.c"]
