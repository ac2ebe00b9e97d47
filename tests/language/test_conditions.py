"""Conditions: their tree, their outcome and their simpler form, with real CMake as the judge."""

import os
import random
import subprocess
from itertools import product

import pytest

from codemods.cst import Quoted, parse_module
from codemods.language import (
    Facts,
    Meaning,
    outcome,
    parse_condition,
    parse_condition_text,
    simplify,
    truth,
)
from tests.support import CMAKE, CMAKE3

NEW = {"CMP0012", "CMP0054"}
FACTS = Facts(truths={"T": True, "F": False}, new_policies=NEW)


def parsed(code):
    command = parse_module(f"if({code})\nendif()").body[0].head
    return parse_condition(command.arguments, command.closing)


def simplified(condition, facts=FACTS):
    result = simplify(condition, facts)
    return result if isinstance(result, bool) else result.code


@pytest.mark.parametrize(
    "code",
    ["", "a b", "a AND", "NOT NOT a", "NOT", "MATCHES a", "a AND ()", "(a) EQUAL 1", 'a "OR" b'],
)
def test_a_malformed_or_odd_condition_is_not_understood(code):
    assert parsed(code) is None


def test_what_each_operand_is():
    code = 'NOT a AND (TARGET b OR "c" IN_LIST "d") AND e MATCHES f AND DEFINED g AND COMMAND h'
    found = [
        (o.argument.value, o.meaning, o.operator, o.other and o.other.value)
        for o in parsed(code).operands.values()
    ]
    assert found == [
        ("a", Meaning.VARIABLE_OR_TEXT, "", None),
        ("b", Meaning.TARGET, "TARGET", None),
        ("c", Meaning.VARIABLE_OR_TEXT, "IN_LIST", "d"),
        ("d", Meaning.VARIABLE, "IN_LIST", "c"),
        ("e", Meaning.VARIABLE_OR_TEXT, "MATCHES", "f"),
        ("f", Meaning.REGEX, "MATCHES", "e"),
        ("g", Meaning.VARIABLE, "DEFINED", None),
        ("h", Meaning.COMMAND, "COMMAND", None),
    ]


def test_notfound_is_a_constant_only_in_upper_case_and_a_number_may_have_an_exponent():
    words = ["x-NOTFOUND", "x-notfound", "notfound", "1e3", "0x0", "1e"]
    assert list(map(truth, words)) == [False, None, None, True, False, None]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("CMAKE_VERSION VERSION_LESS 3.10", False),
        ("CMAKE_VERSION VERSION_LESS 3.10.1", None),
        ("CMAKE_VERSION VERSION_GREATER 3.10", None),
        ('"3.5" VERSION_LESS "${CMAKE_VERSION}"', True),
        ('"CMAKE_VERSION" VERSION_LESS 3.5', None),
        ("${CMAKE_MAJOR_VERSION}.${CMAKE_MINOR_VERSION} GREATER 2.4", True),
        ("CMAKE_VERSION LESS 3.5", None),  # As numbers, 3.10 is less, and 4.0 is not.
        ("CMAKE_MAJOR_VERSION EQUAL 3 AND CMAKE_MINOR_VERSION LESS 5", False),
        ("CMAKE_MINOR_VERSION LESS 5", None),
        ("POLICY CMP0071", True),
        ("POLICY CMP0072", None),
        ("POLICY CMP9999", None),
        ("WIN32 AND NOT (COMMAND cmake_policy)", False),
    ],
)
def test_what_the_oldest_cmake_decides(code, expected):
    assert outcome(parsed(code), Facts(oldest=(3, 10))) is expected


def test_an_unquoted_reference_may_bring_operators_unless_it_is_one_word():
    assert outcome(parsed("F AND ${x}"), FACTS) is None
    assert outcome(parsed('F AND "${x}"'), FACTS) is False
    assert outcome(parsed("F AND ${x}"), FACTS._replace(is_one_word=lambda word: True)) is False


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("T AND a", "a"),
        (" a OR F ", " a "),
        ("T AND (a OR b)", "a OR b"),
        ("(a) AND (b OR F) AND c", "(a) AND b AND c"),
        ("(T AND a AND b) OR c", "(a AND b) OR c"),
        ("NOT(a AND T)", "NOT a"),
        ("NOT (NOT a AND T)", "NOT (NOT a)"),
        ("a AND T OR b AND c", "a OR (b AND c)"),
        ("a AND # one\n  T AND # two\n  b", "a AND # one\n  b"),
        ("a\n  # why\n  AND T\n  AND b", "a\n  AND b"),
        ("a\r\n\tAND b # two\r\n\tAND T\r\n\tAND c", "a\r\n\tAND b # two\r\n\tAND c"),
        ("a AND T # both\n  AND b", "a # both\n  AND b"),
        ("F AND a MATCHES b", "F AND a MATCHES b"),  # It sets CMAKE_MATCH_0 all the same.
    ],
)
def test_the_layout_of_what_is_left(code, expected):
    assert simplified(parsed(code)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;T;NOT b", "a;NOT b"),
        ("T;a", "a"),
        ("a OR b;NOT F", "a OR b"),
        ("a OR F;b", "a;b"),
        ("a;F", False),
        ("a AND T OR b AND c;d", "a OR ( b AND c );d"),
        ("T AND (a OR b)", "T AND (a OR b)"),  # CMP0127 may be OLD.
        ("F;${a}", "F;${a}"),
    ],
)
def test_the_text_of_a_dependent_option(text, expected):
    assert simplified(parse_condition_text(Quoted(f'"{text}"', "", 0), "CMP0127")) == expected


def test_a_text_has_the_full_syntax_once_its_policy_is_new():
    condition = parse_condition_text(Quoted(r'"T AND (a STREQUAL \"b c\")"', "", 10), "CMP0127")
    assert [(word.value, word.offset) for word in condition.operands][1:] == [
        ("a", 18),
        ("b c", 29),
    ]
    assert simplified(condition, FACTS._replace(new_policies={"CMP0127"})) == r"a STREQUAL \"b c\""


VALUES = ["ON", "OFF", "1", "0", "", "a", "b", "0.0", "3.10", "3.5", "x-NOTFOUND", "1;OR;1", None]
CONSTANTS = ["1", "0", "TRUE", "off", "2", "3.5", '"3.10"', '""', "[[a]]"]
GAPS = [" "] * 6 + ["\n  ", " # note\n  ", "\n  # note\n  ", " #[[note]] "]
RELATIONS = ["STREQUAL", "STREQUAL", "EQUAL", "LESS", "VERSION_LESS", "VERSION_GREATER_EQUAL"]


def run_script(cmake, lines, folder):
    (folder / "test.cmake").write_text("\n".join(["cmake_minimum_required(VERSION 3.20)", *lines]))
    done = subprocess.run([cmake, "-P", folder / "test.cmake"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def random_condition(rng, depth=0):
    def operand():
        spelling = rng.choice(["%s"] * 12 + ['"%s"', '"${%s}"', "${%s}"])
        return rng.choice(CONSTANTS) if rng.random() < 0.2 else spelling % rng.choice("abcde")

    words = []
    for _ in range(rng.randint(1, 6 - 2 * depth)):
        words += ["NOT"] * (rng.random() < 0.3)
        kind = rng.random()
        if kind < 0.2 and depth < 2:
            words.append(f"({random_condition(rng, depth + 1)})")
        elif kind < 0.4:
            words += [operand(), rng.choice(RELATIONS), operand()]
        else:
            words += ["DEFINED"] * (kind > 0.9) + [operand()]
        words.append(rng.choice(["AND", "OR"]))
    return words[0] + "".join(rng.choice(GAPS) + word for word in words[1:-1])


@pytest.mark.parametrize(("cmake", "quoted"), [(CMAKE, "NEW"), (CMAKE3, "NEW"), (CMAKE3, "OLD")])
def test_cmake_agrees_with_the_outcome_and_with_the_simpler_form(cmake, quoted, tmp_path):
    script = [f"cmake_policy(SET CMP0054 {quoted})"]
    policies = NEW if quoted == "NEW" else {"CMP0012"}
    for seed in range(int(os.environ.get("TEST_SEEDS", 600))):
        rng = random.Random(seed)
        values = {name: rng.choice(VALUES) for name in "abcde"}
        known = {name: values[name] for name in rng.sample("abcde", rng.randint(1, 5))}
        code = random_condition(rng)
        simpler = simplified(parsed(code), Facts(known, new_policies=policies))
        if simpler == code:
            continue
        for name, value in values.items():
            script.append(f"unset({name})" if value is None else f'set({name} "{value}")')
        for name, each in (("before", code), ("after", simpler)):
            script.append(f"if({each})\nset({name} 1)\nelse()\nset({name} 0)\nendif()")
        script.append(f"if(NOT before EQUAL after)\nmessage(SEND_ERROR {seed})\nendif()")
    assert len(script) > 2000
    run_script(cmake, script, tmp_path)


def test_a_decided_test_of_the_version_holds_on_every_later_version(tmp_path):
    versions = [(2, 8, 12), (3, 0, 2), (3, 5, 0), (3, 5, 1), (3, 10, 0), (3, 31, 6), (4, 0, 0)]
    spellings = ["CMAKE_VERSION", "${CMAKE_MAJOR_VERSION}.${CMAKE_MINOR_VERSION}"]
    spellings += ["CMAKE_MAJOR_VERSION", "CMAKE_MAJOR_VERSION EQUAL 3 AND CMAKE_MINOR_VERSION"]
    relations = product(["", "VERSION_"], ["LESS", "EQUAL", "GREATER", "GREATER_EQUAL"])
    bounds = ["2", "2.8", "3", "3.1", "3.5", "3.5.1", "3.10", "5"]
    codes = [f"{s} {''.join(r)} {b}" for s, r, b in product(spellings, relations, bounds)]
    script, checks = [], []
    for oldest in versions:
        for code in codes:
            if (decided := outcome(parsed(code), Facts(oldest=oldest))) is not None:
                wrong = f"NOT ({code})" if decided else code
                checks.append(f"if({wrong})\nmessage(SEND_ERROR [[{code} {oldest}]])\nendif()")
        for name, number in zip(("MAJOR", "MINOR", "PATCH"), oldest, strict=True):
            script.append(f"set(CMAKE_{name}_VERSION {number})")
        script += ["set(CMAKE_VERSION {}.{}.{})".format(*oldest), *checks]
    assert len(checks) > 500
    run_script(CMAKE, script, tmp_path)


@pytest.mark.parametrize("setting", ["OLD", "NEW"])
def test_add_feature_info_agrees_with_a_simpler_text(setting, tmp_path):
    script = [f"cmake_policy(SET CMP0183 {setting})", "include(FeatureSummary)"]
    policies = NEW | {"CMP0183"} if setting == "NEW" else NEW
    for seed in range(200):
        rng = random.Random(seed)
        words = [rng.choice(["", "NOT "]) + rng.choice([*"abcd", "( a OR b )"]) for _ in range(6)]
        text = words[0] + "".join(rng.choice([" AND ", " OR ", ";"]) + word for word in words[1:])
        values = {name: rng.choice("01") for name in "abcd"}
        facts = Facts({name: values[name] for name in rng.sample("abcd", 2)}, new_policies=policies)
        simpler = simplified(parse_condition_text(Quoted(f'"{text}"', "", 0), "CMP0183"), facts)
        script += [f"set({name} {value})" for name, value in values.items()]
        script.append(f'add_feature_info(before{seed} "{text}" "")')
        script.append(f'add_feature_info(after{seed} "{simpler}" "")')
    script.append("get_property(on GLOBAL PROPERTY ENABLED_FEATURES)")
    script.append('string(REGEX REPLACE "before([0-9]+);after[0-9]+" "" odd "${on}")')
    script.append('if(NOT odd MATCHES "^;+$")\nmessage(SEND_ERROR "${odd}")\nendif()')
    run_script(CMAKE, script, tmp_path)
