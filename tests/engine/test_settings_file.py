import errno
from pathlib import Path

import pytest

from codemods import Settings, UsageError, run
from codemods.engine.rename_maps import read_rename_map, save_map
from tests.support import HEAD, lay, read_tree, tool

FILES = {"CMakeLists.txt": HEAD + 'option(X "")\nset(a $<1:b>)\n', "gen/a.cmake": "set(a $<1:b>)"}
NAME = ".cmake-codemod.toml"


def test_the_file_is_found_upward_and_the_command_line_wins():
    settings = '\ufeffprefix = "A_"\r\nquote = "needed"\r\nexclude = ["/p/gen"]\r\n'
    lay(".", {NAME: settings})
    root = lay("p", FILES)
    assert "rename X to A_X" in (output := tool("check", root, status=1).stdout)
    assert "quote-genex" not in output
    output = tool("check", "--prefix=B_", "--quote=all", root, status=1).stdout
    assert ("B_X" in output, output.count("quote-genex")) == (True, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('skipp = ["a"]', "did you mean 'skip'"),
        ('skip = "quote-genex"', "must be a list"),
        ('aliases = "loud"', "one of warn, error, none"),
        ("[rename]\nX = 1", "must be a string"),
        ('[commands]\nf = "many"', "commands.f must be one of"),
        ('plugin = ["rule.py"]', "only --plugin can load code"),
        ('skip = ["quote-genx"]', "did you mean 'quote-genex'"),
        ('prefix = "a b"', "not a valid prefix"),
        ("jobs = 0", "jobs must be"),
        ("skip = [", "not valid TOML"),
    ],
)
def test_a_wrong_file_is_named(text, message):
    root = lay("p", {**FILES, NAME: text})
    before = read_tree(root)
    error = tool("apply", root, status=2).stderr
    assert (NAME in error, message in error, read_tree(root)) == (True, True, before)


def test_a_saved_map_repeats_the_run():
    first, second, third = (lay(name, FILES) for name in "pqr")
    tool("apply", first, "--prefix=P_", "--save-map=map.toml")
    tool("apply", first, "--prefix=P_", "--save-map=map.toml")
    tool("apply", second, "--rename-map=map.toml")
    lay(".", {"flat.toml": '\ufeffX = "P_X"\r\nUNUSED = "P_UNUSED"\r\n'})
    tool("apply", third, "--rename-map=flat.toml")
    assert read_tree(first) == read_tree(second) == read_tree(third)


THREE = {"CMakeLists.txt": HEAD + 'option(A "")\noption(B "")\noption(C "")\n'}


def test_a_later_run_adds_to_a_map_and_follows_a_name_that_changes_again():
    root = lay("p", THREE)
    for rename in ("A=P_A", "B=P_B", "P_A=Q_A"):
        tool("apply", root, f"--rename={rename}", "--save-map=map.toml")
    names = read_rename_map(Path("map.toml"))["rename_map"]
    assert names == {"A": "Q_A", "P_A": "Q_A", "B": "P_B"}


def test_a_run_that_writes_nothing_makes_a_map_but_does_not_change_one():
    root = lay("p", THREE)
    tool("apply", root, "--dry-run", "--prefix=P_", "--save-map=map.toml")
    before = read_tree(".")
    assert b'A = "P_A"' in before["map.toml"]
    said = tool("apply", root, "--dry-run", "--prefix=Q_", "--save-map=map.toml").stderr
    tool("check", root, "--prefix=Q_", "--save-map=map.toml", status=1)
    assert ("stays as it is" in said, read_tree(".")) == (True, before)


@pytest.mark.parametrize(
    ("text", "message"),
    [("my notes", "not valid TOML"), ('project = "kite"\n[rename]\n', "the map of kite")],
)
def test_a_file_that_is_not_this_projects_map_is_not_overwritten(text, message):
    root = lay("p", THREE)
    before = read_tree(lay(".", {"map.toml": text}))
    said = tool("apply", root, "--prefix=P_", "--save-map=map.toml", status=2).stderr
    assert (message in said, read_tree(".")) == (True, before)


def test_a_map_that_cannot_be_written_whole_stays_as_it_was(monkeypatch):
    def fill_the_disk(path, data, mode):
        path.write_bytes(data[:5])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("codemods.engine.rename_maps.write_durably", fill_the_disk)
    before = read_tree(lay(".", {"map.toml": 'A = "P_A"\n'}))
    with pytest.raises(UsageError, match=r"map\.toml: cannot write the map: No space"):
        save_map(Path("map.toml"), 'A = "P_A"\nB = "P_B"\n')
    assert read_tree(".") == before


def test_the_format_can_be_set():
    lay(".", {**FILES, NAME: 'format = "github"'})
    assert tool("check", status=1).stdout.startswith("::warning")
    assert tool("check", "--format=json", status=1).stdout.startswith("{")


def test_a_maps_version_may_be_quoted():
    lay(".", {**FILES, "map.toml": 'version = "1"\n[rename]\nX = "P_X"'})
    assert "rename X to P_X" in tool("check", "--rename-map=map.toml", status=1).stdout


@pytest.mark.parametrize(
    ("version", "message"),
    [("2\nnew-key = 1", "has version 2; upgrade"), ("'one'", "version must be the number 1")],
)
def test_only_a_newer_map_asks_for_an_upgrade(version, message):
    lay(".", {**FILES, "map.toml": f'version = {version}\n[rename]\nX = "P_X"'})
    assert message in tool("check", "--rename-map=map.toml", status=2).stderr


@pytest.mark.parametrize(
    ("start", "name"),
    [
        ('project("My Lib")', "My Lib"),
        ('set(NAME "My Lib")\nproject("${NAME}")', "My Lib"),
        ('project("Rocket \U0001f680")', "Rocket \U0001f680"),
    ],
)
def test_a_saved_map_has_the_projects_whole_name(start, name):
    lay(".", {"CMakeLists.txt": f'{start}\noption(X "")\n'})
    tool("check", "--prefix=P_", "--save-map=map.toml", status=1)
    assert read_rename_map(Path("map.toml"))["rename_map_project"] == name
    assert "rename X to P_X" in tool("check", "--rename-map=map.toml", status=1).stdout


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"rename_map": "map.toml"}, "rename_map must be a table"),
        ({"rename_map": None}, "rename_map must be a table"),
        ({"commands": {"add": "list"}}, "commands.add must be a table"),
        ({"quote": "some"}, "quote must be one of all, needed"),
    ],
)
def test_a_wrong_setting_is_a_usage_error_in_the_api(wrong, message):
    with pytest.raises(UsageError, match=message):
        run(lay("p", FILES), Settings(**wrong))


def test_latin_1_may_stand_in_a_comment_but_not_in_a_pattern_that_would_then_match_nothing():
    lay(".", {**FILES, NAME: "# Größe\nprefix = 'P_'".encode("latin-1")})
    assert "rename X to P_X" in tool("check", status=1).stdout
    lay(".", {NAME: "exclude = ['Größe']".encode("latin-1")})
    assert "save the file as UTF-8" in tool("apply", status=2).stderr


def test_a_map_of_a_later_version_says_so_whatever_its_tables_are_called():
    lay(".", {**FILES, "map.toml": 'version = 2\n[options]\nX = "P_X"'})
    assert "upgrade cmake-codemod" in tool("check", "--rename-map=map.toml", status=2).stderr


def test_a_map_that_was_saved_over_two_renames_of_one_name_can_be_read():
    library = 'option(A "" ON)\nadd_library(t INTERFACE)\n'
    user = "set(A OFF)\nadd_subdirectory(${DEMO} d)\nlink_libraries(t)\n"
    lay("p", {"CMakeLists.txt": HEAD + library})
    root = lay("user", {"CMakeLists.txt": HEAD.replace("demo", "user") + user})
    tool("apply", "p", "--rename=A=B", "--rename-target=t=t2", "--save-map=map.toml")
    tool("apply", "p", "--rename=B=C", "--rename-target=t2=t3", "--save-map=map.toml")
    tool("check", "p", "--rename-map=map.toml")
    tool("apply", root, "--rename-map=map.toml")
    assert (
        (root / "CMakeLists.txt")
        .read_text()
        .endswith("set(C OFF)\nadd_subdirectory(${DEMO} d)\nlink_libraries(t3)\n")
    )


def test_the_comments_in_a_map_stay_when_a_run_adds_to_it():
    old = '# Ours.\nversion = 1\n\n[rename]\n# Until 3.0.\nB = "P_B"  # Much used.\n# End.\n'
    lay(".", {**THREE, "map.toml": old})
    tool("apply", "--rename=A=P_A", "--save-map=map.toml")
    new = old.replace("[rename]\n", '[rename]\nA = "P_A"\n').replace("1\n", '1\nproject = "demo"\n')
    assert Path("map.toml").read_text() == new
