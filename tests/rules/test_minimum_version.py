"""Where a version is found, how it is raised, and what goes with it."""

import re
from pathlib import Path

import pytest

from codemods import Settings, run
from codemods.language import policies_between
from codemods.rules.minimum_version import MinimumVersion
from codemods.rules.minimum_version.policy_table import all_rows
from codemods.testing import assert_rewrites
from tests.real_cmake import configure
from tests.rules.support import rewrite
from tests.support import lay, tool

PROJECT = "project(demo NONE)\n"


def minimum(version):
    return f"cmake_minimum_required(VERSION {version})\n"


def guarded(policy, setting="NEW"):
    return f"if(POLICY {policy})\n  cmake_policy(SET {policy} {setting})\nendif()\n"


def left(before, after=None, target="3.10", **settings):
    """The messages that remain for a person."""
    settings = Settings(target_version=target, **settings)
    return [f.text for f in assert_rewrites(MinimumVersion, before, after, settings) if not f.fixed]


@pytest.mark.parametrize(
    ("old", "target", "new"),
    [
        ("2.8.12 FATAL_ERROR", "3.10", "3.10 FATAL_ERROR"),
        ('"3.1"', "3.10...4.4", '"3.10...4.4"'),
        ("3.16", "3.10", "3.16"),
        ("3.10", "3.10.0", "3.10"),
        ("3.16.3", "3.10...4.4", "3.16.3...4.4"),
        ("3.1...3.22", "3.10", "3.10...3.22"),
        ("3.1...3.5", "3.10", "3.10"),
        ("3.1...4.5", "3.10...4.4", "3.10...4.5"),
        ("3.1..3.22", "3.10", "3.10"),
        ("3.12..3.22", "3.10...4.4", "3.12...4.4"),
        ("3.1...${CMAKE_VERSION}", "3.10...4.4", "3.10...${CMAKE_VERSION}"),
        ("${CMAKE_VERSION}", "3.10", "${CMAKE_VERSION}"),
    ],
)
def test_each_end_is_raised_and_never_lowered(old, target, new):
    assert not left(minimum(old) + PROJECT, minimum(new) + PROJECT, target)


def test_subdirectories_modules_and_scripts_are_raised_too():
    def files(version):
        return {
            "CMakeLists.txt": minimum(version)
            + PROJECT
            + "add_subdirectory(s)\ninclude(m.cmake)\n",
            "s/CMakeLists.txt": f"CMAKE_MINIMUM_REQUIRED (VERSION {version})\r\n",
            "m.cmake": f"cmake_policy(PUSH)\ncmake_policy(VERSION {version})\ncmake_policy(POP)\n",
            "script.cmake": minimum(version),
        }

    fixes = assert_rewrites(
        MinimumVersion, files("2.8"), files("3.10"), Settings(target_version="3.10")
    )
    assert [len(fix.edits) for fix in fixes] == [3, 1]


def test_a_hold_in_a_project_that_nothing_adds_leaves_the_others_free():
    sample = {"sample/CMakeLists.txt": minimum("2.8") + PROJECT + "build_name(n)\n"}
    before, after = ({"CMakeLists.txt": minimum(v) + PROJECT, **sample} for v in ("2.8", "3.10"))
    assert len(left(before, after)) == 1


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_the_call_moves_above_project_with_its_comment(end):
    before = (
        "# Licence\n\n" + PROJECT + "\n# The oldest that we test.\n" + minimum("2.8") + "\nset(a)\n"
    )
    after = "# Licence\n\n# The oldest that we test.\n" + minimum("3.10") + PROJECT + "\nset(a)\n"
    assert not left(before.replace("\n", end), after.replace("\n", end))


def test_a_call_that_is_high_enough_moves_too_also_from_the_last_line():
    assert not left(PROJECT + minimum("3.16")[:-1], minimum("3.16") + PROJECT)


def test_a_call_does_not_move_above_a_setting_that_it_resets():
    head = guarded("CMP0091") + PROJECT
    (message,) = left(head + minimum("2.8"), head + minimum("3.10"))
    assert "below project()" in message


def test_a_top_project_without_a_version_gets_one():
    before = "set(demo_VERSION 1)\n" + PROJECT
    assert not left(before, minimum("3.10") + PROJECT + "set(demo_VERSION 1)\n")


def test_a_variable_is_raised_only_if_it_has_no_other_use():
    def text(version, more=""):
        return f"set(OLDEST {version})\n" + minimum("${OLDEST}") + PROJECT + more

    assert not left(text("2.8"), text("3.10"))
    (message,) = left(text("2.8", "file(WRITE v ${OLDEST})\n"))
    assert "2.8 comes from a variable" in message


def test_a_template_of_any_name_is_raised_and_checked_but_a_manual_is_not():
    def files(version, keyword=""):
        return {
            "CMakeLists.txt": minimum("3.24")
            + PROJECT
            + "configure_file(get sub/CMakeLists.txt)\n",
            "get": minimum(version)
            + f"project(@NAME@)\nExternalProject_Add(z URL @URL@{keyword})\n",
            "helper.cmake.in": f"@PACKAGE_INIT@\ncmake_policy(VERSION {version})\n",
            "README.md": "Start with:\n\n    " + minimum("2.8"),
        }

    assert not left(files("2.8"), files("3.24", " DOWNLOAD_EXTRACT_TIMESTAMP TRUE"), "3.24")


def test_a_version_in_text_that_is_not_checked_is_an_unsafe_fix():
    def files(version):
        code = f'file(WRITE CMakeLists.txt "{minimum(version)}")\n'
        return {
            "CMakeLists.txt": minimum("3.10") + code,
            "a.cmake.in": minimum(version) + "@A@ @B@\n",
        }

    assert ["--unsafe-fixes" in message for message in left(files("2.8"))] == [True, True]
    assert not left(files("2.8"), files("3.10"), unsafe_fixes=True)


def test_a_version_in_a_listfile_that_is_skipped_is_reported():
    files = {
        "CMakeLists.txt": minimum("3.10") + PROJECT,
        "demo-config.cmake": "@PACKAGE_INIT@\ncmake_policy(VERSION 2.8)\n",
    }
    assert ["write 3.10 by hand" in message for message in left(files)] == [True]


def test_a_version_in_an_included_file_of_another_name_is_raised():
    top = minimum("3.10") + PROJECT + "include(Options.txt)\n"
    root = lay("p", {"CMakeLists.txt": top, "Options.txt": minimum("2.8")})
    rewrite(root, target_version="3.10")
    assert (root / "Options.txt").read_text() == minimum("3.10")


def test_cmake_4_is_told_to_take_vendored_code():
    top = minimum("3.10") + PROJECT + "add_subdirectory(third_party/z)\n"
    vendored = {
        "third_party/z/CMakeLists.txt": minimum("2.6"),
        "vendor/unused.cmake": minimum("2.6"),
    }
    root = lay("p", {"CMakeLists.txt": top, **vendored})
    configure(root, succeeds=False)
    assert tool("apply", "--target-version=3.10", root).stdout.count("[left]") == 1
    assert "third_party/z/CMakeLists.txt:1" in configure(root).warnings
    assert "[fixed]" not in tool("apply", "--target-version=3.10", root).stdout


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "\n# Quoted words.\n" + guarded("CMP0054") + "\n" + guarded("CMP0037", "OLD") + "\n",
            "\n",
        ),
        (guarded("CMP0077"), None),
        ("\n#---\n# CMake policies\n#---\n\n" + guarded("CMP0054") + "\n", "\n"),
        (
            "\n# Policies\n\n" + guarded("CMP0054") + "\n" + guarded("CMP0077"),
            "\n# Policies\n\n" + guarded("CMP0077"),
        ),
        ("if(COMMAND cmake_policy)\n" + guarded("CMP0042") + "endif()\n", ""),
        (
            "if(POLICY CMP0063)\n  cmake_policy(SET CMP0063 NEW)\n  set(a)\nendif()\n",
            "if(POLICY CMP0063)\n  set(a)\nendif()\n",
        ),
        ("# The build.\ncmake_policy(SET CMP0054 NEW)\nset(a)\n", "# The build.\nset(a)\n"),
        ("foreach(p CMP0048 CMP0054)\n" + guarded("${p}") + "endforeach()\n", ""),
        (
            "cmake_policy(PUSH)\ncmake_policy(SET CMP0054 NEW)\nset(a)\ncmake_policy(POP)\n",
            "set(a)\n",
        ),
        ("function(f)\n  cmake_policy(SET CMP0054 NEW)\nendfunction()\n", None),
    ],
    ids="comments newer emptied section nested shared heading loop scope function".split(),
)
def test_settings_that_the_version_implies_go(before, after):
    after = before if after is None else after
    assert not left(minimum("2.8") + before + PROJECT, minimum("3.10") + after + PROJECT)


def test_a_range_implies_nothing_to_a_cmake_that_does_not_read_ranges():
    body = guarded("CMP0072") + PROJECT
    assert not left(
        minimum("3.5") + guarded("CMP0077") + body, minimum("3.10...4.4") + body, "3.10...4.4"
    )


def test_an_installed_module_keeps_its_settings():
    def files(version):
        top = (
            minimum(version) + PROJECT + "include(m.cmake)\ninstall(FILES m.cmake DESTINATION x)\n"
        )
        return {"CMakeLists.txt": top, "m.cmake": guarded("CMP0054")}

    assert not left(files("2.8"), files("3.10"))


def test_an_old_that_may_be_relied_on_goes_only_as_an_unsafe_fix():
    body = PROJECT + "add_custom_target(t DEPENDS $ENV{FILE})\n"
    before = minimum("3.10") + guarded("CMP0058", "OLD") + body
    (message,) = left(before)
    assert "CMP0058" in message and "CMake 4 refuses" in message
    assert left(before, minimum("3.10") + body, unsafe_fixes=True)


def test_every_old_that_cmake_4_refuses_has_a_check_and_goes_from_a_plain_project():
    policies = policies_between((), (3, 5))
    # CMP0000 is about the version itself.
    assert set(policies) - {row.policy for row in all_rows() if not row.harmless} == {"CMP0000"}
    settings = "".join(guarded(policy, "OLD") for policy in policies)
    assert not left(minimum("3.10") + settings + PROJECT, minimum("3.10") + PROJECT)


def test_commands_that_cmake_warns_of_get_one_finding_each():
    (message,) = left(minimum("3.10") + PROJECT + "make_directory(a)\nMAKE_DIRECTORY(b)\n")
    assert "make_directory() (2 uses)" in message


RUN = "exec_program(ls ARGS -l)\n"
COMMAND = "add_custom_target(t)\nadd_custom_command(TARGET t COMMAND ls)"


def range_after(body, choose=lambda fix: True, **settings):
    root = lay("p", {"CMakeLists.txt": minimum("3.5") + PROJECT + body})
    plan = run(root, Settings(target_version="3.10...4.4", **settings))
    plan = plan.select(filter(choose, plan.fixes))
    own = [finding for finding in plan.findings if finding.rule == MinimumVersion.name]
    version = plan.changes[0].after.decode().partition(")")[0].partition("...")[2]
    return version, [finding.details["policy"] for finding in own if not finding.fixed]


def test_a_range_passes_a_removal_when_the_same_run_rewrites_every_use():
    assert range_after(f"include(Dart)\n{RUN}{COMMAND}\n") == ("4.4", [])


@pytest.mark.parametrize(
    ("body", "settings", "wanted"),
    [
        (RUN + 'exec_program(ls ARGS "| wc")\n', {}, ("3.27", ["CMP0153"])),
        (RUN, {"skip": ("exec-program",)}, ("3.27", ["CMP0153"])),
        (f"include(Dart) # cmake-codemod: ignore\n{RUN}", {}, ("3.26", ["CMP0145"])),
        (f"{RUN}{COMMAND} # cmake-codemod: ignore\n", {}, ("4.4", ["CMP0175"])),
        (f"{COMMAND}\n", {"rule": ("minimum-version",)}, ("4.4", ["CMP0175"])),
    ],
    ids=["held back", "skipped", "suppressed", "suppressed arguments", "alone"],
)
def test_a_range_stops_at_a_use_that_remains(body, settings, wanted):
    assert range_after(body, **settings) == wanted


def test_rejecting_a_rewrite_shortens_the_range():
    assert range_after(RUN, lambda fix: fix.rule != "exec-program") == ("3.27", ["CMP0153"])


def test_expected_effects_are_named_once_in_the_summary_and_the_commit():
    body = "project(demo C)\nadd_executable(a a.c)\nadd_executable(b b.c)\n"
    root = lay(
        "p", {name: minimum("3.0") + body for name in ("CMakeLists.txt", "x/CMakeLists.txt")}
    )
    plan = run(root, Settings(target_version="3.10"))
    subject, paragraphs = MinimumVersion.describe(plan.fixes)
    assert subject == "Require CMake 3.10"
    assert " ".join(plan.notes).count("CMP0065") == " ".join(paragraphs).count("CMP0065") == 1


def pinned(policy):
    comment = "# Keep the name codegen for the project's own target."
    return f"if(POLICY {policy})\n  {comment}\n  cmake_policy(SET {policy} OLD)\nendif()\n"


def test_a_policy_stays_old_where_cmake_4_takes_that_quietly():
    body = PROJECT + "add_custom_target(codegen)\n"
    after = minimum("3.10...4.4") + pinned("CMP0171") + body
    (message,) = left(minimum("3.5") + body, after, "3.10...4.4")
    assert message.startswith("CMP0171") and "the policy stays OLD" in message
    assert configure(lay("p", {"CMakeLists.txt": after})).warnings == ""


def test_old_needs_no_guard_where_the_minimum_knows_the_policy():
    root = lay("p", {"CMakeLists.txt": minimum("3.5") + PROJECT + "add_custom_target(codegen)\n"})
    rewrite(root, target_version="3.31")
    assert (
        "target.\ncmake_policy(SET CMP0171 OLD)\nproject" in (root / "CMakeLists.txt").read_text()
    )


def test_only_the_policy_whose_uses_remain_stays_old():
    body = f"FetchContent_Populate(unknown) # cmake-codemod: ignore\n{COMMAND}\n"
    root = lay("p", {"CMakeLists.txt": minimum("3.20") + PROJECT + body})
    plan = run(root, Settings(target_version="3.20...4.4"))
    assert re.findall(r"SET (\w+) OLD", plan.changes[0].after.decode()) == ["CMP0169"]
    assert not plan.held


@pytest.mark.parametrize(
    ("policy", "body", "messages"),
    [
        ("CMP0054", 'set(V 1)\nif("V")\nendif()\n', 0),
        ("CMP0077", 'set(X OFF)\noption(X "" ON)\n', 0),
        ("CMP0171", "add_custom_target(codegen)\n", 1),
    ],
    ids=["no edit", "no doubt", "told of a break"],
)
def test_an_accepted_policy_is_crossed_and_nothing_is_inserted(policy, body, messages):
    before, after = (minimum(version) + PROJECT + body for version in ("3.0", "3.10...4.4"))
    assert len(left(before, after, "3.10...4.4", accept_policy=(policy,))) == messages


def test_an_installed_file_keeps_the_oldest_cmake_that_may_read_it():
    def files(top, installed):
        installs = "install(FILES m.cmake ${CMAKE_BINARY_DIR}/use.cmake DESTINATION x)\n"
        return {
            "CMakeLists.txt": minimum(top) + PROJECT + installs,
            "m.cmake": f"cmake_policy(VERSION {installed})\n",
            "use.cmake.in": minimum(installed),
            "DemoConfig.cmake.in": minimum(installed) + "@PACKAGE_INIT@\n",
        }

    assert not left(files("3.5", "2.8.12"), files("3.20", "2.8.12...3.20"), "3.20")


@pytest.mark.parametrize(
    "line",
    [
        "Demo needs only CMake {} or later.",
        " * [CMake](https://cmake.org/v3.1/) v{}+",
        "- `cmake>={}`",
        "2. CMake {}",
        "It requires at least CMake version\n{} to build.",
        "You need version {} or newer of CMake.",
    ],
)
def test_the_minimum_that_a_guide_states_follows(line):
    def files(version, stated):
        guides = dict.fromkeys(("README.md", "docs/building.rst"), line.format(stated))
        return {"CMakeLists.txt": minimum(version) + PROJECT, **guides}

    assert not left(files("3.1.3", "3.1"), files("3.10...4.4", "3.10"), "3.10...4.4")


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        ("# 3.1 has target_sources().\n{}\n", True),
        ("{} # Why 3.1.3? See above.\n", True),
        ("# Demo 3.1\n\n{}\n", False),
        ("# Tried with 3.12.\n{}\n", False),
    ],
)
def test_a_comment_that_explains_the_old_minimum_is_reported(text, is_reported):
    before, after = (text.format(minimum(v).strip()) + PROJECT for v in ("3.1", "3.10"))
    assert ["still says 3.1" in message for message in left(before, after)] == [True] * is_reported
    assert not left(before, before.replace("VERSION 3.1", "VERSION 3.1...3.10"), "3.1...3.10")


@pytest.mark.parametrize(
    "line",
    ["- `cmake>=3.1`, `>=3.5` recommended", "You need CMake 3.1 (released in 2014) or later."],
)
def test_a_sentence_that_a_new_number_would_turn_into_nonsense_is_reported(line):
    before, after = (
        {"CMakeLists.txt": minimum(version) + PROJECT, "README": f"{line}\n\n- CMake {version}"}
        for version in ("3.1", "3.10")
    )
    assert left(before, after) == ["this still asks for CMake 3.1; reword it"]


def test_the_guide_of_a_project_below_a_folder_named_docs_follows():
    root = Path("docs/demo")
    lay(root, {"CMakeLists.txt": minimum("3.1") + PROJECT, "README": "It needs CMake 3.1."})
    plan = run(root, Settings(target_version="3.10"))
    assert "README" in [change.path.name for change in plan.changes]


def test_other_versions_in_the_documents_stay():
    documents = {
        "README.md": "Presets need CMake 3.7 or later.\nWe test with CMake 3.1.\n"
        "Get at least cmake-3.1.tar.gz.\n- CMake\n- 3.1 or later of Python\n"
        "You need CMake and Python 3.1.\nYou need cmake_minimum_required(VERSION 3.1)\n",
        "CHANGELOG.md": "- CMake 3.1 or later is required.\n",
        "examples/README.md": "- CMake 3.1 or later\n",
    }
    before, after = ({"CMakeLists.txt": minimum(v) + PROJECT, **documents} for v in ("3.1", "3.10"))
    assert not left(before, after)


def test_an_export_file_in_a_build_folder_stays_but_a_module_there_is_raised():
    def files(version):
        return {
            "CMakeLists.txt": minimum(version) + PROJECT + "include(build/Flags.cmake)\n",
            "build/Flags.cmake": minimum(version),
            "build/Demo.cmake": "# Generated by CMake\n\ncmake_policy(VERSION 2.8.3...3.23)\n",
        }

    assert not left(files("3.5"), files("3.24"), "3.24")


def test_what_a_module_changes_by_the_minimum_can_be_accepted_by_its_name():
    body = PROJECT + "set(CMAKE_PREFIX_PATH /opt/z)\npkg_check_modules(Z z)\n"
    root = lay("p", {"CMakeLists.txt": minimum("3.0") + body})
    assert "FindPkgConfig" in tool("check", "--target-version=3.10", root, status=1).stdout
    tool("apply", "--target-version=3.10", "--accept-policy=FindPkgConfig", root)
    assert (root / "CMakeLists.txt").read_text() == minimum("3.10") + body


def test_accepting_a_policy_takes_out_the_old_that_an_earlier_run_wrote():
    top = minimum("3.10...4.4")
    before = top + pinned("CMP0219") + PROJECT
    assert not left(before, top + PROJECT, "3.10...4.4", accept_policy=("CMP0219",))
    assert not left(before, None, "3.10...4.4")


def test_a_doubt_in_a_module_that_two_projects_include_is_reported_once():
    project = minimum("3.10") + PROJECT + "include(${CMAKE_CURRENT_LIST_DIR}/../m.cmake)\n"

    def files(version):
        text = project.replace("3.10", version)
        doubt = 'set(X OFF)\noption(X "" ON)\n'
        return {"a/CMakeLists.txt": text, "b/CMakeLists.txt": text, "m.cmake": doubt}

    assert len(left(files("3.10"), files("3.12"), "3.16")) == 1


def test_a_branch_for_older_cmakes_is_checked_if_the_version_is_held_below_its_test():
    def files(version, doubt, operand):
        branch = f"if(CMAKE_VERSION VERSION_LESS 3.14)\n  if({operand})\n  endif()\nendif()\n"
        return minimum(version) + PROJECT + "set(V 1)\n" + branch + doubt

    doubt = 'set(X OFF)\noption(X "" ON)\n'
    assert not left(files("3.0", "", '"V"'), files("3.16", "", '"V"'), "3.16")
    assert left(files("3.0", doubt, '"V"'), files("3.12", doubt, "V"), "3.16")


def test_a_version_that_cannot_be_worked_out_holds_the_job():
    text = "file(READ oldest.txt OLDEST)\n" + minimum("${OLDEST}") + PROJECT
    (finding,) = run(lay("p", {"CMakeLists.txt": text}), Settings(target_version="3.10")).held
    assert "cannot be worked out" in finding.message


def test_a_search_in_a_module_that_is_reached_in_very_many_ways_does_not_hang():
    files = {
        "CMakeLists.txt": minimum("3.10") + PROJECT + "include(m0.cmake)\n",
        "m40.cmake": "file(STRINGS CMakeLists.txt lines REGEX project)\n",
    }
    for level in range(40):
        files[f"m{level}.cmake"] = f"if(A)\n  include(m{level + 1}.cmake)\nendif()\n" * 2
    root = lay("p", files)
    plan = run(root, Settings(target_version="3.10...3.29"))
    assert [finding.fixed for finding in plan.findings] == [True]
