import pytest

import codemods
from tests.rules.support import project
from tests.support import git, tool

OPTION = 'option(WITH_X "x" ON)\n'
HELPER = "cmake/RenamedOptions.cmake"


def test_a_new_file_is_named_in_the_output():
    project(".", OPTION)
    assert f"New file, to be committed: {HELPER}" in tool("apply", "--prefix=P_").stderr


@pytest.mark.parametrize(
    ("name", "text", "lacks_it"),
    [
        ("Makefile.am", "EXTRA_DIST = CMakeLists.txt cmake/Util.cmake\n", True),
        ("Makefile.am", "EXTRA_DIST = CMakeLists.txt \\\n  cmake\n", False),
        ("Makefile.am", "EXTRA_DIST = README\n", False),
        ("MANIFEST.in", "include CMakeLists.txt\n# cmake\n", True),
        ("MANIFEST.in", "include CMakeLists.txt\nglobal-include *.cmake\n", False),
        ("conanfile.py", 'exports_sources = "CMakeLists.txt", "src/*"\ncmake = CMake()\n', True),
        ("conanfile.py", 'exports_sources = "CMakeLists.txt", "cmake/*"\n', False),
    ],
)
def test_a_list_of_shipped_files_that_lacks_it_is_pointed_out(name, text, lacks_it):
    plan = codemods.run(project(".", OPTION, {name: text}), codemods.Settings(prefix="P_"))
    assert [f.path.name for f in plan.findings if HELPER in f.message] == [name] * lacks_it


@pytest.mark.parametrize("command", ["apply", "check"])
def test_a_hook_fails_while_an_included_file_is_untracked(command):
    project(".", OPTION)
    git("init")
    git("add", ".")
    tool("apply", "--prefix=P_")
    done = tool(command, "--force-exclude", "CMakeLists.txt", status=2)
    assert "RenamedOptions.cmake, which git does not track" in done.stderr
    git("add", ".")
    tool(command, "--force-exclude", "CMakeLists.txt")
