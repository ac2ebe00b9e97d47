import re
import runpy
import subprocess
import sys

import pytest

from codemods.engine.registry import built_in_rules
from tests.real_cmake import configure
from tests.rules.support import project
from tests.support import REPOSITORY, lay, tool

DOCS = REPOSITORY / "docs"


def code_in(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", [rule.name for rule in built_in_rules()])
def test_a_rules_page_is_what_the_program_explains(name):
    assert (DOCS / f"rules/{name}.md").read_text(encoding="utf-8") == tool("rules", name).stdout


def test_the_page_of_policies_is_made_from_the_table():
    page = runpy.run_path(REPOSITORY / "scripts/make_docs.py")["policies_page"]()
    assert page == (DOCS / "policies.md").read_text(encoding="utf-8")


def test_the_picture_shows_todays_dry_run():
    def text_of(svg):
        return "".join(re.findall(r">([^<]*)</text>", svg)).split()

    picture = runpy.run_path(REPOSITORY / "scripts/make_docs.py")["picture"]()
    assert text_of(picture) == text_of((DOCS / "dry-run.svg").read_text(encoding="utf-8"))


def test_the_tutorial():
    rule, test = code_in("writing-a-rule.md", "python")
    lay(".", {"no_werror.py": rule, "test_rule.py": test})
    done = subprocess.run([sys.executable, "-m", "pytest"], capture_output=True, text=True)
    assert "2 passed" in done.stdout

    body = "set(strict -Werror)\nadd_compile_options(-Werror -Wall ${strict})\n"
    root = project("p", body + "add_executable(m m.c)\n")
    (command,) = code_in("writing-a-rule.md", "sh")
    assert "+add_compile_options(-Wall)" in tool(*command.split()[1:]).stdout
    tool("apply", "--plugin=no_werror.py")
    assert configure(root).flags() == ["-Wall"]


def test_the_api_examples_run(monkeypatch, capsys):
    monkeypatch.chdir(REPOSITORY)
    for code in code_in("api.md", "python"):
        exec(code, {})
    assert "rename WITH_JIT to DEMO_WITH_JIT" in capsys.readouterr().out


def test_the_settings_examples_are_valid():
    settings, rename_map, commands = code_in("settings.md", "toml")
    settings += commands
    listfile = "project(demo)\noption(WITH_ZSTD x)\n"
    lay(".", {".cmake-codemod.toml": settings, "map.toml": rename_map, "CMakeLists.txt": listfile})
    assert "DEMO_WITH_ZSTD" in tool("check", "--rename-map=map.toml", status=1).stdout


def test_links_lead_somewhere():
    for page in [REPOSITORY / "README.md", *DOCS.rglob("*.md")]:
        text = page.read_text(encoding="utf-8")
        for target, section in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            path = page.parent / target if target else page
            assert path.exists(), (page, target)
            if section:
                headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8").lower())
                anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                assert section in anchors, (page, target, section)
