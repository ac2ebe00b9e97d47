"""Takes out of a generator expression the parts that some known truths decide."""

from collections.abc import Mapping, Sequence

from codemods.language.genex import Expression, Part, parse, spell

_Folded = str | bool
"""A bool for what the truths decide, so that a `1` or a `0` that was written stays."""


def fold_expressions(text: str, truths: Mapping[str, bool]) -> str:
    """`truths` has what may stand in `$<BOOL:...>`, such as `${WITH_X}`."""
    return "".join(_text(_fold(part, truths, is_nested=False)) for part in parse(text).parts)


def _text(folded: _Folded) -> str:
    return str(int(folded)) if isinstance(folded, bool) else folded


def _fold_all(parts: Sequence[Part], truths: Mapping[str, bool]) -> _Folded:
    folded = [_fold(part, truths, is_nested=True) for part in parts]
    return folded[0] if len(folded) == 1 else "".join(map(_text, folded))


def _fold(part: Part, truths: Mapping[str, bool], is_nested: bool) -> _Folded:
    if not isinstance(part, Expression):
        return part.text
    if part.name == "BOOL" and len(part.parameters) == 1 and spell(part.parameters[0]) in truths:
        return truths[spell(part.parameters[0])]
    head = _fold_all(part.head, truths)
    parameters = [_fold_all(parameter, truths) for parameter in part.parameters]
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
