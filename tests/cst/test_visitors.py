import re

import pytest

from codemods import cst, parse_module, parse_statements
from codemods import matchers as m


def transformed(source, **methods):
    return type("T", (cst.Transformer,), methods)().transform(parse_module(source)).code


def test_a_visitor_sees_nodes_in_order_and_can_skip():
    events = []

    class Recorder(cst.Visitor):
        def visit_Function(self, node):
            return False

        def visit_Argument(self, node):
            events.append(node.value)

        def leave_Command(self, node):
            events.append(node.name)

    Recorder().visit(parse_module('f(a "b")\nfunction(x)\ng()\nendfunction()\nh([[c]])'))
    assert events == ["a", "b", "f", "c", "h"]


def test_new_statements_take_the_files_style():
    def leave(self, original, updated):
        added = parse_statements("if(x)\n  g(1)\nendif()")
        return [updated, *added] if updated.name == "F" else updated

    source = "IF (a)\r\n\tF (b) # c\r\nENDIF ()\r\n"
    added = "\tIF (x)\r\n\t\tG (1)\r\n\tENDIF ()\r\n"
    assert transformed(source, leave_Command=leave) == source.replace("c\r\n", "c\r\n" + added)


@pytest.mark.parametrize(
    ("source", "result"),
    [
        ("a()\n# why\nf()\nb()\n", "a()\n# why\nb()\n"),
        ("if(x)\n  # why\n  f()\nendif()\n", "if(x)\n  # why\nendif()\n"),
    ],
)
def test_removing_a_command_keeps_the_comments_above(source, result):
    def leave(self, original, updated):
        return cst.REMOVE if updated.name == "f" else updated

    assert transformed(source, leave_Command=leave) == result


@pytest.mark.parametrize(
    ("source", "result"),
    [("f(x a)", "f(a)"), ("f(a x)", "f(a)"), ("f(a # c\n  x\n  b)", "f(a # c\n  b)")],
)
def test_removing_an_argument(source, result):
    def leave(self, original, updated):
        return cst.REMOVE if updated.text == "x" else updated

    assert transformed(source, leave_Argument=leave) == result


def test_replacing_an_argument_and_a_comment():
    result = transformed(
        "f(\n  a) # old",
        leave_Unquoted=lambda self, original, updated: [cst.Quoted('"a"'), cst.Unquoted("b")],
        leave_Comment=lambda self, original, updated: updated.with_changes(text="# new"),
    )
    assert result == 'f(\n  "a" b) # new'


def test_forgetting_to_return_is_an_error():
    with pytest.raises(TypeError, match="must return"):
        transformed("f()", leave_Command=lambda self, original, updated: None)


@pytest.mark.parametrize(
    ("matcher", "count"),
    [
        (m.Command("set"), 2),
        (m.Command("set", ..., m.Argument("PARENT_SCOPE")), 1),
        (m.Command("set", m.Argument("a")), 0),
        (m.Quoted() | m.Comment(re.compile("#.*")), 2),
        (m.Unquoted() & ~m.Argument(re.compile("[a-z]")), 1),
        (m.Block("if", m.Parenthesised(m.Unquoted("x"))), 1),
    ],
)
def test_matchers(matcher, count):
    module = parse_module('if((x)) # c\nSET(a "1")\nset(b c PARENT_SCOPE)\nendif()')
    assert len(m.findall(module, matcher)) == count
