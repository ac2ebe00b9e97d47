from hypothesis import given, settings
from hypothesis import strategies as st

from codemods.language import genex
from codemods.language.references import all_references


def test_nested_expressions():
    (outer,) = genex.parse("$<IF:$<BOOL:${a},b>,x:y,>").parts
    assert (outer.name, list(map(genex.spell, outer.parameters))) == (
        "IF",
        ["$<BOOL:${a},b>", "x:y", ""],
    )


def test_makes_variable_and_an_open_expression_are_text():
    assert not any(isinstance(part, genex.Expression) for part in genex.parse("$< >").parts)
    assert genex.parse("$<A:$<B>").unclosed == 1


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"$<>:,;\\aA@{}\0", "$<", "${", "$<A:"])).map("".join))
def test_no_character_is_lost(text):
    assert genex.spell(genex.parse(text).parts) == text


def test_references_nest_and_can_be_escaped():
    found = [(r.namespace, r.name) for r, _ in all_references(r"${a_$ENV{b}} \${c} $CACHE{d}")]
    assert found == [("", "a_$ENV{b}"), ("ENV", "b"), ("CACHE", "d")]
