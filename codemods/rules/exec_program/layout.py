"""Writes the new command with the line breaks and comments of the old one."""

from collections.abc import Mapping, Sequence

from codemods.cst import Argument, Unquoted, indentation, splice_arguments
from codemods.cst.arguments import hanging_arguments
from codemods.model.calls import Call

_NAME = "execute_process"
_KEYWORDS: dict[str, list[str]] = {"ARGS": [], "RETURN_VALUE": ["RESULT_VARIABLE"]}
_LONGEST_LINE = 100


def new_command(call: Call, words: Mapping[Argument, Sequence[str]]) -> str:
    """`words` are what takes the place of the program, and of each of its arguments."""
    site, old = call.site, call.site.command
    folder, output = call.positional[1:], call.get("OUTPUT_VARIABLE")

    def replaced(argument: Argument) -> list[Argument]:
        texts = [] if argument in folder else words.get(argument, [argument.text])
        if call.role(argument).is_keyword:
            texts = _KEYWORDS.get(argument.value, texts)
        elif argument is output:
            texts = [argument.text, "ERROR_VARIABLE", argument.text]
        return [Unquoted(text) for text in texts]

    # ARGS may stand behind the other keywords, but the command's words must be together.
    ordered = sorted(site.arguments, key=lambda a: a not in words and bool(replaced(a)))
    spliced, closing = splice_arguments([(a, replaced(a)) for a in ordered], old.closing)
    # A line that started below the first argument still does.
    hanging = tuple("\n" + (a.leading or "").rpartition("\n")[2] for a in hanging_arguments(old))
    arguments = [spliced[0]]
    for argument in spliced[1:]:
        gap = argument.leading or " "
        if gap.endswith(hanging):
            gap += " " * (len(_NAME) - len(old.name))
        arguments.append(argument.with_changes(leading=gap))
    name = _NAME.upper() if old.name.isupper() else _NAME
    indents = [a.leading.rpartition("\n")[2] for a in arguments if a.leading and "\n" in a.leading]
    own_indent = indentation(old) + site.file.style.step
    line_break = site.file.style.newline + (indents[-1] if indents else own_indent)
    rest = f" WORKING_DIRECTORY {folder[0].text}" if folder else ""
    text = indentation(old) + old.with_changes(name=name, arguments=arguments).text + rest
    is_long = max(map(len, text.splitlines())) > _LONGEST_LINE
    count = sum(map(len, words.values()))
    if is_long and arguments[count:] and (arguments[count].leading or "").strip(" \t") == "":
        arguments[count] = arguments[count].with_changes(leading=line_break)
    if folder:
        gap = line_break if indents or is_long else " "
        arguments += [Unquoted("WORKING_DIRECTORY", gap), Unquoted(folder[0].text)]
    return old.with_changes(name=name, arguments=arguments, closing=closing).text
