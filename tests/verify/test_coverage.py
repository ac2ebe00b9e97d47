from codemods import Edit, Rule, Settings, run
from codemods.verify import Options, Outcome, verify_plan
from tests.support import CMAKE
from tests.verify.pairs import NO_COMPILER, compare, project, texts, verify

CODE = """\
set(ran @)
if(NEVER AND (A OR "b"))
  foreach(x 1)
    set(nested @)
  endforeach(@)
elseif(ON)
  foreach(x ${none})
    set(looped @)
  endforeach()
else()
  set(otherwise @)
endif()
function(idle)
  set(uncalled @)
endfunction()
macro(used)
  set(called
    @)
endmacro()
used()
return()
set(late @)
"""


def not_run(result):
    return [(result.name(item.path), item.line, item.guard) for item in result.coverage.not_run]


def test_each_changed_command_that_did_not_run_is_named_with_its_guard():
    project("before", CODE.replace("@", "x"), {"unread.cmake": "set(a 1)\n"}, NO_COMPILER)
    project("after", CODE.replace("@", '"x"'), {"unread.cmake": "set(a 2)\n"}, NO_COMPILER)
    result = verify("before", "after")
    assert (result.outcome, result.coverage.changed, result.coverage.ran) == ("identical", 8, 2)
    assert not_run(result) == [
        ("CMakeLists.txt", 6, 'under if(NEVER AND (A OR "b"))'),
        ("CMakeLists.txt", 10, "under foreach(x ${none})"),
        ("CMakeLists.txt", 13, 'under the else() of if(NEVER AND (A OR "b"))'),
        ("CMakeLists.txt", 16, "in idle(), which was not called"),
        ("CMakeLists.txt", 24, ""),
        ("unread.cmake", 1, "in a file that was not read"),
    ]


def test_a_removed_command_counts_and_layout_does_not():
    before = "set(a   1)\nset(gone 1)\nif(X)\n  set(gone 2)\nendif()\n"
    result = compare(before, "# why\nSET(a 1)\nif(X)\nendif()\n", head=NO_COMPILER)
    assert (result.coverage.changed, not_run(result)) == (2, [("CMakeLists.txt", 6, "under if(X)")])


def test_a_command_counts_if_it_runs_in_any_configuration_and_helpers_do_not():
    code = "option(FAST help OFF)\nif(FAST)\n  set(a ${FAST})\nendif()\n"
    plan = run(project("p", code, head=NO_COMPILER), Settings(prefix="X_"))
    coverage = verify_plan(plan, Options(CMAKE)).coverage
    assert (coverage.changed, coverage.ran) == (4, 4)


def test_an_edited_template_is_not_covered_but_the_values_filled_into_it_are():
    class Replace(Rule):
        name = "replace"

        def check_project(self):
            path = self.project.base / "p/helper.in"
            edit = Edit(path, 0, len(path.read_bytes()), new)
            file = self.project.files[0]
            self.report(file.module.body[0], "replaced", edit, file=file)

    old = "@INIT@\ncmake_minimum_required(VERSION 2.8)\nset(a @ONE@)\n"
    code = "set(ONE 1)\nset(TWO 2)\nconfigure_file(helper.in sub/CMakeLists.txt)\n"
    root = project("p", code, {"helper.in": old}, NO_COMPILER)
    new = old.replace("2.8", "3.10")
    result = verify_plan(run(root, rules=[Replace]), Options(CMAKE))
    assert (result.outcome, not_run(result)) == (
        Outcome.IDENTICAL,
        [("p/helper.in", 2, "in a template")],
    )
    new = old.replace("ONE", "TWO")
    (text,) = texts(verify_plan(run(root, rules=[Replace]), Options(CMAKE)))
    assert text.endswith("command `set(a 1)` became `set(a 2)`")
