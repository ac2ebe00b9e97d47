"""Two small trees, and what verification says of them."""

from pathlib import Path

from codemods.verify import Options, verify_trees
from tests.support import CMAKE, HEAD, SOURCES, lay

NO_COMPILER = "cmake_minimum_required(VERSION 3.16)\nproject(demo NONE)\n"
SHOWS_CMP0054 = 'set(A b)\nif("A" STREQUAL b)\n  add_custom_target(looked_up)\nendif()\n'


def project(name, body, files=None, head=HEAD):
    return lay(name, {"CMakeLists.txt": head + body, **SOURCES, **(files or {})})


def compare(before, after, files=None, head=HEAD, renames=None, **options):
    project("before", before, files, head)
    project("after", after, files, head)
    return verify("before", "after", renames, **options)


def verify(before, after, renames=None, **options):
    options = Options(**{"cmake": CMAKE, **options})
    return verify_trees(Path(before), Path(after), options, renames=renames)


def texts(result):
    return [difference.text for difference in result.differences]
