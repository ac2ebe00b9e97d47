import json
import re
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from codemods.bulk.merging import merge_reports
from codemods.bulk.report import Report
from codemods.bulk.rows import Count, Remark, Row, Status, Verification
from codemods.bulk.tasks import Shard
from codemods.errors import UsageError
from tests.bulk.support import Remote, bulk, manifest, posix_only, rows
from tests.support import REPOSITORY, require, tool


def row(name="lib", **fields):
    return Row(id="id", name=name, url=name, status=Status.COMMITTED, branch="b", **fields)


def save(folder, report):
    Path(folder).mkdir()
    report.write(Path(folder))
    return Path(folder)


def test_users_text_stays_text_in_markdown():
    text = "a|b `c` <img src=x> [l](u) **d** _e_ $<X:y> &amp; \\ ![i](u)"
    remark = Remark(text, 1, 1, f"{text} @team\n# heading \x1b[31m", "rule")
    check = Verification("different", f"```\n{text}", [text], [text], [text])
    full = row(text, error=f"````\n{text}", left=[remark], notes=[text], verification=check)
    full.counts = {text: Count(1, 1)}
    markdown = Report([full], "run").as_markdown()
    html = MarkdownIt("commonmark").enable("table").render(markdown)
    structure = {
        "h1",
        "h2",
        "p",
        "ul",
        "li",
        "pre",
        "code",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
    }
    assert set(re.findall(r"<(\w+)", html)) == structure
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert f"<td><code>{escaped}</code></td>\n<td>committed</td>" in html
    assert f"Note: {escaped}" in html and "<code>@team</code>" in html
    assert "\x1b" not in markdown


def test_a_report_is_read_back_also_with_keys_of_a_later_release():
    report = Report([row(left=[Remark("p", 1, 2, "m", "r")])], "run", Shard(1, 2))
    data = json.loads(report.as_json())
    data["repositories"][0]["later"] = data["later"] = True
    Path("report.json").write_text(json.dumps(data))
    assert Report.read(Path("report.json")) == report


def test_the_manual_names_every_key_of_the_report():
    data = json.loads(Report([row()], "run").as_json())
    manual = (REPOSITORY / "docs/bulk.md").read_text(encoding="utf-8")
    assert [key for key in [*data, *data["repositories"][0]] if f"`{key}`" not in manual] == []


@posix_only
def test_the_manuals_recipe_opens_a_pull_request_also_from_a_tag():
    require("jq")
    remote = Remote("lib")
    remote.git("tag", "v1", "main")
    manifest(f"repository = ['{remote.url}', {{ url = '{remote.url}', ref = 'v1' }}]")
    bulk("--push")
    manual = (REPOSITORY / "docs/bulk.md").read_text(encoding="utf-8")
    recipe = re.search(r"(?ms)^jq -c.*?^done$", manual)[0]
    done = subprocess.run(["sh", "-c", f'gh() {{ echo "$@"; }}\n{recipe}'], capture_output=True)
    from_branch, from_tag = done.stdout.splitlines()
    assert b" --base main --title " in from_branch
    assert b" --head cmake-codemod-v1 --title " in from_tag


def test_shards_cover_the_manifest_and_merge_in_its_order():
    manifest(Remote("a"), Remote("b"), "missing")
    assert list(bulk("--shard=1/2", workspace="one", status=1)) == ["a", "missing"]
    assert list(bulk("--shard=2/2", workspace="two")) == ["b"]
    tool("bulk-merge", "two", "one/report.json", "--output=all", status=1)
    merged = rows("all")
    assert list(merged) == ["a", "b", "missing"]
    patch = merged["b"]["patch"]
    assert Path("all", patch).read_bytes() == Path("two", patch).read_bytes()
    assert Path("all", merged["a"]["pull_request"]["body_file"]).is_file()
    assert "3 repositories: 2 committed, 1 failed." in Path("all/report.md").read_text()


def test_a_shard_without_a_report_fails_the_merge():
    report = merge_reports([save("two", Report([row()], "run", Shard(2, 3)))], Path("all")).report
    assert (report.missing_shards, report.succeeded) == ([1, 3], False)


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (Report([], "run", Shard(1, 2)).as_json(), "the same shard as"),
        (Report([], "other", Shard(2, 2)).as_json(), "not from the same run"),
        (Report([row(patch="../x")], "run", Shard(2, 2)).as_json(), "not a file of a workspace"),
        (Report([row(name=5)], "run", Shard(2, 2)).as_json(), r"\[0\].name must be a string"),
        ('{"version": 2}', "upgrade cmake-codemod"),
        ('{"version": 1, "findings": []}', "not a report of cmake-codemod bulk"),
        ("[", "not a report of cmake-codemod bulk"),
    ],
    ids=range(7),
)
def test_reports_that_do_not_belong_together_are_refused(second, message):
    first = save("one", Report([], "run", Shard(1, 2)))
    Path("two.json").write_text(second)
    with pytest.raises(UsageError, match=rf"two\.json: .*{message}"):
        merge_reports([first, Path("two.json")], Path("all"))
    assert not Path("all").exists()
