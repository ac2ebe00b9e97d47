import pytest

import codemods
from tests.support import lay

USE = "set(a $<1:b>)"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (f"{USE} # cmake-codemod: ignore\n{USE}", [2]),
        (f"# cmake-codemod: ignore\r\n{USE}\r\n{USE}", [3]),
        (f"# cmake-codemod: ignore\n\n{USE}", [3]),
        (f"set(a # cmake-codemod: ignore[x, quote-genex]\n $<1:b>)\n{USE}", [3]),
        (f"# cmake-codemod: ignore[rename-options]\n{USE}", [2]),
        (f"{USE}\n# cmake-codemod: off\n{USE}\n# cmake-codemod: on\n{USE}", [1, 5]),
        (f"# cmake-codemod: off\n{USE}\n{USE}", []),
        (f"{USE}\n# cmake-codemod: skip-file\nnot cmake", []),
        (f"# cmake-codemod: off\n{USE}\n# cmake-codemod: on[quote-genex]\n{USE}", [4]),
        (f"# cmake-codemod: ignore[other\n{USE}", [2]),
        (f'set(s "\n# cmake-codemod: skip-file\n")\n{USE}', [4]),
        (f'set(s "# cmake-codemod: off")\n{USE}', [2]),
    ],
)
def test_the_lines_that_are_still_reported(text, lines):
    plan = codemods.run(lay("p", {"a.cmake": text}))
    assert ([finding.line for finding in plan.findings], plan.errors) == (lines, ())


@pytest.mark.parametrize(
    ("comment", "note"),
    [
        ("ignore[quote_genex]", "did you mean 'quote-genex'?"),
        ("disable", "suppresses nothing"),
        ("ignore[quote-genex, a-plugin]", None),
        ("made this file", None),
    ],
)
def test_a_misspelt_comment_is_pointed_out(comment, note):
    plan = codemods.run(lay("p", {"a.cmake": f"f()\n{USE} # cmake-codemod: {comment}\n"}))
    assert [("a.cmake:2: " in n, note in n) for n in plan.notes] == [(True, True)] * bool(note)
