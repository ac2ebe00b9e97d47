import re
from pathlib import Path

import pytest

from codemods.bulk.locations import Location
from codemods.bulk.manifest import read_manifest
from codemods.bulk.tasks import Shard, make_tasks, select
from codemods.errors import UsageError
from tests.support import lay

A, B = "https://example.invalid/org/a.git", "git@example.invalid:org/b.git"


def read(content, name="manifest.txt"):
    return read_manifest(lay(".", {name: content}) / name)


def tasks_of(*lines):
    return make_tasks(read("\n".join(lines).encode()), "fix")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text",
    [
        f"# Café\n\n  {A}\t# why\n'{B}' # quoted\n \n\"my é#1\"",
        f"# Café\n[[repository]]\nurl = '{A}'\n[[repository]]\nurl = '{B}'\n"
        "[[repository]]\npath = 'my é#1'\n",
    ],
    ids=["text", "toml"],
)
def test_a_manifest_reads_the_same_however_it_was_saved(text, newline, encoding):
    entries = read(text.replace("\n", newline).encode(encoding))
    assert [e.location.address for e in entries] == [A, B, str(Path("my é#1").resolve())]


def test_latin_1_may_stand_in_a_comment_but_not_in_a_path():
    assert read(f"{A} # Café".encode("latin-1"))[0].location.address == A
    with pytest.raises(UsageError, match=r"manifest.txt:2: .* save the file as UTF-8"):
        read(f"{A}\ncafé".encode("latin-1"))


def test_a_relative_path_is_beside_the_manifest_or_else_in_the_working_directory():
    root = lay(".", {"lists/both/x": "", "both/x": "", "here/x": ""})
    found = [e.location.path for e in read("both\nhere\nneither\n~", "lists/manifest")]
    assert found == [
        root / "lists/both",
        root / "here",
        root / "lists/neither",
        Path.home().resolve(),
    ]


def test_an_accent_may_be_spelled_either_way():
    lay(".", {"caf\xe9/x": ""})
    assert read("cafe\u0301")[0].location.path.is_dir()


def test_an_entrys_rename_map_is_beside_the_manifest():
    lay(".", {"lists/map.toml": "project = 'p'\n[rename]\nA = 'B'\n"})
    (entry,) = read(f"[[repository]]\nurl = '{A}'\nrename-map = 'map.toml'", "lists/m.toml")
    assert entry.overrides == {"rename_map": {"A": "B"}, "rename_map_project": "p"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("subdir = 'x'", "repository 1: unknown key 'subdir'; did you mean 'subdirectory'?"),
        ("ref = 1", "ref must be a string"),
        ("ref = '--upload-pack=x'", "ref is not a valid git name"),
        ("ref = 'a:refs/heads/main'", "ref is not a valid git name"),
        ("branch = 'refs/heads/main'", "branch is not a valid git name"),
        ("subdirectory = 'a/../..'", "must be a folder inside the repository"),
        ("subdirectory = '..\\x'", "must be a folder inside the repository"),
        ("subdirectory = '/etc'", "must be a folder inside the repository"),
        ("subdirectory = 'C:x'", "must be a folder inside the repository"),
        ("verify = '-DX=1'", "verify must be a list of strings"),
        ("path = 'x'", "needs either url or path"),
        ('ref = "C:\\Users"', "write a Windows path in 'single quotes'"),
        ("[[repo]]", "unknown key 'repo'; did you mean 'repository'?"),
    ],
)
def test_a_wrong_entry_is_named_with_its_cause(keys, message):
    with pytest.raises(UsageError, match=rf"m\.toml: .*{re.escape(message)}"):
        read(f"[[repository]]\nurl = '{A}'\n{keys}", "m.toml")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# only this\n", "lists no repository"),
        (b"PK\3\4\0\0\0", "not a text file"),
        ("version = 2\nnew-key = 1", "has version 2; upgrade cmake-codemod"),
    ],
)
def test_a_file_that_is_no_manifest_of_ours_is_refused(content, message):
    with pytest.raises(UsageError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("https://me:SECRET@host/a", "https://host/a"),
        ("https://SECRET@host:8443/a@b", "https://host:8443/a@b"),
        ("https://me@corp:SEC@RET@host/a", "https://host/a"),
        ("https://me:SEC/RET@host/a", "https://host/a"),
        ("https://host/a?token=SECRET", "https://host/a"),
        ("ssh://git:SECRET@host/a", "ssh://git@host/a"),
        ("git:SECRET@host:a", "git@host:a"),
        ("ssh://git@host:22/a@b", "ssh://git@host:22/a@b"),
        ("https://[::1]:80/a@b", "https://[::1]:80/a@b"),
    ],
)
def test_credentials_are_split_off(url, address):
    location = Location.parse(url)
    assert location.address == address
    assert "RET" not in repr(location) + location.redact(f"fatal: '{url}/' failed")


def test_a_drive_letter_is_no_host():
    assert Location.parse("C:\\src\\lib").is_local


def test_repeats_count_once_and_namesakes_are_told_apart():
    tasks = tasks_of(A, B, "git@example.invalid:org/a", A + "/", A.replace("org", "other"))
    assert [task.name for task in tasks] == ["org/a", "b", "other/a"]
    assert len({task.id for task in tasks}) == 3
    assert tasks[1].id == tasks_of(B)[0].id


def test_two_entries_cannot_share_a_branch():
    entry = f"[[repository]]\nurl = '{A}'\nbranch = 'x'\n"
    with pytest.raises(UsageError, match="repository 2: has the same branch as"):
        tasks_of(entry + "ref = 'one'", entry + "ref = 'two'")


def test_only_takes_names_addresses_and_globs_and_limit_comes_after():
    tasks = tasks_of(A, B, "local/c")

    def names(*only, limit=None):
        return [task.name for task in select(tasks, only, limit)]

    assert names("b.git", "./local/c") == ["b", "c"]
    assert names("org/*") == ["a", "b"]
    assert names(A.replace("//", "//me:pw@")) == ["a"]
    assert names("c", "b", limit=1) == ["b"]
    with pytest.raises(UsageError, match="--only d: no repository"):
        names("a", "d")


def test_shards_divide_the_tasks_evenly():
    parts = [list(Shard.parse(f"{number}/3").part(range(7))) for number in (1, 2, 3)]
    assert parts == [[0, 3, 6], [1, 4], [2, 5]]
