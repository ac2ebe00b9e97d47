import json
import re
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codemods import ParseError, cst, parse_module
from codemods.cst.nodes import leaves
from tests.real_cmake import version
from tests.support import CMAKE, REPOSITORY

PIECES = [
    *"a b = ; ' $ < > ] [ ( ) # \t é \r \f".split(" "),
    *[" ", " ", "\n", "\r\n", '"', '"', "\\.", "\\(", '\\"', "\\;", "\\\n", "$(v)", '"a b"'],
    *["[[", "]]", "[=[", "]=]", "#[[", "#[[c]]", "[[b]]", "# c\n"],
]
argument_lists = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
sources = st.lists(
    st.sampled_from([*PIECES, "f(", "if(a)\n", "else()\n", "endif()\n", "g()\n", "\ufeff"]),
    max_size=12,
).map("".join)


def arguments_of(source):
    return [argument.text for argument in leaves(parse_module(source).body[0].arguments)]


@pytest.mark.parametrize(
    ("inside", "arguments"),
    [
        ('-DN="a b" c', ['-DN="a b"', "c"]),
        ("'a b'", ["'a", "b'"]),
        (r"a\.b \(c\)", [r"a\.b", r"\(c\)"]),
        ('"a""b"c', ['"a"', '"b"', "c"]),
        ("$(V)x $(a b)", ["$(V)x", "$", "(", "a", "b", ")"]),
        ("a#b\r\nc", ["a", "c"]),
        ("[=[ ]] ) ]=] a[[b]]", ["[=[ ]] ) ]=]", "a[[b]]"]),
        ("a #[[ ) ]] (b (c))", ["a", "(", "b", "(", "c", ")", ")"]),
    ],
)
def test_argument_boundaries(inside, arguments):
    assert arguments_of(f"f({inside})\n") == arguments


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ('a()\nf("x)\n', 2, "no closing quote"),
        ("f(x\n", 1, "has no ')'"),
        ("f() g()\n", 1, "a new line"),
        ("f()\rg()\r", 1, "save with LF"),
        ("f([[)\n", 1, "never closed"),
        ("f([[x)\n", 1, "never closed"),
        ("\nif(a)\n", 2, "no endif"),
        ("foreach(a)\nendif()\n", 2, "does not belong"),
        ("if(a)\nelse()\nelse()\nendif()\n", 3, "cannot follow"),
        ("f()\n\0", 2, "NUL"),
        ("f()".encode("utf-16"), 1, "UTF-16"),
        ("f" + "(" * 300 + ")" * 300, 1, "limit of 200"),
        ("if(a)\n" * 300, 201, "limit of 200"),
    ],
)
def test_what_is_refused(source, line, cause):
    with pytest.raises(ParseError) as refusal:
        parse_module(source)
    assert (refusal.value.line, cause in refusal.value.message) == (line, True)


@pytest.mark.parametrize(
    "data", [b"", b"\xef\xbb\xbff()", b"# caf\xe9\r\nF (\ta\n)\r\n\n#", b"if(a)\r\nendif() # c"]
)
def test_every_byte_survives(data):
    assert parse_module(data).bytes == data


@settings(max_examples=1500)
@given(sources | argument_lists.map("f({})".format))
def test_any_source_round_trips_or_is_refused(source):
    try:
        module = parse_module(source)
    except ParseError:
        return
    assert module.code == source
    for node in cst.walk(module):
        if isinstance(node, cst.Command):
            assert node.with_changes().code == node.code
        if isinstance(node, cst.Command | cst.Argument | cst.Comment):
            assert source.startswith(node.text, node.offset)


@pytest.mark.skipif(version() < (3, 17), reason="older CMake has no JSON trace")
@settings(max_examples=150)
@given(argument_lists)
def test_arguments_are_those_in_cmakes_trace(inside):
    source = f"if(0)\nendif()\nset(v {inside})\n"
    Path("s.cmake").write_bytes(source.encode())
    command = [CMAKE, "--trace-format=json-v1", "--trace-redirect=trace", "-P", "s.cmake"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    try:
        module = parse_module(source)
    except ParseError:
        assert done.returncode != 0
        return
    calls = [json.loads(line) for line in Path("trace").read_text().split("\n") if line]
    traced = next(call["args"] for call in calls if call.get("cmd") == "set")
    assert [argument.value for argument in leaves(module.body[1].arguments)] == traced


def test_blocks_and_positions():
    module = parse_module("\ufeffif(a)\n  block()\n    f(x)\n  endblock()\nelse()\nendif()")
    (outer,) = module.body
    (inner,) = outer.clauses[0].body
    assert (type(outer), len(outer.clauses), type(inner)) == (cst.If, 2, cst.Scope)
    assert module.position(outer) == (1, 1)
    assert module.position(inner.clauses[0].body[0].arguments[0]) == (3, 7)


def test_nodes_are_immutable():
    command = parse_module("f(a)").body[0]
    with pytest.raises(AttributeError):
        command.name = "g"
    assert (command.with_changes(name="g").code, command.code) == ("g(a)", "f(a)")


def test_no_pattern_repeats_a_group_in_the_way_that_early_python_3_11_gets_wrong():
    sources = (REPOSITORY / "codemods").rglob("*.py")
    repeating = [p.name for p in sources if re.search(r"\)[*+?]\+", p.read_text(encoding="utf-8"))]
    assert repeating == ["patterns.py"]
