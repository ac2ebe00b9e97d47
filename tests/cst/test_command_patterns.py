import pytest

from codemods import CommandPattern, LimitError, UsageError, matchers, parse_module
from codemods.cst.style import commands

APPEND = "set(<v> ${<v>} <items>...)"


def captures(pattern, code):
    match = CommandPattern(pattern).match(next(commands(parse_module(code).body)))
    return match and {name: match[name] for name in match.captures}


@pytest.mark.parametrize(
    ("pattern", "code", "wanted"),
    [
        (APPEND, 'SET (A # c\n ${A} b "c d")', {"v": "A", "items": 'b "c d"'}),
        (APPEND, "set(A ${A})", {"v": "A", "items": ""}),
        (APPEND, 'set("A" ${A})', {"v": '"A"', "items": ""}),
        (APPEND, "set(${p}_A ${${p}_A} b)", {"v": "${p}_A", "items": "b"}),
        ("f(<a>... K <b>...)", "f(x K y K z)", {"a": "x", "b": "y K z"}),
        ("f(<a>... <last>)", "f(x y z)", {"a": "x y", "last": "z"}),
        ("f(<a>... K <a>...)", "f(x K y K x K y)", {"a": "x K y"}),
        ("f(K <a>)", 'f("K" [[x]])', {"a": "[[x]]"}),
        ("f(-D<name>=<value>)", "f(-DA=b=c)", {"name": "A", "value": "b=c"}),
        ("f(<a>.<b> <a>)", "f(x.y.z x.y)", {"a": "x.y", "b": "z"}),
        ('f("<a> now...")', 'f("wait for it now...")', {"a": '"wait for it"'}),
        ("f($<TARGET_FILE:<t>>)", "f($<TARGET_FILE:$<IF:a,b,c>>)", {"t": "$<IF:a,b,c>"}),
        ("f($<CONFIG> \\<a>)", "f($<CONFIG> <a>)", {}),
        ("if(<a> AND <b>)", "if((x AND y) AND z)\nendif()", {"a": "( x AND y )", "b": "z"}),
        ("if(NOT (<a>...))", "if(NOT(x OR (y)))\nendif()", {"a": "x OR ( y )"}),
    ],
)
def test_what_the_names_capture(pattern, code, wanted):
    assert captures(pattern, code) == wanted


@pytest.mark.parametrize(
    ("pattern", "code"),
    [
        (APPEND, "set(A ${B} c)"),
        (APPEND, 'set(A "${A}" c)'),
        ("f(${<v>})", "f(${A}/${B})"),
        ("f(<a> <a>)", 'f(${A} "${A}")'),
        ("f(<a>)", "f()"),
        ("f(<a>)", "f(x y)"),
        ("f(K)", "f(k)"),
        ("f(a;b)", 'f("a;b")'),
        ("f(x<a>)", "f(x)"),
        ('f("${A}")', "f([[${A}]])"),
        ("if(A)", 'if("A")\nendif()'),
        ("if(<a>... OR <b>...)", "if((x OR y) AND z)\nendif()"),
    ],
)
def test_what_does_not_match(pattern, code):
    assert captures(pattern, code) is None


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("", "a pattern is one command"),
        ("a()\nb()", "a pattern is one command"),
        ("set(<v> 1", "has no '\\)'"),
        ("<name>(a)", "expected a command name"),
        ("f(x<a>...)", "must be a whole argument"),
        ("f(<a> <a>...)", "cannot have the same name"),
    ],
)
def test_a_bad_pattern_says_why(pattern, cause):
    with pytest.raises(UsageError, match=cause):
        CommandPattern(pattern)


def test_a_pattern_is_a_matcher():
    module = parse_module("if(A)\n  f(x)\n  f(y)\nendif(A)\n")
    wanted = (CommandPattern("f(<a>)") & ~CommandPattern("f(y)")) | CommandPattern("endif(<a>)")
    assert [node.text for node in matchers.findall(module, wanted)] == ["f(x)", "endif(A)"]


def test_open_ended_names_stay_within_the_steps_and_repeated_ones_give_up():
    code = f"f({' '.join(f'w{n}' for n in range(2000))})"
    assert captures("f(<a>... <b>... <c>... <d>... K <e>...)", code) is None
    assert captures("f(<a>x<b>x<c>x<d>y)", f"f({'x' * 2000})") is None
    with pytest.raises(LimitError):
        captures("f(<a>... <x> <b>... <y> <c>... <x> <y>)", code)


@pytest.mark.parametrize("notation", ["...", "[<b>]", "[<b>...]", "[KEY <b>]", "<ON|OFF>"])
def test_other_notation_of_the_manual_is_refused_and_not_taken_as_text(notation):
    with pytest.raises(UsageError, match="means nothing here"):
        CommandPattern(f"f(<a> {notation})")


def test_a_part_of_a_quoted_argument_is_found_and_keeps_the_quotes():
    assert captures("f(-D<d>)", 'f("-DA=b c")') == {"d": '"A=b c"'}
    assert captures("f($<LINK_ONLY:<l>>)", 'f("$<LINK_ONLY:${L}>")') == {"l": '"${L}"'}
