import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import codemods
from codemods.project import file_search
from codemods.rules.rename_options.other_files.presets import cache_variables
from tests.rules.support import project, rewrite

OPTION = 'option(WITH_X "x" ON)\n'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ci.sh", "cmake -S . -DWITH_X=OFF && make\n"),
        ("ci.sh", '/usr/bin/cmake \\\r\n  -D WITH_X:BOOL=OFF \\\r\n  "-DWITH_X=ON" ..\r\n'),
        ("ci.sh", 'CMAKE_ARGS="-DWITH_X=OFF"\n'),
        ("ci.sh", 'cmake -DCMAKE_C_FLAGS="-O2" -DWITH_X=OFF\n'),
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
        ("notes.cmake", "# cmake -DWITH_X=ON\n"),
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
    assert all(finding.fixed for finding in plan.findings)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ci.sh", "cc -DWITH_X=1 m.c\n"),
        ("ci.sh", "cmake .. && gcc -DWITH_X=1 m.c\n"),
        ("ci.sh", 'cmake -DCMAKE_C_FLAGS="-O2 -DWITH_X=1" ..\n'),
        ("ci.sh", "cmake -DCMAKE_C_FLAGS=-DWITH_X=1 ..\n"),
        ("ci.sh", "CFLAGS=-DWITH_X=1 cmake ..\n"),
        ("ci.sh", "cmake -DWITH_X=1 -P script.cmake\n"),
        ("ci.sh", "git clone /src/other.git\ncd other\ncmake -DWITH_X=OFF .\n"),
        ("ci.sh", 'cmake "-DCMAKE_C_FLAGS=-O2 -DWITH_X=1" .\n'),
        ("ci.sh", 'cmake -DMINE="-DA=\\"x\\" -DWITH_X=1" .\n'),
        ("ci.sh", 'cmake -DMINE="-DWITH_X=1" .\n'),
        ("README.md", "Without cmake use `gcc a.c -DWITH_X=1`.\n"),
        ("README.md", "If you do not use CMake, compile with `-DWITH_X=1`.\n"),
        ("RELEASES.md", "cmake -DWITH_X=ON\n"),
        ("CHANGELOG.md", "Added `cmake -DWITH_X=ON`.\n"),
        ("x.c", "#ifdef WITH_X\n#endif\n"),
        ("notes.cmake", 'message("turn on WITH_X.")\n'),
        ("CMakePresets.json", '{"configurePresets": [{"environment": {"WITH_X": "1"}}]}'),
        (
            "CMakePresets.json",
            '{"configurePresets": [{"cacheVariables": {"WITH_X": "1", "P_WITH_X": "0"}}]}',
        ),
    ],
)
def test_what_is_only_listed(name, text):
    root = project("p", OPTION, {name: text})
    plan = rewrite(root, prefix="P_")
    assert (root / name).read_text() == text
    assert [f.path for f in plan.findings if not f.fixed] == [root / name]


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


@pytest.mark.parametrize("worker", ["works", "fails", "is missing"])
def test_workers_find_what_one_process_finds(worker, monkeypatch):
    files = {f"ci/{n}.sh": f"cmake -DWITH_X={n}\necho WITH_X\n" for n in range(9)}
    root = project("p", OPTION, {**files, "caf\udce9 x.md": "WITH_X"})
    alone = codemods.run(root, codemods.Settings(prefix="P_"))
    monkeypatch.setattr(file_search, "_FILES_FOR_A_WORKER", 2)
    if worker == "works":
        monkeypatch.setattr(file_search.name_scanner, "scan", None)
    else:
        monkeypatch.setattr(file_search.name_scanner, "__file__", "missing.py")
    if worker == "is missing":
        monkeypatch.setattr("sys.executable", "missing-python")
    shared = codemods.run(root, codemods.Settings(prefix="P_", jobs=4))
    assert (shared.findings, shared.changes) == (alone.findings, alone.changes)
    assert len(shared.changes) == 11
