"""The places in listfiles where an old name is no use of the variable, yet may mean the option."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from codemods.model.model import Model
from codemods.project.listfile import Listfile
from codemods.rules.names.other_files import command_lines
from codemods.rules.names.other_files.verdicts import is_ordinary, line_around

# Their words are macros, targets, tests and labels.
_NAMES_OTHER_THINGS = re.compile(
    r"\w*(definition|compile_options|propert(y|ies))\w*|target_\w+|install|export|check_\w+"
    r"|add_(library|executable|custom_target|dependencies|subdirectory|feature_info)"
)
_FOR_THE_COMPILER = re.compile(r"(?i)(?<!cmake)_(c|cxx|cpp)?flags|defin|_defs\b|\bc(xx|pp)?flags")


def unclear(
    model: Model, rule: str, old: str, handled: Collection[tuple[Path, int]], only_flags: bool
) -> Iterator[tuple[Listfile, int]]:
    for file in model.project.files_with(old):
        for at in [] if file.aside else file.offsets_of(old):
            if (file.path, at) in handled or file.is_suppressed(rule, at):
                continue
            end = at + len(old)
            is_flag = command_lines.is_flag(file.text, at)
            is_setting = is_flag and command_lines.has_value(file.text, end)
            if is_setting or not (only_flags or is_flag or is_ordinary(old)):
                if not _is_something_else(model, file, at, end):
                    yield file, at


def _is_something_else(model: Model, file: Listfile, start: int, end: int) -> bool:
    before, _ = line_around(file.text, start, end)
    if re.search(r"(@|ENV\{|#\s*(cmake)?define(01)?\s+|#\s*ifn?def\s+)$", before):
        return True
    site = file.site_at(start)
    if site and start < site.command.end:
        if _NAMES_OTHER_THINGS.fullmatch(site.name):
            return True
        if site.name in ("set", "list", "string"):
            if _FOR_THE_COMPILER.search(" ".join(site.words[: 1 + (site.name != "set")])):
                return True
    return model.roles(file).is_template
