"""Takes a `-DNAME=VALUE` out of a command line, or an entry out of a preset."""

import json
import re
from typing import NamedTuple

from codemods.rules.names.other_files import command_lines
from codemods.rules.names.other_files.judging import OtherFile
from codemods.rules.names.other_files.kinds import FileKind

_FLAG_START = re.compile(r"""(?P<outer>["']?)(?P<dash>-D) ?(?P<inner>["']?)\Z""")
# An empty value before a quote is the start of one that is quoted, or that is joined to a string.
_FLAG_END = re.compile(r"""(:[A-Za-z]+)?=(["']?)(?P<value>[\w.+-]*)(?<!\.)\2(?<!=(?=["'`]))""")
_ENDS_A_WORD = re.compile(r"""(?P<quote>["'`]?)["'`]*([\s);\]]|,(?!\w)|\Z|(?<=["'`])[.:<])""")
_COLON = re.compile(r'"\s*:\s*')
_ENDS_A_LINE = re.compile(r"[ \t]*(?P<continues>[\\^`]?)\r?(\n|\Z)")
_CONTINUED = re.compile(r"[ \t]*[\\^`]\r?\n[ \t]*\Z")
_FARTHEST = 3000
_ITEMS = r"(?:[^][(){}]|\([^()]*\)|\[[^][]*\]|\{[^{}]*\})*"
_LIST_START = re.compile(rf"\[({_ITEMS},)?\s*\Z")
_LIST_END = re.compile(rf"\s*(,{_ITEMS})?\]")
_AN_ARGUMENT = re.compile(r"""["']-\w|(?i:cmake)""")
_LOOKS_AT_TEXT = re.compile(r"\b(sed|grep|replace)\b|[=!]=\s*[\"'][^\"']*\Z")
_COMMA_BEHIND = re.compile(r"""\s*,\s*(?=["'])|,(?=\s*[\])])""")
_COMMA_BEFORE = re.compile(r"""(?<=["'\w}])\s*,\s*\Z""")


class Setting(NamedTuple):
    """A value that a file gives to a cache entry, and where all of that stands."""

    value: str
    start: int
    end: int
    is_item: bool
    """Whether it is one of a list with commas, and no word of a command line."""


def setting_at(file: OtherFile, start: int, end: int) -> Setting | None:
    """For the name from `start` to `end`. None unless a plain value is given to it there."""
    text = file.text
    if not (flag := _FLAG_START.search(text, max(start - 6, 0), start)):
        return _in_preset(text, start, end) if '"configurePresets"' in text else None
    if not (rest := _FLAG_END.match(text, end)) or not text.startswith(flag["inner"], rest.end()):
        return None
    start, end = flag.start("dash"), rest.end() + len(flag["inner"])
    if not _ends_a_word(text, start, end):
        return None
    if not (flag["outer"] and text.startswith(flag["outer"], end)):
        return Setting(rest["value"], start, end, is_item=False)
    has_comma = "," in (text[end + 1 : end + 2], text[: start - 1].rstrip()[-1:])
    return Setting(rest["value"], start - 1, end + 1, has_comma)


def _ends_a_word(text: str, start: int, end: int) -> bool:
    """A quote does so only if it closes a string around the flag."""
    if not (found := _ENDS_A_WORD.match(text, end)):
        return False
    line = text[text.rfind("\n", 0, start) + 1 : start]
    return not found["quote"] or line.count(found["quote"]) % 2 == 1


def _in_preset(text: str, start: int, end: int) -> Setting | None:
    colon = _COLON.match(text, end)
    try:
        value, end = json.JSONDecoder().raw_decode(text, colon.end() if colon else end)
    except ValueError:
        return None
    value = value.get("value") if isinstance(value, dict) else value
    value = str(value).upper() if isinstance(value, bool) else value
    return Setting(value, start - 1, end, is_item=True) if isinstance(value, str) else None


def without(file: OtherFile, setting: Setting) -> str | None:
    """The file's text without the setting. None where more would change than a command's words."""
    text, (_, start, end, is_item) = file.text, setting
    if is_item:
        is_entry = not text.startswith("-D", start + 1)
        span = _item_span(text, start, end) if is_entry or _is_in_list(file, start, end) else None
    else:
        span = _word_span(text, start, end) if _is_in_command(file, start) else None
    return text[: span[0]] + text[span[1] :] if span else None


def _is_in_list(file: OtherFile, start: int, end: int) -> bool:
    """Whether it is a whole item in `[...]`, among arguments. In `(...)`, positions count."""
    if file.path.suffix in (".yml", ".yaml"):
        return False  # A list of flags is mostly a matrix, with one job for each.
    before = _LIST_START.search(file.text, max(start - _FARTHEST, 0), start)
    after = _LIST_END.match(file.text, end, end + _FARTHEST)
    return bool(before and after and _AN_ARGUMENT.search(before[0] + after[0]))


def _is_in_command(file: OtherFile, start: int) -> bool:
    """Whether it is an argument of cmake, or in the value of a variable that holds such."""
    text = file.text
    command = command_lines.command_at(text, text.index("-D", start) + 2)
    before = text[command.start : start]
    if _LOOKS_AT_TEXT.search(before):
        return False
    # A document explains a flag that stands alone, and a script may choose between strings.
    if file.kind is FileKind.DOCUMENT or text[start] != "-":
        return command.arguments is not None and before.count("{{") <= before.count("}}")
    return command.arguments is not None or bool(command_lines.holders(before))


def _item_span(text: str, start: int, end: int) -> tuple[int, int] | None:
    comma = _COMMA_BEHIND.match(text, end)
    if comma and text[comma.end()] in "\"'":
        return start, comma.end()
    if earlier := _COMMA_BEFORE.search(text, max(start - 200, 0), start):
        return earlier.start(), end
    before, after = text[:start].rstrip(), text[end:].lstrip()
    if before.endswith("{") and after.startswith("}"):
        return len(before), len(text) - len(after)
    return None


def _word_span(text: str, start: int, end: int) -> tuple[int, int] | None:
    """Something must stay of the command, the value or the line that holds the flag."""
    line_start = text.rfind("\n", 0, start) + 1
    before = text[line_start:start].rstrip()
    line_end = _ENDS_A_LINE.match(text, end)
    if not before and line_end:
        if line_end["continues"]:
            return line_start, line_end.end()
        if continued := _CONTINUED.search(text, max(line_start - 200, 0), start):
            return continued.start(), end
        # YAML folds lines into one, and so does a shell's array.
        above = text[:line_start].rstrip().rpartition("\n")[2]
        has_others = re.match(r"[ \t]*-D", text[line_end.end() :]) or re.search(r"-D|cmake ", above)
        return (line_start, line_end.end()) if has_others else None
    follows_a_word = text[start - 1] in " \t" and re.search(r"""[\w.}/)"']\Z""", before)
    if before.endswith(("'", '"')) and text.startswith(before[-1], end):
        return None
    if follows_a_word and not re.search(r"\b(in|echo)\Z", before):
        return line_start + len(before), end
    if more := re.match(r"[ \t]+(?=[-$.])", text[end : end + 200]):
        return start, end + more.end()
    return None
