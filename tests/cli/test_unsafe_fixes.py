import json
from pathlib import Path

import codemods
from tests.support import HEAD, lay, tool

WRONG = HEAD + 'add_compile_options("$<1:-g -w>")\n'
MENDED = WRONG.replace("-g -w", "-g;-w")


def test_an_unsafe_fix_is_left_and_pointed_out():
    root = lay("p", {"CMakeLists.txt": WRONG})
    for command in ("check", "apply"):
        done = tool(command, root)
        assert "[left]" in done.stdout and "--unsafe-fixes" in done.stdout
        assert done.stderr.count("--unsafe-fixes would make 1 more change.") == 1
    assert (root / "CMakeLists.txt").read_text() == WRONG


def test_the_option_makes_it_a_change_like_any_other():
    root = lay("p", {"CMakeLists.txt": WRONG})
    done = tool("check", root, "--unsafe-fixes", status=1)
    assert "[fixable]" in done.stdout and "unsafe" not in done.stdout + done.stderr
    tool("apply", root, "--unsafe-fixes")
    assert (root / "CMakeLists.txt").read_text() == MENDED


def test_the_settings_file_turns_it_on_and_the_command_line_off():
    root = lay("p", {"CMakeLists.txt": WRONG, ".cmake-codemod.toml": "unsafe-fixes = true"})
    assert "[fixable]" in tool("check", root, status=1).stdout
    assert "[left]" in tool("check", root, "--no-unsafe-fixes").stdout


def test_a_finding_without_a_fix_has_no_hint():
    text = HEAD + 'include_directories($<BUILD_INTERFACE:"relative">)\n'
    root = lay("p", {"CMakeLists.txt": text})
    done = tool("check", root)
    assert "[left]" in done.stdout and "unsafe" not in done.stdout + done.stderr


def test_json_and_sarif_say_that_there_is_an_unsafe_fix():
    root = lay("p", {"CMakeLists.txt": WRONG})
    for status, flags in enumerate([(), ("--unsafe-fixes",)]):
        report, sarif = (
            json.loads(tool("check", root, "--format", name, *flags, status=status).stdout)
            for name in ("json", "sarif")
        )
        (finding,), (result,) = report["findings"], sarif["runs"][0]["results"]
        assert finding["unsafe"] is result["properties"]["unsafe"] is True
        assert finding["fixed"] == ("fixes" in result) == bool(flags)


def test_the_engine_withholds_the_edits_of_a_finding_that_a_rule_builds():
    class Stamp(codemods.Rule):
        name = "stamp"

        def check_project(self):
            path = self.project.files[0].path
            edits = (codemods.Edit(path, 0, 0, "# stamped\n"),)
            self.findings.append(codemods.Finding(self.name, path, 1, 1, "m", edits, unsafe=True))

    root = Path(lay("p", {"CMakeLists.txt": HEAD}))
    plan = codemods.run(root, rules=[Stamp])
    assert (plan.changes, plan.fixes, len(plan.findings[0].withheld)) == ((), [], 1)
    (change,) = codemods.run(root, codemods.Settings(unsafe_fixes=True), rules=[Stamp]).changes
    assert change.after.startswith(b"# stamped")
