import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import codemods
from codemods.rules.names.other_files.presets import cache_variables
from tests.rules.support import left, project, rewrite
from tests.support import CAFE, git, lay, read_tree, tool

OPTION = 'option(WITH_X "x" ON)\n'
KITE = {"rename_map": {"WITH_X": "KITE_WITH_X"}, "rename_map_project": "kite"}


def listed(plan):
    return [finding.path for finding in plan.findings if not finding.fixed]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ci.sh", "cmake -S . -DWITH_X=OFF && make\n"),
        ("ci.sh", '/usr/bin/cmake \\\r\n  -D WITH_X:BOOL=OFF \\\r\n  "-DWITH_X=ON" ..\r\n'),
        ("ci.sh", 'CMAKE_ARGS="-DWITH_X=OFF"\n'),
        ("ci.sh", 'cmake -DCMAKE_C_FLAGS="-O2" -DWITH_X=OFF\n'),
        ("ci.sh", 'cmake "-DCMAKE_C_FLAGS=-O2" .. -DWITH_X=1\n'),
        ("b.py", 'cmake_args = ["-DCMAKE_C_FLAGS=%s" % flags, "-DWITH_X=ON"]\n'),
        ("ci.sh", "apt-get install cmake curl ninja-build\ncmake -B build -DWITH_X=ON\n"),
        ("ci.sh", 'cmake -DLIST="a; b" [-DA=ON|OFF] -DWITH_X=ON\n'),
        ("ci.sh", "cmake -E env CC=gcc cmake -DWITH_X=ON .\n"),
        ("tools/history/exchanges.sh", "cmake -DWITH_X=ON\n"),
        ("ci.yml", "cmake-args: -DA=1 -DWITH_X=ON\n"),
        ("ci.bat", "cmake.exe .. ^\n  -DWITH_X=OFF\n"),
        ("Dockerfile", "RUN git clone /src/demo.git && cd demo && cmake -DWITH_X=1 .\n"),
        (".github/workflows/ci.yml", "- run: >\n    cmake -B b\n    -GNinja\n    -DWITH_X=OFF\n"),
        ("README.md", "caf\udce9: `cmake -DWITH_X=ON ..`\n"),
        ("build.py", 'run(["cmake", "-DWITH_X=ON"])\n'),
        ("ci.sh", 'args=(\n  -DWITH_X=OFF\n)\nargs+=("-DWITH_X=ON")\ncmake "${args[@]}" ..\n'),
        ("ci.sh", "(cd zlib && make)\npushd png\npopd\nmkdir x64; cd x64\ncmake -DWITH_X=1 ..\n"),
        ("ci.yml", "- run: cmake ${{ matrix.src || '.' }} -DWITH_X=1\n"),
        ("README.md", "Pass `-DWITH_X=OFF`, or see `WITH_X`.\n"),
        ("docs/a.rst", "Set ``WITH_X`` to ``OFF``.\n"),
        ("INSTALL", "Turn WITH_X off.\n"),
        ("CMakeSettings.json", '{"variables": [{"name": "WITH_X", "value": "True"}]}'),
        ("caches/lean.cmake", 'set(WITH_X OFF CACHE BOOL "")\n'),
        (
            "CMakePresets.json",
            '\ufeff{"configurePresets": [ // "}\n {"cacheVariables": {"WITH_X" : {"v": 1}}}]}',
        ),
    ],
)
def test_what_follows(name, text):
    root = project("p", OPTION, {name: text.encode(errors="surrogateescape")})
    plan = rewrite(root, prefix="P_")
    assert (root / name).read_bytes().decode(errors="surrogateescape") == text.replace(
        "WITH", "P_WITH"
    )
    # A preset that takes the new name wins over -DWITH_X, which its users have to know.
    assert listed(plan) == ([root / name] if "configurePresets" in text else [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ci.sh", "cc -DWITH_X=1 m.c\n"),
        ("ci.sh", "cmake -B build\n$CC -DWITH_X=1 m.c\n"),
        ("ci.sh", "cmake .. && gcc -DWITH_X=1 m.c\n"),
        ("ci.sh", 'cmake -DCMAKE_C_FLAGS="-O2 -DWITH_X=1" ..\n'),
        ("ci.sh", "cmake -DCMAKE_C_FLAGS=-DWITH_X=1 ..\n"),
        ("ci.sh", "cmake -DCMAKE_C_FLAGS=-g\\ -DWITH_X=1 ..\n"),
        ("b.py", 'cmake_args = ["-DCMAKE_C_FLAGS=" + " ".join(["-g", "-DWITH_X=1"])]\n'),
        ("b.py", 'cmake_args = ["-DCMAKE_C_FLAGS=-g "\n  "-DWITH_X=1"]\n'),
        ("ci.sh", "CFLAGS=-DWITH_X=1 cmake ..\n"),
        ("ci.sh", "CFLAGS+=(-O2 -DWITH_X=ON)\n"),
        ("ci.sh", "cmake -DWITH_X=1 -P script.cmake\n"),
        ("ci.sh", 'cmake "-DCMAKE_C_FLAGS=-O2 -DWITH_X=1" .\n'),
        ("ci.sh", 'cmake -DMINE="-DA=\\"x\\" -DWITH_X=1" .\n'),
        ("ci.sh", 'cmake -DMINE="-DWITH_X=1" .\n'),
        ("ci.sh", 'args+=("-DCMAKE_C_FLAGS=-O2 -DWITH_X=1")\n'),
        ("ci.sh", 'CMAKE_ARGS="-DCMAKE_C_FLAGS=\\"-O2 -DWITH_X=1\\""\n'),
        ("ci.sh", "WITH_X=1\necho $WITH_X\n"),
        ("ci.sh", "cmake -DWITH_X=ON -DP_WITH_X=ON .\n"),
        ("Makefile", "WITH_X = 1\nEXTRA = -DWITH_X=1\n"),
        ("configure.ac", "AC_DEFINE(WITH_X)\n"),
        ("README.md", "Without cmake use `gcc a.c -DWITH_X=1`.\n"),
        ("README.md", "`WITH_X` is now `P_WITH_X`.\n"),
        ("RELEASES.md", "cmake -DWITH_X=ON\n"),
        ("CHANGELOG.md", "Added `cmake -DWITH_X=ON`.\n"),
        ("docs/version_history.rst", "Added ``WITH_X``.\n"),
        ("www/posts/1.0.md", "Added `WITH_X`.\n"),
        ("demo.spec", "%changelog\n- pass -DWITH_X=ON to cmake\n"),
        ("x.c", "#ifdef WITH_X\n#endif\n"),
        ("docs/v1.4/building.md", "Run `cmake -DWITH_X=OFF .`\n"),
        ("site/versioned_docs/version-1.3/options.md", "The option `WITH_X` adds it.\n"),
        ("more.cmake", "add_definitions(-DWITH_X=1)\nadd_custom_target(WITH_X)\n"),
        ("CMakePresets.json", '{"configurePresets": [{"environment": {"WITH_X": "1"}}]}'),
    ],
)
def test_what_is_neither_changed_nor_listed(name, text):
    root = project("p", OPTION, {name: text})
    plan = rewrite(root, prefix="P_")
    assert ((root / name).read_text(), listed(plan)) == (text, [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ci.sh", "git clone /src/other.git\ncd other\ncmake -DWITH_X=OFF .\n"),
        ("ci.sh", "cd other\n\nmkdir build; cd build\n\ncmake -DWITH_X=OFF ..\n"),
        ("ci.sh", "cmake .. && ./compile -DWITH_X=1\n"),
        ("ci.sh", "build_with_cmake zlib -DWITH_X=OFF\n"),
        ("ci.sh", "cmake -S ../libfoo -B b -DWITH_X=OFF\n"),
        ("ci.sh", 'cmake -DWITH_X=OFF \\\n  "$ZLIB_SRC"\n'),
        ("ci.sh", 'args=(-DWITH_X=OFF)\n\ncmake "${args[@]}" ../zlib\n'),
        ("ci.sh", 'extra="-DWITH_X=ON"\n\ngcc $extra m.c\n'),
        ("ci.sh", "for o in WITH_X; do cmake -D$o=ON .; done\n"),
        ("ci.yml", "- run: cmake -B b -DWITH_X=OFF\n  working-directory: deps/zlib\n"),
        ("Dockerfile", "WORKDIR /src/libfoo/build\nRUN cmake -DWITH_X=OFF ..\n"),
        ("old.sh", "git clone -b v1.2 https://example.invalid/demo.git\ncmake -DWITH_X=OFF demo\n"),
        ("old.sh", "git checkout v1.2.0\ncmake -DWITH_X=OFF .\n"),
        ("Dockerfile", "RUN tar xf demo-1.2.tar.gz && cd demo-1.2 && cmake -DWITH_X=OFF .\n"),
        (
            "Dockerfile",
            "RUN git clone -b ${TAG} https://a.invalid/demo\nRUN cmake -DWITH_X=1 demo\n",
        ),
        (
            "abi.yml",
            "- uses: actions/checkout@v4\n  with:\n    ref: v1.2\n- run: cmake -DWITH_X=1 .\n",
        ),
        ("Formula/demo.rb", 'sha256 "00"\nsystem "cmake", "-DWITH_X=ON", *std_cmake_args\n'),
        ("a.c", "#error configure with -DWITH_X=OFF\n"),
        ("zlib.spec", "Name: zlib\n%cmake -DWITH_X=OFF\n"),
        ("demo.py", 'variants = [\n  "WITH_X",\n]\nrun("cmake")\n'),
        ("build.sh.in", "cmake -DWITH_X=OFF .\n"),
        ("unused.h.in", "#cmakedefine WITH_X\n"),
        ("README.md", "If you do not use CMake, compile with `-DWITH_X=1`.\n"),
        ("a.rst", "====== ===\nName   Is\n====== ===\nWITH_X on\n====== ===\n"),
        (
            "CMakePresets.json",
            '{"configurePresets": [{"cacheVariables": {"WITH_X": "1", "P_WITH_X": "0"}}]}',
        ),
    ],
)
def test_what_is_only_listed(name, text):
    root = project("p", OPTION, {name: text})
    plan = rewrite(root, prefix="P_")
    assert ((root / name).read_text(), listed(plan)) == (text, [root / name])


def test_a_flag_follows_and_the_variable_that_feeds_it_stays():
    root = project("p", OPTION, {"ci.sh": "cmake -DWITH_X=$WITH_X .\n"})
    assert listed(rewrite(root, prefix="P_")) == []
    assert (root / "ci.sh").read_text() == "cmake -DP_WITH_X=$WITH_X .\n"


def test_an_ordinary_word_follows_only_as_an_option():
    text = "# CMake\n\nA STATIC library.\n\n- `{0}`: link so\n\nOr pass -D{0}=ON.\n"
    root = project("p", 'option(STATIC "" ON)\n', {"README.md": text.format("STATIC")})
    assert listed(rewrite(root, prefix="P_")) == []
    assert (root / "README.md").read_text() == text.format("P_STATIC")


def test_a_document_about_another_build_system_stays():
    files = {"win/Makefile": "WITH_X = no\n", "win/README.md": "- `WITH_X=yes`: use x\n"}
    plan = rewrite(project("p", OPTION, files), prefix="P_")
    assert (len(plan.changes), listed(plan)) == (2, [])


def test_a_row_that_gives_a_makefile_its_flag_is_only_listed():
    guide = "CMake is supported too.\n\n    WITH_X=yes : Enable it\n"
    root = project("p", OPTION, {"README": guide, "Makefile": "ifeq ($(WITH_X),yes)\nendif\n"})
    assert root / "README" in listed(rewrite(root, prefix="P_"))
    assert (root / "README").read_text() == guide


def test_columns_keep_their_place_where_there_is_room():
    table = "| `WITH_X`     | on  |\n| `WITH_LONG`  | off |\n| `OTHER`      | off |\n"
    root = project("p", OPTION + 'option(WITH_LONG "" OFF)\n', {"README.md": table})
    rewrite(root, prefix="P_")
    assert (root / "README.md").read_text() == (
        "| `P_WITH_X`   | on  |\n| `P_WITH_LONG` | off |\n| `OTHER`      | off |\n"
    )


RECIPES = {
    "debian/rules": "override_dh_auto_configure:\n\tdh_auto_configure -- -DWITH_X=$(X)\n",
    "kite.spec": "Name: libkite\n%build\n%cmake \\\n  -DWITH_X:BOOL=ON\n",
    "all/conanfile.py": 'name = "kite"\nCMakeToolchain().variables["WITH_X"] = 1\n',
    "kite/package.py": 'class Kite(CMakePackage):\n    a = [self.define("WITH_X", True)]\n',
    "default.nix": '{\n  pname = "kite";\n  cmakeFlags = [ (lib.cmakeBool "WITH_X" true) ];\n}\n',
    "kite_1.2.bb": 'PACKAGECONFIG[x] = "-DWITH_X=ON,-DWITH_X=OFF,libx"\n',
    "kite/kite-1.2.ebuild": "local mycmakeargs=(\n\t-DWITH_X=$(usex x)\n)\n",
    "Formula/kite.rb": 'system "cmake", "-S", ".", "-B", "build", "-DWITH_X=ON", *std_cmake_args\n',
    "kite/portfile.cmake": "vcpkg_check_features(FEATURES x WITH_X)\nvcpkg_configure(-DWITH_X=1)\n",
}


@pytest.mark.parametrize("name", RECIPES)
def test_only_the_projects_own_packaging_follows_its_map(name):
    ours = {name: RECIPES[name], "debian/control": "Source: kite\n"}
    theirs = {path.replace("kite", "otter"): t.replace("kite", "otter") for path, t in ours.items()}
    before = read_tree(lay("theirs", {k: t.replace("Kite", "Otter") for k, t in theirs.items()}))
    rewrite(lay("ours", ours), **KITE)
    rewrite("theirs", **KITE)
    assert read_tree("ours")[name].decode() == RECIPES[name].replace("WITH", "KITE_WITH")
    assert read_tree("theirs") == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('"WITH_X", "x"', '"KITE_WITH_X", "x"'),
        ('cmake_var="WITH_X", variant="x"', 'cmake_var="KITE_WITH_X", variant="x"'),
        ('variant="x", cmake_var="WITH_X"', 'variant="x", cmake_var="KITE_WITH_X"'),
        ('"WITH_X"', '"KITE_WITH_X", "with_x"'),
        ("cmake_var='WITH_X'", "cmake_var='KITE_WITH_X', variant='with_x'"),
    ],
)
def test_a_spack_recipe_keeps_its_variant(before, after):
    recipe = "class Kite(CMakePackage):\n    a = [self.define_from_variant({})]\n"
    root = lay("packages", {"kite/package.py": recipe.format(before)})
    rewrite(root, **KITE)
    assert (root / "kite/package.py").read_text() == recipe.format(after)


def test_a_recipes_own_option_of_the_same_name_is_listed():
    text = 'name = "kite"\noptions = {"WITH_X": [True]}\ncmake["WITH_X"] = self.options.WITH_X\n'
    plan = rewrite(root := lay("r", {"conanfile.py": text}), **KITE)
    assert (plan.changes, set(listed(plan))) == ((), {root / "conanfile.py"})


DECLARED = "".join(
    f"FetchContent_Declare({name} GIT_REPOSITORY https://example.invalid/{repository}.git)\n"
    for name, repository in (("k", "kite"), ("o", "otter"))
)


@pytest.mark.parametrize(
    ("after", "follows"),
    [
        ("FetchContent_MakeAvailable(k)\nFetchContent_MakeAvailable(o)\n", True),
        ("FetchContent_Populate(k)\nadd_subdirectory(${k_SOURCE_DIR} k)\n", True),
        ('CPMAddPackage("gh:someone/kite@1.0")\n', True),
        ("add_subdirectory(extern/kite)\n", True),
        ("FetchContent_MakeAvailable(o)\n", False),
        ("FetchContent_MakeAvailable(o)\nFetchContent_MakeAvailable(k)\n", False),
        ("FetchContent_MakeAvailable(k o)\n", False),
        ('CPMAddPackage("gh:kite/otter@1.0")\n', False),
    ],
)
def test_a_consumers_variable_is_for_the_project_that_comes_next(after, follows):
    body = f'{DECLARED}set(WITH_X OFF CACHE BOOL "" FORCE)\n{after}'
    root = project("p", body, {"ci.sh": "cmake -B build -DWITH_X=ON\n"})
    plan = rewrite(root, **KITE)
    assert (len(plan.changes), bool(left(plan))) == (2 if follows else 0, not follows)


def test_a_consumer_keeps_its_own_option_and_renames_the_flag_that_passes_it_on():
    body = OPTION + "ExternalProject_Add(kite CMAKE_ARGS -D%s=${WITH_X})\n"
    rewrite(root := project("p", body % "WITH_X"), **KITE)
    assert read_tree(root) == read_tree(project("q", body % "KITE_WITH_X"))


def test_a_script_follows_a_map_only_where_it_builds_the_maps_project():
    line = "cmake -S {} -DWITH_X=ON\n"
    root = lay("r", {f"{n}.sh": line.format(s) for n, s in enumerate(["kite-1.2", "otter", "."])})
    plan = rewrite(root, **KITE)
    assert [change.path.name for change in plan.changes] == ["0.sh"]
    assert root / "2.sh" in listed(plan)


@pytest.mark.parametrize("owner", ["demo", None])
def test_a_flag_that_comes_back_is_mended(owner):
    settings = {"rename_map": {"WITH_X": "P_WITH_X"}, "rename_map_project": owner}
    rewrite(root := project("p", OPTION), **settings)
    other = "cmake -S ../zlib -DWITH_X=ON\n"
    lay(root, {"ci.sh": "cmake -DWITH_X=ON .\n" + other})
    rewrite(root, **settings)
    assert (root / "ci.sh").read_text() == "cmake -DP_WITH_X=ON .\n" + other


def test_files_that_are_not_rewritten_are_named():
    presets = '{"configurePresets": [{"cacheVariables": {"WITH_X": "ON"}}]}'
    files = {".gitignore": "CMakeUserPresets.json\n", "CMakeUserPresets.json": presets}
    library = project("r/lib", OPTION, files)
    root = lay("r", {".github/workflows/ci.yml": "- run: cmake -S lib -DWITH_X=OFF\n"})
    git("init", root)
    plan = rewrite(library, prefix="P_")
    assert listed(plan) == [root / ".github/workflows/ci.yml", library / "CMakeUserPresets.json"]
    assert len(plan.changes) == 2


TWO = OPTION + 'option(WITH_Y "y" ON)\n'
UNCLEAR = {f"{name}.sh": "cmake -S ../zlib -DWITH_X=1 -DWITH_Y=1\n" for name in "ab"}


def test_the_text_groups_by_option_and_names_each_changed_file():
    done = tool("apply", project("p", TWO, UNCLEAR | {"ci.md": "`WITH_X`"}), "--prefix=P_")
    assert re.findall(r"\[left\] WITH_(.)", done.stdout) == list("XXYY")
    assert "Also changed: p/ci.md." in done.stderr


def test_nothing_is_left_to_do_for_a_rejected_rename():
    plan = codemods.run(project("p", TWO, UNCLEAR), codemods.Settings(prefix="P_"))
    kept = plan.select(plan.fixes[:1])
    assert {f.details.get("mention") for f in kept.findings} == {None, "WITH_X"}


def test_a_rename_that_is_not_written_is_neither_followed_up_nor_saved():
    root = project("p", TWO, UNCLEAR | {"ci.md": "`WITH_Y`"})
    (root / "ci.md").chmod(0o444)
    said = tool("apply", root, "--prefix=P_", "--save-map=map.toml", status=2).stdout
    assert ("WITH_X is mentioned" in said, "WITH_Y is mentioned" in said) == (True, False)
    assert re.findall(r"(?m)^WITH_.", Path("map.toml").read_text()) == ["WITH_X"]


def test_ignored_vendored_and_binary_files_stay_out():
    line = "cmake -DWITH_X=ON\n"
    files = {".gitignore": "*.log\n", "a.log": line, "vendor/ci.sh": line, "blob": "\0" + line}
    plan = rewrite(project("p", OPTION, files), prefix="P_")
    assert (len(plan.findings), len(plan.changes)) == (1, 2)


values = st.recursive(
    st.text(max_size=5), lambda inner: st.dictionaries(st.text(max_size=3), inner)
)
variables = st.dictionaries(st.from_regex(r"\A[A-Z]{1,3}\Z"), values, max_size=3)


@given(st.lists(st.fixed_dictionaries({"x": values, "cacheVariables": variables}), max_size=3))
def test_presets_are_read_as_json_reads_them(presets):
    text = json.dumps({"vendor": {"configurePresets": presets}, "configurePresets": presets})
    found = [text[key.offset : key.offset + len(key.name)] for key in cache_variables(text)]
    assert found == [name for preset in presets for name in preset["cacheVariables"]]


def test_each_other_file_is_searched_whatever_its_name():
    files = {f"ci/{n}.sh": f"cmake -DWITH_X={n}\necho WITH_X\n" for n in range(9)}
    root = project("p", OPTION, {**files, f"{CAFE} x.md": "WITH_X"})
    assert len(codemods.run(root, codemods.Settings(prefix="P_")).changes) == 12


def test_a_librarys_option_that_is_set_by_a_computed_name_is_reported():
    body = """
    FetchContent_Declare(kite GIT_REPOSITORY https://example.com/kite.git)
    foreach(feature X Y)
      set(WITH_${feature} OFF CACHE BOOL "" FORCE)
    endforeach()
    FetchContent_MakeAvailable(kite)
    """
    assert "computed name" in left(rewrite(project("p", body), **KITE))
