import pytest

import codemods
from codemods import Settings, UsageError
from tests.rules.support import left, project, rewrite, text_of
from tests.support import HEAD, lay, read_tree

OPTION = 'option(WITH_X "x" ON)\nif(WITH_X)\nendif()\n'
MAP = {"WITH_X": "LIB_WITH_X", "UNUSED": "LIB_UNUSED"}


def renames(root, **settings):
    return codemods.run(root, Settings(**settings)).renames


def test_a_prefix_leaves_what_others_own():
    names = "BUILD_TESTING CPACK_X P_DONE JSON_C_OWN ZLIB_USE_STATIC_LIBS Foo_DEBUG BZIP2_X WITH_X"
    body = "find_package(ZLIB)\ninclude(FindBZip2)\n" + "".join(
        f'option({name} "")\n' for name in names.split()
    )
    files = {"cmake/FindFoo.cmake": 'option(STATIC_FOO "")\n'}
    root = project("p", body, files, HEAD.replace("demo", "json-c"))
    assert renames(root, prefix="P_") == {"WITH_X": "P_WITH_X"}


def test_only_llvm_is_renamed_unasked():
    llvm, clang = (HEAD.replace("demo", name) for name in ("LLVM", "Clang"))
    root = lay(
        "p", {"llvm/CMakeLists.txt": llvm + OPTION, "clang/CMakeLists.txt": clang + 'option(Y "")'}
    )
    assert renames(root) == {"WITH_X": "LLVM_WITH_X"}
    assert "--prefix" in codemods.run(root / "clang").notes[0]
    assert renames(root / "clang", rule=("rename-options",)) == {"Y": "LLVM_Y"}


def test_a_name_of_llvms_package_is_taken_only_where_that_is_found():
    body = 'option(ENABLE_RTTI "")\n'
    assert renames(project("p", body), prefix="LLVM_")
    assert "LLVM's package" in left(
        rewrite(project("q", body + "find_package(MLIR)"), prefix="LLVM_")
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rename": {"WITH_Y": "Z"}}, "did you mean 'WITH_X'"),
        ({"rename": {"WITH_X": "a b"}}, "not a valid name"),
        ({"rename": {"WITH_X": "OFF"}}, "not a valid name"),
        ({"rename": {"plain": "Z"}}, "no cache variable"),
        ({"prefix": "P_", "rename": {"OTHER": "P_WITH_X"}}, "cannot both"),
        ({"prefix": "$"}, "not a valid prefix"),
        ({"rename_map": {"WITH_X": "Z", "OTHER": "Z"}}, "cannot both"),
    ],
)
def test_a_wrong_request(settings, message):
    with pytest.raises(UsageError, match=message):
        renames(project("p", OPTION + "set(plain 1)\noption(OTHER x)\n"), **settings)


def test_a_file_that_cannot_be_parsed_holds_back_what_it_mentions():
    root = project("p", OPTION + 'option(OTHER "")\n', {"bad.cmake": "if(WITH_X\n"})
    plan = codemods.run(root, Settings(prefix="P_"))
    assert plan.renames == {"OTHER": "P_OTHER"}
    assert "bad.cmake mentions it" in left(plan)


def test_some_files_alone_do_not_half_rename():
    root = project(
        "p", OPTION + "add_subdirectory(s)\n", {"s/CMakeLists.txt": "if(WITH_X)\nendif()"}
    )
    plan = codemods.run(root / "CMakeLists.txt", Settings(prefix="P_"))
    assert (plan.changes, "outside the given paths" in left(plan)) == ((), True)
    both = [root / "CMakeLists.txt", root / "s/CMakeLists.txt"]
    changed = {change.path for change in codemods.run(both, Settings(prefix="P_")).changes}
    assert changed == {*both, root / "cmake/RenamedOptions.cmake"}


def test_a_suppressed_declaration_is_not_renamed():
    root = project("p", "# cmake-codemod: ignore[rename-options]\n" + OPTION)
    assert codemods.run(root, Settings(prefix="P_")).findings == ()


@pytest.mark.parametrize(
    "body",
    [
        "set(WITH_X OFF)\nadd_subdirectory(../lib lib)\n",
        'set(WITH_X OFF CACHE BOOL "" FORCE)\nFetchContent_Populate(l)\nset(a ${WITH_X})\n',
        'set(WITH_X OFF CACHE BOOL "")\nFetchContent_MakeAvailable(lib)\n',
        'ExternalProject_Add(lib CMAKE_ARGS -DWITH_X=OFF "-DWITH_X:BOOL=ON")\n',
        "set(args -DWITH_X=OFF)\nExternalProject_Add(lib CMAKE_CACHE_ARGS ${args})\n",
        'CPMAddPackage(NAME lib OPTIONS "WITH_X OFF")\n',
    ],
)
def test_a_consumer_follows_the_map_without_aliases(body):
    macro = "add_definitions(-DWITH_X=1)\n"
    root = project("p", body + macro)
    rewrite(root, rename_map=MAP)
    assert read_tree(root) == read_tree(project("q", body.replace("WITH_X", "LIB_WITH_X") + macro))


@pytest.mark.parametrize(
    ("body", "files", "reason"),
    [
        ("find_package(lib)\nif(WITH_X)\nendif()\n", {}, "builds no other"),
        (
            "set(WITH_X OFF)\nadd_subdirectory(extern/other)\n",
            {"extern/other/CMakeLists.txt": "if(WITH_X)\nendif()\n"},
            "reads the old name too",
        ),
        (OPTION + "add_subdirectory(../lib lib)\n", {}, "own option"),
        (
            "set(WITH_X OFF)\nadd_subdirectory(extern/lib)\n",
            {"extern/lib/CMakeLists.txt": OPTION},
            "update that copy",
        ),
    ],
)
def test_a_consumer_keeps_what_may_not_be_the_librarys(body, files, reason):
    plan = rewrite(project("p", body, files), rename_map=MAP, rename_map_project="lib")
    assert (plan.changes, reason in left(plan)) == ((), True)


@pytest.mark.parametrize("folder", ["extern/lib", "libs/lib"])
def test_a_consumer_of_a_migrated_copy_in_its_tree(folder):
    root = project("p", f'set(WITH_X OFF CACHE BOOL "" FORCE)\nadd_subdirectory({folder})\n')
    library = project(root / folder, OPTION + "set(WITH_X 0)\n", head=HEAD.replace("demo", "lib"))
    rewrite(library, rename_map=MAP, rename_map_project="lib")
    migrated = read_tree(library)
    rewrite(root, rename_map=MAP, rename_map_project="lib")
    assert ("set(LIB_WITH_X OFF" in text_of(root), read_tree(library)) == (True, migrated)


def test_a_consumer_leaves_the_arguments_of_another_library():
    run = "ExternalProject_Add({} CMAKE_ARGS -DWITH_X=OFF)\n"
    root = project("p", run.format("squeeze") + run.format("other"))
    rewrite(root, rename_map=MAP, rename_map_project="squeeze")
    assert "squeeze CMAKE_ARGS -DLIB_WITH_X=OFF)\n" + run.format("other") in text_of(root)


def test_a_long_map_finds_a_name_that_stands_only_behind_a_flag():
    names = {f"OPTION_{number}": f"LIB_{number}" for number in range(150)} | MAP
    root = project("p", "ExternalProject_Add(lib CMAKE_ARGS -DWITH_X=OFF)\n")
    assert renames(root, rename_map=names) == {"WITH_X": "LIB_WITH_X"}


def test_a_stray_comma_is_not_taken_for_a_computed_name():
    plan = rewrite(project("p", 'option(WITH_X, "x" ON)\n'), prefix="P_")
    assert (plan.changes, "WITH_X, is not renamed: it is no plain" in left(plan)) == ((), True)
