import pytest

import codemods
from codemods import Project, Settings
from tests.support import CAFE, git, lay, symlink

OK = "set(a $<1:b>)\n"


def taken(root, **options):
    project = Project([root], **options)
    assert project.problems() == []
    return {file.path.relative_to(root).as_posix() for file in project.files}


def test_what_is_skipped_is_counted():
    names = "CMakeLists.txt a.cmake x.cmake/CMakeLists.txt third_party/v.cmake out/o.cmake"
    names += " sub/s.cmake ignored/i.cmake gen/g.cmake lib/zlib-1.3.1/z.cmake"
    files = dict.fromkeys(names.split(), OK) | {
        "out/CMakeCache.txt": "",
        ".gitmodules": "[submodule]\n\tpath = sub\n",
        ".gitignore": "ignored/\n",
        "config.h.cmake": "#cmakedefine X\nint x;",
        "version.cmake": "@PACKAGE_INIT@\n",
    }
    root = lay("p", files)
    plan = codemods.run(root, Settings(exclude=("gen",)))
    assert (plan.errors, plan.files_checked) == ((), 3)
    assert plan.skipped == {
        "ignored by git": 1,
        "build output": 1,
        "submodule": 1,
        "vendored": 2,
        "excluded": 1,
        "template": 2,
    }


def test_a_link_out_of_the_tree_is_skipped():
    root = lay("p", {"a.cmake": OK, "../outside/e.cmake": OK})
    symlink(root / "link.cmake", root / "../outside/e.cmake")
    plan = codemods.run(root)
    assert (plan.files_checked, plan.skipped) == (1, {"link out of the tree": 1})


@pytest.mark.parametrize("in_repository", [False, True])
def test_gitignore_files(in_repository):
    names = "a.cmake keep.cmake s/a.cmake s/b.cmake s/top.cmake top.cmake d/e/keep.cmake"
    root = lay("p", dict.fromkeys(names.split(), OK))
    lay(
        root,
        {
            ".gitignore": "[ak]*.cmake\r\n!keep.cmake\r\n/top.cmake\r\nd/\r\n",
            "s/.gitignore": "!a.*",
        },
    )
    if in_repository:
        git("init", root)
    assert taken(root) == {"keep.cmake", "s/a.cmake", "s/b.cmake", "s/top.cmake"}


def test_a_tracked_file_is_not_ignored():
    root = lay("p", {".gitignore": "*.cmake\n", "a.cmake": OK, "b.cmake": OK})
    git("init", root)
    git("add", "-f", "a.cmake", cwd=root)
    assert taken(root) == {"a.cmake"}


def test_a_named_path_is_always_taken():
    root = lay("p", {"CMakeLists.txt": "", "vendor/v.cmake": OK, ".gitignore": "vendor\n"})
    git("init", root)
    for path in (root / "vendor", root / "vendor/v.cmake"):
        assert len(codemods.run(path, Settings(exclude=("vendor/v.txt",))).changes) == 1
    assert codemods.run(root / "vendor/v.cmake", Settings(force_exclude=True)).changes == ()


@pytest.mark.parametrize("with_links", [False, True])
def test_loops_and_odd_names_just_work(with_links):
    odd = f"{CAFE} [x]/CMakeLists.txt"
    looping = "include(a.cmake)\nmacro(m x)\nm(${x})\nendmacro()\nm($<1:${v}>)\noption(A x)\nm(A)\n"
    root = lay("p", {"CMakeLists.txt": "include(a.cmake)\n", "a.cmake": looping, odd: OK})
    if with_links:
        symlink(root / "here", ".")
        symlink(root / "self.cmake", "self.cmake")
        symlink(root / "again.cmake", "a.cmake")
    assert taken(root) == {"CMakeLists.txt", "a.cmake", odd}
    plan = codemods.run(root, Settings(prefix="P_"))
    assert (plan.errors, plan.renames) == ((), {"A": "P_A"})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"#" * (33 << 20), "32 MB"),
        (b"set(a " + b"$<1:" * 300 + b">" * 300 + b")", "limit of 200"),
        ("set(a)".encode("utf-16-le"), "NUL"),
    ],
    ids=["size", "depth", "binary"],
)
def test_a_refused_file_does_not_stop_the_others(data, cause):
    root = lay("p", {"bad.cmake": data, "good.cmake": OK})
    plan = codemods.run(root)
    assert [(error.path.name, cause in error.message) for error in plan.errors] == [
        ("bad.cmake", True)
    ]
    assert [change.path.name for change in plan.changes] == ["good.cmake"]
