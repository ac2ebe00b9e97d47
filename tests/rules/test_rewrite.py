import random
import re
from pathlib import Path

import pytest

import codemods
from codemods import Rewrite, Settings, UsageError
from codemods.testing import assert_rewrites
from tests.rules.support import left
from tests.support import lay

APPEND = "set(<v> ${<v>} <items>...)", "list(APPEND <v> <items>...)"
KEYWORDS = "old(<name> <sources>...)", "new_test(NAME <name> SOURCES <sources>...)"
SWAP = "f(<a> <b>)", "g(<b> <a>)"


def planned(code, find, replace, **settings):
    path = Path("CMakeLists.txt").resolve()
    settings = Settings(find=find, replace=replace, named_jobs=("find",), **settings)
    plan = codemods.run(path, settings, rules=[], texts={path: code})
    assert plan.errors == ()
    return plan


def rewritten(code, find, replace, **settings):
    plan = planned(code, find, replace, **settings)
    return plan.changes[0].after.decode() if plan.changes else code


@pytest.mark.parametrize(
    ("patterns", "before", "after"),
    [
        (APPEND, "SET (A ${A}\r\n    b # c\r\n)\r\n", "LIST (APPEND A\r\n    b # c\r\n)\r\n"),
        (APPEND, "set( A   ${A} b )", "list( APPEND A b )"),
        (APPEND, "set(A\n  # so far\n  ${A}\n  b)", "list(APPEND A\n  # so far\n  b)"),
        (KEYWORDS, "old(a\n  a.c\n  b.c)", "new_test(NAME a SOURCES\n  a.c\n  b.c)"),
        (KEYWORDS, "old(\n  a # c\n  a.c\n)", "new_test(\n  NAME a # c\n  SOURCES a.c\n)"),
        (SWAP, "f(a # one\n  b # two\n)", "g(b # two\n  a # one\n)"),
        (SWAP, "f(a #[[two]] b)", "g(#[[two]] b a)"),
        (
            ("f(A <a>... B <b>...)", "f(B <b>... A <a>...)"),
            "f(A x\n  B y z)",
            "f(B y z\n  A x)",
        ),
        (("f(<a> OLD <b>)", "f(<a> NEW <b>)"), "f(a\n  OLD b)", "f(a\n  NEW b)"),
        (("f(<a>...)", "f(<a>... QUIET)"), "f(a # c\n)", "f(a QUIET # c\n)"),
        (("f(<a>...)", "g(\n  <a>...\n)"), "  f(a b)", "  g(\n    a b\n  )"),
        (("library(<a>...)", "lib(<a>...)"), "library(a\n  b)", "lib(a\n  b)"),
        (("a_library(<a>...)", "lib(<a>...)"), "a_library(a\n          b)", "lib(a\n    b)"),
        (("if(<c>...)", "if(NOT (<c>...))"), "if(A OR B)\nendif()", "if(NOT (A OR B))\nendif()"),
        (("endif(<c>...)", "endif()"), "if(A)\nendif ( A )", "if(A)\nendif ()"),
        (
            ("t(<n> <s>...)", "add_executable(<n> <s>...)\nif(T)\n  add_test(<n>)\nendif()"),
            "IF(A)\n\tT(x # c\n\t\ta.c)\nENDIF()\n",
            "IF(A)\n\tADD_EXECUTABLE(x # c\n\t\ta.c)\n"
            "\tIF(T)\n\t\tADD_TEST(x)\n\tENDIF()\nENDIF()\n",
        ),
        (("include(A)", ""), "a()\n\ninclude(A)\ninclude(A)\n\nb()\n", "a()\n\nb()\n"),
    ],
)
def test_a_call_keeps_its_layout(patterns, before, after):
    assert rewritten(before, *patterns) == after


@pytest.mark.parametrize(
    ("call", "new", "spelled"),
    [
        ("OLD", "own", "OWN"),
        ("OLD", "add_test", "add_test"),
        ("Old", "OWN", "own"),
        ("old", "ExternalProject_Add", "ExternalProject_Add"),
        ("Old", "old", "Old"),
    ],
)
def test_a_name_takes_the_case_of_its_kind_of_command(call, new, spelled):
    code = f"set(A)\nset(B)\n{call}(x)\n"
    assert f"\n{spelled}(y)" in rewritten(code, "old(x)", f"{new}(y)")


@pytest.mark.parametrize(
    ("argument", "wanted"),
    [
        ("x", 'x.c "x!" <a>'),
        ('"x"', 'x.c "x!" <a>'),
        ('"x y"', '"x y.c" "x y!" <a>'),
        ('[[${x}"]]', '"\\${x}\\".c" "\\${x}\\"!" <a>'),
        ('-DA="b"', '-DA="b".c "-DA=\\"b\\"!" <a>'),
    ],
)
def test_a_name_inside_an_argument_keeps_its_value(argument, wanted):
    assert rewritten(f"f({argument})", "f(<a>)", 'g(<a>.c "<a>!" \\<a>)') == f"g({wanted})"


def test_a_variables_name_does_not_take_the_quotes_around_its_reference():
    code = 'if("${${p}_MODE}" STREQUAL x)\nendif()'
    after = rewritten(code, 'if("${<v>}" <rest>...)', "if(<v> <rest>...)")
    assert after == "if(${p}_MODE STREQUAL x)\nendif()"


def test_a_call_that_moves_into_a_block_is_indented_in_all_its_lines():
    after = rewritten("f(a\n  b # c\n\n  d\n)\n", "f(<a>...)", "if(A)\n  f(<a>...)\nendif()")
    assert after == "if(A)\n  f(a\n    b # c\n\n    d\n  )\nendif()\n"


def test_a_group_that_moves_gets_no_spaces_inside_its_parentheses():
    patterns = "if((<a> OR <b>) AND <c>)", "if(<c> AND (<b> OR <a>))"
    assert rewritten("if((A OR B) AND C)\nendif()", *patterns) == "if(C AND (B OR A))\nendif()"


def test_the_comments_of_the_replacement_are_written():
    assert rewritten("f(a\n  b)", "f(<a> <b>)", "g(<a> # c\n  <b>)\n# d") == "g(a # c\n  b)\n# d"


def test_a_footer_that_would_no_longer_repeat_its_opener_is_emptied():
    code = "if(A)\nelse(A)\nendif(A)\nforeach(x a)\nendforeach(x)\n"
    assert rewritten(code, "if(A)", "if(B)").startswith("if(B)\nelse()\nendif()\n")
    assert "endforeach(x)" in rewritten(code, "foreach(<v> a)", "foreach(<v> b)")


def test_any_layout_keeps_its_comments_and_gets_the_new_arguments():
    rng = random.Random(1)
    gaps = [" ", " ", "   ", "\n", "\n  ", " # c{}\n ", "\n\n  # c{}\n\t", " #[[c{}]] ", "\r\n "]
    for _ in range(300):
        taken = {"<a>": ["a"], "<b>": ['"b b"'], "K": ["K"], "NEW": ["NEW"], "<a>.c": ["a.c"]}
        taken["<r>..."] = ["r1", "[[r2]]", "(", "r3", ")"][: rng.choice([0, 1, 2, 5])]
        words = [word for part in ("<a>", "K", "<r>...", "<b>") for word in taken[part]]
        spaced = [rng.choice(gaps).format(n) + word for n, word in enumerate([*words, ")"])]
        code, find = "f(" + "".join(spaced) + "\n", "f(<a> K <r>... <b>)"
        assert planned(code, find, find).findings == ()

        calls = [rng.choices(list(taken), k=rng.randrange(6)) for _ in range(rng.choice([1, 1, 2]))]
        after = rewritten(code, find, "\n".join(f"g({' '.join(call)})" for call in calls))
        sites = codemods.Listfile(Path("after"), text=after).sites
        got = [[argument.text for argument in site.arguments] for site in sites]
        assert got == [[word for part in call for word in taken[part]] for call in calls], code
        assert sorted(re.findall(r"c\d", after)) == sorted(re.findall(r"c\d", code)), after


@pytest.mark.parametrize(
    ("patterns", "code", "reason"),
    [
        (KEYWORDS, "set(L a b)\nold(${L} c)", "${L} may be several arguments or none"),
        (KEYWORDS, "set(L)\nold(${L} c)", "${L} may be several arguments or none"),
        (KEYWORDS, "old(${FROM_THE_USER} c)", "may be several arguments or none"),
        (KEYWORDS, "old(a;b c)", "a;b may be several"),
        (SWAP, "set(L a b)\nf(${L})", "so that the call fits"),
        (("f(-D<d>)", "g(<d>)"), "set(L a -Db)\nf(-D${L})", "${L} may be several"),
        (("f(<a>... K <b>...)", "g(<b>...)"), "set(L K x)\nf(${L} K y)", "${L} may hold K"),
    ],
)
def test_a_call_whose_lists_could_move_its_arguments_is_left(patterns, code, reason):
    plan = planned(code, *patterns)
    assert (plan.changes, reason in left(plan), len(plan.held)) == ((), True, 1)


@pytest.mark.parametrize(
    ("patterns", "code"),
    [
        (KEYWORDS, "foreach(t a b)\nold(${t} ${t}.c ${MORE})\nendforeach()"),
        (KEYWORDS, "function(w n)\nold(${n} a.c)\nendfunction()\nw(a)"),
        (KEYWORDS, 'old("${ANY}" c)'),
        (("f(<a> <b>)", "g(<a> <b>)"), "f(${ANY} c)"),
        (("f(<a> <b>...)", "f(<a> <b>... QUIET)"), "f(${ANY} c)"),
    ],
)
def test_a_variable_that_cannot_move_them_is_no_obstacle(patterns, code):
    assert [finding.fixed for finding in planned(code, *patterns).findings] == [True]


def test_an_unsafe_fix_takes_the_call_as_it_is_written():
    assert rewritten("f(${A} b)", *SWAP, unsafe_fixes=True) == "g(b ${A})"


def test_a_list_that_may_hold_the_exception_is_left():
    code = "function(w)\nold(a ${ARGN})\nendfunction()\nw(a.c MANUAL)\nold(b ${SOURCES})\n"
    plan = planned(code, *KEYWORDS, unless=("old(<a>... MANUAL <b>...)",))
    assert [finding.fixed for finding in plan.findings] == [False, True]
    assert "${ARGN} may hold MANUAL" in left(plan)


def test_the_new_command_is_not_made_to_call_itself():
    wrapper = "macro(inner)\nf(x)\nendmacro()\nfunction(g)\ninner()\nf(y)\nendfunction()\n"
    plan = planned(wrapper + "f(z)\n", "f(<a>...)", "g(<a>...)")
    assert (plan.changes[0].after.decode(), plan.held) == (wrapper + "g(z)\n", [])


def test_rewrites_of_one_call_and_a_default_rule_follow_each_other_once():
    root = lay("p", {"CMakeLists.txt": "add_compile_options($<1:a>)\nadd_compile_options(b)\n"})
    first = Rewrite("first", "add_compile_options(<a>...)", "add_compile_options(<a>... -1)")
    second = Rewrite("second", "add_compile_options(<a>...)", "add_compile_options(<a>... -2)")
    (change,) = codemods.run(root, Settings(rewrite=(first, second))).changes
    assert change.after == b'add_compile_options("$<1:a>" -1 -2)\nadd_compile_options(b -1 -2)\n'


def test_a_rule_in_python_can_pick_the_calls_to_replace():
    class OnlyTests(codemods.Rule):
        name = "only-tests"

        def visit_Command(self, node):
            match = codemods.CommandPattern(KEYWORDS[0]).match(node)
            if match and match["name"].endswith("_test"):
                edits = codemods.replace_match(self.site(node), match, "t(<name>)")
                self.report(node, "new", *edits)

    assert_rewrites(OnlyTests, "old(a)\nOLD(b_test)\n", "old(a)\nT(b_test)\n")


def test_a_call_that_fits_in_too_many_ways_is_reported():
    code = f"f({' '.join(f'w{n}' for n in range(500))})"
    assert "too many ways" in left(planned(code, "f(<a>... <x> <b>... <y> <c>... <x> <y>)", None))


@pytest.mark.parametrize(
    ("find", "replace", "cause"),
    [
        ("f(<items>...)", "g(<item>...)", "the pattern has no <item>; did you mean 'items'?"),
        ("f(<a>...)", "g(<a>)", "write <a>... as an argument of its own"),
        ("f(<a>)", "g(<a>...)", "write <a>, as the pattern does"),
        ("f(<a>)", "if(<a>)", "unbalance a block: if() has no endif()"),
        ("if(<a>)", "while(<a>)", "unbalance a block"),
        ("endif()", "", "unbalance a block"),
        ("else()", "", "unbalance a block"),
        ("f()", "# gone", "it has no command"),
        (None, "f()", "--replace needs --find"),
    ],
)
def test_a_bad_replacement_is_refused_before_any_file_is_read(find, replace, cause):
    with pytest.raises(UsageError, match=re.escape(cause)):
        codemods.run("missing", Settings(find=find, replace=replace))
