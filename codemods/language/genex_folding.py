"""Takes out of a generator expression the parts that some known truths decide."""

from collections.abc import Callable, Sequence

from codemods.language.genex import Expression, Part, parse, spell

_TruthOf = Callable[[str], bool | None]
_Folded = str | bool
"""A bool for what the truths decide, so that a `1` or a `0` that was written stays."""


def fold_expressions(text: str, truth_of: _TruthOf) -> str:
    """`truth_of` is given what stands in a `$<BOOL:...>`, and gives None unless it knows it."""
    return "".join(_text(_fold(part, truth_of, is_nested=False)) for part in parse(text).parts)


def _text(folded: _Folded) -> str:
    return str(int(folded)) if isinstance(folded, bool) else folded


def _fold_all(parts: Sequence[Part], truth_of: _TruthOf) -> _Folded:
    folded = [_fold(part, truth_of, is_nested=True) for part in parts]
    return folded[0] if len(folded) == 1 else "".join(map(_text, folded))


def _fold(part: Part, truth_of: _TruthOf, is_nested: bool) -> _Folded:
    if not isinstance(part, Expression):
        return part.text
    if part.name == "BOOL" and len(part.parameters) == 1:
        if (truth := truth_of(spell(part.parameters[0]))) is not None:
            return truth
    head = _fold_all(part.head, truth_of)
    parameters = [_fold_all(parameter, truth_of) for parameter in part.parameters]
    match head, parameters:
        case False, [_, *_]:
            return ""
        # In another expression, a comma that is set free would start a new parameter.
        case True, [content] if not (is_nested and "{" in _text(content)):
            return content
        case True, [_, *_] if not is_nested:
            return ",".join(map(_text, parameters))
        case "NOT", [bool() as inner]:
            return not inner
        case "IF", [bool() as test, if_true, if_false]:
            return if_true if test else if_false
        case "AND" | "OR", _ if any(isinstance(each, bool) for each in parameters):
            deciding = head == "OR"
            if deciding in parameters:
                return deciding
            parameters = [each for each in parameters if not isinstance(each, bool)]
            if len(parameters) < 2:
                return parameters[0] if parameters else not deciding
    colon = ":" if parameters else ""
    return f"$<{_text(head)}{colon}{','.join(map(_text, parameters))}>"
