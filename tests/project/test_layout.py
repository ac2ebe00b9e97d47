"""Edits that know layout, each with LF and CRLF, spaces and tabs, and with a BOM."""

import os
import random
import re
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

from codemods.cst import If, walk
from codemods.cst.style import Style
from codemods.language import Facts
from codemods.project.edits import Edit, apply_edits, in_order
from codemods.project.listfile import Listfile
from tests.support import CMAKE

FACTS = Facts(truths={"T": True, "F": False})
SAVED_AS = {
    "plain": lambda text: text,
    "crlf and bom": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "tabs": lambda text: re.sub(r"(?m)^(  )+", lambda found: "\t" * (len(found[0]) // 2), text),
}


def edited(text, edits_for):
    file = Listfile(Path("CMakeLists.txt"), text=text)
    assert not file.error
    edits = in_order(edits_for(file))
    assert all(one.end <= other.start for one, other in pairwise(edits))
    return apply_edits(text, edits)


@pytest.fixture(params=SAVED_AS)
def check(request):
    def check(edits_for, before, after):
        save = SAVED_AS[request.param]
        assert edited(save(before), edits_for) == save(after)

    return check


def pruned(file):
    """Folds every `if()`, and removes every `gone()`."""
    blocks = {node: FACTS for node in walk(file.module) if isinstance(node, If)}
    return file.fold(blocks, [site.command for site in file.calls("gone")])


REMOVALS = {
    "own comment": ("a()\n\n# Why.\ngone() # And more.\n\nb()\n", "a()\n\nb()\n"),
    "file heading": ("# The build.\ngone()\n\nb()\n", "# The build.\n\nb()\n"),
    "licence": ("a()\n# Copyright 2020\ngone()\n", "a()\n# Copyright 2020\n"),
    "comment for the paragraph": ("a()\n# Options\ngone(X)\nb()\n", "a()\n# Options\nb()\n"),
    "comment that names it": ("a()\n# X is slow.\ngone(X)\nb()\n", "a()\nb()\n"),
    "the next has its own": ("a()\n# One.\ngone()\n# Two.\nb()\n", "a()\n# Two.\nb()\n"),
    "section heading": (
        "a()\n# Tests\n# -----\n# Why.\ngone()\n\nb()\n",
        "a()\n# Tests\n# -----\n\nb()\n",
    ),
    "whole section": ("a()\n\n#### A\ngone()\n\n#### B\nb()\n", "a()\n\n#### B\nb()\n"),
    "switch": ("a()\n# cmake-format: on\n# Why.\ngone()\n", "a()\n# cmake-format: on\n"),
    "comment that goes on": ("a() # One\n    # two.\ngone()\n", "a() # One\n    # two.\n"),
    "own comment that goes on": ("gone() # One\n       # two.\n# Next.\nb()\n", "# Next.\nb()\n"),
    "bracket comment": ("a()\n#[[\n# x\n#]]\ngone()\n", "a()\n#[[\n# x\n#]]\n"),
    "first": ("gone()\n\nb()\n", "b()\n"),
    "last, with no line end": ("a()\n\ngone()", "a()\n"),
    "several": ("a()\n\ngone()\n\ngone()\ngone()\n\nb()\n\ngone()\n\ngone()\n", "a()\n\nb()\n"),
    "wide gaps": ("a()\n\n\ngone()\n\n\nb()\n", "a()\n\n\nb()\n"),
    "ends of a body": (
        "if(x)\n  gone()\n\n  a()\n\n  gone()\nendif()\n",
        "if(x)\n  a()\nendif()\n",
    ),
    "empty guards": ("a()\nif(x)\n  foreach(i 1)\n    gone()\n  endforeach()\nendif()\n", "a()\n"),
    "empty function": ("macro(m)\n  gone()\nendmacro()\n", "macro(m)\nendmacro()\n"),
    "empty else": ("if(x)\n  a()\nelse()\n  gone()\nendif()\n", "if(x)\n  a()\nendif()\n"),
    "empty if": ("if(x)\n  gone()\nelse(x)\n  a()\nendif(x)\n", "if(NOT x)\n  a()\nendif(NOT x)\n"),
    "empty if not": ("if(NOT x)\n  gone()\nelse()\n  a()\nendif()\n", "if(x)\n  a()\nendif()\n"),
    "empty if that may vanish": (
        "if(${x})\n  gone()\nelse()\n  a()\nendif()\n",
        "if(NOT (${x}))\n  a()\nendif()\n",
    ),
    "guard whose match is read": (
        "if(x MATCHES y)\n  gone()\nendif()\na(${CMAKE_MATCH_0})\n",
        "if(x MATCHES y)\nendif()\na(${CMAKE_MATCH_0})\n",
    ),
}
FOLDS = {
    "dead block": ("a()\n\n# Old.\nif(F)\n  b()\nendif()\n\nc()\n", "a()\n\nc()\n"),
    "live block": (
        "a()\n# Why.\nif(T) # Also.\n  # One.\n  b(1\n    2)\n  # Two.\nendif() # T\n",
        "a()\n# Why.\n# Also.\n# One.\nb(1\n  2)\n# Two.\n",
    ),
    "live else": ("if(F)\n  a()\n  # Dead.\nelse() # NOT F\n  b()\nendif()", "b()\n"),
    "blank lines": ("a()\n\nif(T)\n\n  b()\n\nendif()\n\nc()\n", "a()\n\nb()\n\nc()\n"),
    "strings keep their lines": (
        'if(T)\n  a("1\n  2" [[3\n  4]] #[[5\n  6]]\n    7)\nendif()\n',
        'a("1\n  2" [[3\n  4]] #[[5\n  6]]\n  7)\n',
    ),
    "nested": (
        "if(T)\n  if(T)\n    if(x AND T AND\n        y)\n      a()\n"
        "    endif()\n  endif()\nendif()\n",
        "if(x AND\n    y)\n  a()\nendif()\n",
    ),
    "elseif becomes if": (
        "IF(F)\n  a()\n# Why x.\nELSEIF(x)\n  b()\nELSE(F)\n  c()\nENDIF(F)\n",
        "# Why x.\nIF(x)\n  b()\nELSE(x)\n  c()\nENDIF(x)\n",
    ),
    "elseif becomes else": (
        "if(x)\n  a()\nelseif(T)\n  b()\n# Why c.\nelse()\n  c()\nendif()\n",
        "if(x)\n  a()\nelse()\n  b()\nendif()\n",
    ),
    "dead elseif": (
        "if(x)\n  a()\nelseif(F)\n  b()\nelseif(y OR F)\n  c()\nendif(x)\n",
        "if(x)\n  a()\nelseif(y)\n  c()\nendif(x)\n",
    ),
    "guard of a dead block": ("if(x)\n  if(F)\n    a()\n  endif()\nendif()\n", ""),
    "not understood": ("if(F ${x})\n  a()\nendif()\n", "if(F ${x})\n  a()\nendif()\n"),
}


@pytest.mark.parametrize("case", [*REMOVALS, *FOLDS])
def test_removing_and_folding(case, check):
    check(pruned, *(REMOVALS | FOLDS)[case])


def test_a_condition_stays_lined_up_when_elseif_becomes_if():
    before = "if(F)\n  a()\nelseif(x AND\n       y)\n  b()\nendif()\n"
    assert edited(before, pruned) == "if(x AND\n   y)\n  b()\nendif()\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("f(x a x b x)\n", "f(a b)\n"),
        ("f(a\n  # About x.\n  x # Too.\n  b)\n", "f(a\n  b)\n"),
        ("f(a # About a.\n  x)\n", "f(a # About a.\n  )\n"),
        ("f(a\n  x b # Both.\n)\n", "f(a\n  b # Both.\n)\n"),
        ("f(\n  x\n  a\n  x\n)", "f(\n  a\n)"),
    ],
)
def test_removing_arguments(before, after, check):
    def without_x(file):
        (site,) = file.sites
        return file.remove_arguments(site.command, [a for a in site.arguments if a.text == "x"])

    check(without_x, before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("f(a KEY b)\n", "f(a KEY b NEW c)\n"),
        ("f(a\n  KEY b # About b.\n)\n", "f(a\n  KEY b # About b.\n  NEW c\n)\n"),
        ("f(a\n  KEY b) # About b.\n", "f(a\n  KEY b NEW c) # About b.\n"),
    ],
)
def test_adding_arguments(before, after, check):
    check(lambda file: [file.add_arguments(file.sites[0].command, "NEW c")], before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("f(x  1) # a\nf(yy 2) # b\n", "f(long 1) # a\nf(yy   2) # b\n"),
        ("f(x  1)\n\nf(yy 2)\n", "f(long  1)\n\nf(yy 2)\n"),
        ("f(x a\n    b)\n", "f(long a\n       b)\n"),
        ("x(a\n  b\n    c)\n", "long(a\n     b\n    c)\n"),
    ],
)
def test_keeping_columns(before, after):
    def renamed(file):
        at = file.text.index("x")
        edit = Edit(file.path, at, at + 1, "long")
        return [edit, *file.keep_columns([edit], "a-rule").get(edit, ())]

    assert edited(before, renamed) == after


def random_body(rng, indent=""):
    def condition():
        words = [rng.choice(["", "", "NOT "]) + rng.choice("TTFFxy") for _ in range(2)]
        return rng.choice([words[0], f"{words[0]} AND {words[1]}", f"{words[0]}\n OR {words[1]}"])

    lines = []
    for _ in range(rng.randint(0, 3)):
        lines += rng.choice([[], [], [""], [f"{indent}# A comment."]])
        if rng.random() < 0.5 and len(indent) < 6:
            first = condition()
            repeat = rng.choice(["", first])
            others = [f"elseif({condition()})" for _ in range(rng.choice([0, 0, 1, 2]))]
            for head in [f"if({first})", *others, *rng.choice([[], [f"else({repeat})"]])]:
                lines += [indent + head, *random_body(rng, indent + "  ")]
            lines.append(f"{indent}endif({repeat})")
        else:
            number = rng.randrange(1000)
            lines.append(indent + rng.choice(["gone()", f'message("{number}\n{indent}.")']))
    return lines


def test_cmake_runs_the_same_commands_after_a_fold(tmp_path):
    bodies = []
    for seed in range(int(os.environ.get("TEST_SEEDS", 150))):
        bodies.append("".join(line + "\n" for line in random_body(random.Random(seed))))
    folded = [edited(body, pruned) for body in bodies]
    assert not re.search(r"\b[TF]\b|gone", "".join(folded).replace("# A", ""))
    outputs = []
    for texts in (bodies, folded):
        script = "cmake_minimum_required(VERSION 3.20)\nset(T 1)\nmacro(gone)\nendmacro()\n"
        script += "foreach(x 0 1)\nforeach(y 0 1)\n" + "".join(texts) + "endforeach()\n" * 2
        (tmp_path / "test.cmake").write_text(script)
        done = subprocess.run(
            [CMAKE, "-P", tmp_path / "test.cmake"], capture_output=True, check=True
        )
        outputs.append(done.stderr)  # With any warning of an `endif()` that does not match.
    assert outputs[0] == outputs[1]


def test_new_lines_inside_parentheses_take_the_files_indentation_and_line_ends():
    style = Style(newline="\r\n", step="\t")
    rendered = style.render("if(A OR (B\n    AND C))\nendif()", "\t")
    assert rendered == "\tif(A OR (B\r\n\t\t\tAND C))\r\n\tendif()\r\n"


def test_a_new_line_does_not_split_a_comment_that_goes_on_below(check):
    def inserted(file):
        return [file.insert_after(file.module.body[0], "b()")]

    check(inserted, "a() # One\n    # two.\n", "a() # One\n    # two.\nb()\n")
