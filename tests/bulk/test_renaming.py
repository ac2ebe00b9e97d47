"""A library and its consumers, migrated from one rename map."""

import subprocess
from pathlib import Path

from tests.bulk.support import BRANCH, Remote, bulk, manifest, statuses
from tests.support import CMAKE, git, lay, tool

START = "cmake_minimum_required(VERSION 3.16)\nproject({} NONE)\n"
LIBRARY = START.format("zip") + (
    'option(WITH_ZSTD "Use zstd" OFF)\n'
    'option(BUILD_DOCS "Build the manual" ON)\n'
    'message(STATUS "zstd=${WITH_ZSTD} docs=${BUILD_DOCS}")\n'
)
MAP = 'project = "zip"\n[rename]\nWITH_ZSTD = "ZIP_WITH_ZSTD"\nBUILD_DOCS = "ZIP_BUILD_DOCS"\n'


def configure(remote, branch, library):
    source = Path("sources", f"{remote.work.name}-{branch}")
    git("clone", "--branch", branch, remote.path, source)
    command = [CMAKE, "-GNinja", "-S", source, "-B", source / "build", f"-DZIP_DIR={library}"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


def test_consumers_of_a_migrated_library_configure_with_no_warning():
    library = Remote("zip", {"CMakeLists.txt": LIBRARY})
    fetching = START.format("viewer") + (
        "include(FetchContent)\nset(WITH_ZSTD ON)\nset(BUILD_DOCS OFF)\n"
        f"FetchContent_Declare(zip GIT_REPOSITORY {library.url} GIT_TAG main)\n"
        "FetchContent_MakeAvailable(zip)\n"
    )
    embedding = START.format("server") + (
        'set(WITH_ZSTD ON CACHE BOOL "" FORCE)\nset(BUILD_DOCS OFF CACHE BOOL "" FORCE)\n'
        "add_subdirectory(${ZIP_DIR} zip)\n"
    )
    consumers = [
        Remote("viewer", {"CMakeLists.txt": fetching}),
        Remote("server", {"CMakeLists.txt": embedding}),
    ]
    manifest(library, *consumers)
    lay(".", {"map.toml": MAP})
    assert set(statuses(bulk("--rename-map", "map.toml", "--push")).values()) == {"pushed"}

    message = library.git("log", "-1", "--format=%B", BRANCH)
    assert "    BUILD_DOCS -> ZIP_BUILD_DOCS\n    WITH_ZSTD  -> ZIP_WITH_ZSTD\n" in message
    assert "Each old name still works" in message
    library.git("branch", "--force", "main", BRANCH)
    library.check_out("main")
    for consumer in consumers:
        assert consumer.subjects() == ["Use the new names of renamed CMake options"]
        assert consumer.git("diff", "--name-only", "main", BRANCH) == "CMakeLists.txt\n"
        assert "renamed" in configure(consumer, "main", library.work).lower()
        output = configure(consumer, BRANCH, library.work)
        assert "zstd=ON docs=OFF" in output
        assert "renamed" not in output.lower()


def test_a_name_that_some_repositories_lack_is_no_error_and_one_that_all_lack_is_named():
    library = Remote("zip", {"CMakeLists.txt": LIBRARY})
    manifest(library, Remote("other", {"CMakeLists.txt": START.format("other")}))
    renames = ["--rename=WITH_ZSTD=ZIP_ZSTD", "--rename=TYPO=ZIP_TYPO", "--aliases=none"]
    done = tool("bulk", "manifest.txt", "--workspace=ws", "--push", *renames)
    assert "2 repositories: 1 pushed, 1 unchanged." in done.stderr
    assert "Renamed in no repository: TYPO." in done.stderr
    assert "An old name has no effect now." in library.git("log", "-1", BRANCH)
    (body,) = Path("ws/pull-requests").iterdir()
    assert "| `WITH_ZSTD` | `ZIP_ZSTD` |" in body.read_text()


def test_an_entrys_prefix_wins_over_the_command_lines():
    own, plain = (Remote(name, {"CMakeLists.txt": LIBRARY}) for name in ("own", "plain"))
    manifest(f"repository = [{{ url = '{own.url}', prefix = 'OWN_' }}, '{plain.url}']")
    found = bulk("--prefix=ALL_", "--dry-run")
    names = [row["renames"]["WITH_ZSTD"] for row in found.values()]
    assert names == ["OWN_WITH_ZSTD", "ALL_WITH_ZSTD"]


def test_a_pattern_that_renames_is_not_called_unused_and_a_mistyped_variable_is():
    manifest(Remote("zip", {"CMakeLists.txt": LIBRARY}))
    renames = ["--rename=WITH_*=ZIP_*", "--rename-variable=typo=zip_typo"]
    done = tool("bulk", "manifest.txt", "--workspace=ws", "--dry-run", *renames)
    assert "Renamed in no repository: typo." in done.stderr


def test_a_target_that_a_repository_lacks_is_no_error_and_one_that_is_refused_holds_it():
    core = "add_library(core INTERFACE)\n"
    bodies = {"has": core, "lacks": "", "taken": core + "add_custom_target(zip_core)\n"}
    remotes = [Remote(n, {"CMakeLists.txt": START.format(n) + body}) for n, body in bodies.items()]
    manifest(*remotes)
    report = bulk("--rename-target", "core=zip_core", "--push", status=1)
    assert list(statuses(report).values()) == ["pushed", "unchanged", "held"]
    assert "core -> zip_core" in remotes[0].git("log", "-1", "--format=%B", BRANCH)
