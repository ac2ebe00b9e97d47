"""Annotations and SARIF, as GitHub and the SARIF standard want them."""

import json

import pytest

from tests.support import lay, needs_posix, tool

BEFORE, AFTER = "set(a $<1:b>)\n", 'set(a "$<1:b>")\n'


@pytest.fixture(autouse=True)
def _outside_github(monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)


def sarif(*arguments, command="check", status=1, **options):
    done = tool(command, "--format=sarif", *arguments, status=status, **options)
    (run,) = json.loads(done.stdout)["runs"]
    return run


def location(item):
    return item["locations"][0]["physicalLocation"]


def test_a_sarif_fix_makes_the_change():
    lay(".", {"a b.cmake": "# é\n" + BEFORE})
    ((change,),) = [fix["artifactChanges"] for fix in sarif()["results"][0]["fixes"]]
    (replacement,) = change["replacements"]
    region, text = replacement["deletedRegion"], replacement["insertedContent"]["text"]
    assert (change["artifactLocation"]["uri"], region["startLine"]) == ("a%20b.cmake", 2)
    assert BEFORE[: region["startColumn"] - 1] + text + BEFORE[region["endColumn"] - 1 :] == AFTER


@needs_posix("file names")
def test_github_annotations_are_escaped():
    lay(".", {"a,b\n::x%.cmake": BEFORE})
    (line,) = tool("check", "--format=github", status=1).stdout.splitlines()
    assert line.startswith(
        "::warning file=a%2Cb%0A%3A%3Ax%25.cmake,line=1,col=7,title=quote-genex::"
    )


@pytest.mark.parametrize(
    ("repositories", "workspace", "folder", "path"),
    [
        (["top"], None, "top/cpp", "."),
        (["top"], None, ".", "top/cpp"),
        (["top"], ".", "top/cpp", "."),
        ([], "top", "top/cpp", "."),
        (["top", "top/cpp"], "top", "top/cpp", "."),
        (["top", "top/cpp"], None, "top", "cpp"),
    ],
    ids=["below", "above", "checkout-in-a-folder", "no-git", "in-submodule", "of-submodule"],
)
def test_files_are_named_from_the_repositorys_top(
    repositories, workspace, folder, path, monkeypatch
):
    root = lay(".", {"top/cpp/a.cmake": BEFORE, **{f"{r}/.git/HEAD": "" for r in repositories}})
    if workspace:
        monkeypatch.setenv("GITHUB_WORKSPACE", str(root / workspace))
    assert (
        "file=cpp/a.cmake," in tool("check", "--format=github", path, cwd=folder, status=1).stdout
    )
    (result,) = sarif(path, cwd=folder)["results"]
    for place in (location(result), *result["fixes"][0]["artifactChanges"]):
        assert place["artifactLocation"]["uri"] == "cpp/a.cmake"


def test_sarif_doubles_braces_in_messages_and_not_in_code():
    lay(".", {"a.cmake": "unknown($<1:${X} b>)\nadd_compile_options($<1:-D${Y} -g>)\n"})
    left, fixed = sarif()["results"]
    assert "${{X}}" in left["message"]["text"]
    (replacement,) = fixed["fixes"][0]["artifactChanges"][0]["replacements"]
    assert "${Y}" in replacement["insertedContent"]["text"]


def test_sarif_rules_have_what_code_scanning_requires():
    lay(".", {"a.cmake": BEFORE})
    for rule in sarif()["tool"]["driver"]["rules"]:
        assert rule["id"] and rule["help"]["text"]
        for key in ("shortDescription", "fullDescription"):
            assert 0 < len(rule[key]["text"]) <= 1024


def test_a_sarif_result_ends_with_its_line_as_it_was_before_the_rewrite():
    lay(".", {"a.cmake": "\ufeffset(a $<1:b>)\r\n", "b.cmake": "unknown($<1:a b>)\n"})
    regions = [location(r)["region"] for r in sarif(command="apply", status=0)["results"]]
    assert regions == [
        {"startLine": 1, "startColumn": 7, "endLine": 1, "endColumn": 14},
        {"startLine": 1, "startColumn": 9, "endLine": 1, "endColumn": 18},
    ]
