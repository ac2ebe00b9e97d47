"""Which parts of an argument its command takes for the name of a target, or of a command."""

import re
from pathlib import Path
from typing import NamedTuple

from codemods.cst.arguments import offset_in_value
from codemods.cst.nodes import Unquoted
from codemods.cst.templates import template_as_code
from codemods.language import signatures
from codemods.language.conditions import Meaning, parse_condition, parse_condition_text
from codemods.language.roles import Access, Kind, Names, Symbol
from codemods.language.target_names import Name, names_in
from codemods.model.calls import Call, Calls, Evaluate
from codemods.model.values import ANY
from codemods.project.listfile import Listfile, Site

MARK = "\ue000"
"""Stands for a name in the text that has come to be around it."""
NO_CODE = (Kind.MESSAGE, Kind.HELP, Kind.PATTERN, Kind.CONDITION, Kind.CONDITION_TEXT)
_WORD_OF_CODE = re.compile(rf"\\[nrt]|((?:\$\{{\w+\}}|::|[\w.+{MARK}-])+)([ \t]*\()?")
_BUILDS_ITSELF = re.compile(r"--build \$\{(CMAKE|PROJECT)_BINARY_DIR\} (?!.*--build)")
_TESTED = {Meaning.TARGET: Names.TARGET, Meaning.COMMAND: Names.COMMAND}


class Naming(NamedTuple):
    """A part of a text, from `start` on, that is taken for a name."""

    start: int
    text: str
    names: Names
    is_certain: bool = True

    @property
    def access(self) -> Access:
        is_new = self.names in (Names.NEW_TARGET, Names.NEW_COMMAND)
        return Access.DECLARE if is_new else Access.READ


class Part(NamedTuple):
    """A text in an argument, from `start` of its value on."""

    site: Site
    argument: int
    start: int
    text: str

    @property
    def offset(self) -> int:
        return offset_in_value(self.site.arguments[self.argument], self.start)


class Namings:
    def __init__(self, symbol: Symbol, calls: Calls, evaluate: Evaluate) -> None:
        self._symbol, self._calls, self._evaluate = symbol, calls, evaluate

    def of(self, site: Site, index: int, text: str) -> list[Naming]:
        """The names in `text`, if that is what the argument holds."""
        call, kind = self._calls.of(site), self._calls.role(site, index).kind
        if kind is Kind.CONDITION_TEXT:
            return self._in_condition_text(site, index) if text == site.words[index] else []
        if kind is Kind.CODE:
            return self._in_evaluated_code(text)
        names, is_certain = self._taken_for(call, index) if call else (None, True)
        if names and names.symbol is not self._symbol:
            names = None
        if self._symbol is Symbol.COMMAND:
            if names:
                return [Naming(0, text, names, is_certain)]
            # Any other text may be code that is run later.
            words = self._in_evaluated_code(text) if "(" in text and kind not in NO_CODE else []
            return [word._replace(is_certain=False) for word in words if word.is_certain]
        found = []
        for name in names_in(text, is_list_of_targets=bool(names)):
            if names and not name.expression:
                found.append(Naming(name.start, name.text, names, is_certain))
            else:
                found.append(Naming(name.start, name.text, Names.TARGET))
        return found

    def folded(self, text: str) -> str:
        """A command's name is the same in any letter case."""
        return text.lower() if self._symbol is Symbol.COMMAND else text

    def parts(self, site: Site, index: int) -> list[Part]:
        """What in an argument is a name, or may become one elsewhere."""
        word = site.words[index]
        found: list[Name | Naming] = [*names_in(word, is_list_of_targets=True)]
        if " " in word or "(" in word:
            found += self.of(site, index, word)
        return list(dict.fromkeys(Part(site, index, each.start, each.text) for each in found))

    def in_code(self, name: str, text: str) -> list[int]:
        """Where a text would use the name if it were run. No values are followed there."""
        # What takes the place of an escape keeps each offset.
        code = "(" in text and template_as_code(text.replace("\\n", " \n").replace('\\"', "  "))
        if not code:
            return []
        as_spelled = Namings(self._symbol, self._calls, lambda _site, _argument: ANY)
        starts = []
        for site in Listfile(Path("code"), text=code).sites:
            if self._symbol is Symbol.COMMAND and site.name == name:
                starts.append(site.offset)
            for index, word in enumerate(site.words):
                call = self._calls.of(site)
                is_handed_on = not call or call.roles[index].kind is Kind.VARIABLE
                found = as_spelled.of(site, index, word)
                for each in names_in(word, is_list_of_targets=True) if is_handed_on else found:
                    if self.folded(each.text) == name:
                        starts.append(Part(site, index, each.start, each.text).offset)
        return starts

    def _in_evaluated_code(self, code: str) -> list[Naming]:
        """A word before a parenthesis is a command, and any other may be a name."""
        found = []
        for word in _WORD_OF_CODE.finditer(code):
            if word[1] and (self._symbol is Symbol.COMMAND or not word[2]):
                found.append(Naming(word.start(), word[1], Names[self._symbol.name], bool(word[2])))
        return found

    def _taken_for(self, call: Call, index: int) -> tuple[Names | None, bool]:
        """What an argument names, and whether that is certain."""
        site, role = call.site, call.roles[index]
        if role.kind is Kind.CONDITION:
            condition = parse_condition(site.arguments)
            if not condition:
                is_tested = self._symbol.name in site.words[:index]
                return Names[self._symbol.name] if is_tested else None, False
            operand = condition.operands.get(site.arguments[index])
            return _TESTED.get(operand.meaning) if operand else None, True
        if role.names is Names.PROGRAM:
            earlier = index - 1
            while earlier >= 0 and call.roles[earlier] is role and self._may_vanish(site, earlier):
                earlier -= 1
            if earlier < 0 or call.roles[earlier] is not role:
                return role.names, earlier == index - 1
        elif role.names:
            return role.names, True
        if site.words[index - 1] in ("--target", "--build-target"):
            # The build that the command runs may be another's.
            return Names.TARGET, bool(_BUILDS_ITSELF.search(" ".join(site.words[:index])))
        return self._behind_hidden_word(call, index), False

    def _may_vanish(self, site: Site, index: int) -> bool:
        argument = site.arguments[index]
        return isinstance(argument, Unquoted) and self._evaluate(site, argument).may_be_empty

    def _behind_hidden_word(self, call: Call, index: int) -> Names | None:
        """What it names if a variable holds a keyword, or if the command is called by name."""
        site, words = call.site, call.site.words
        if site.name == "cmake_language" and "CALL" in words[: index - 1]:
            at = words.index("CALL") + 1
            if not (bound := signatures.bind(words[at].lower(), words[at + 1 :])):
                return Names.TARGET if self._symbol is Symbol.TARGET else None
            return bound[1][index - at - 1].names
        if not signatures.takes_names(site.name) or call.roles[index].is_keyword:
            return None
        for at in range(index, -1, -1):
            if call.roles[at].is_keyword:
                break
            hidden = self._evaluate(site, site.arguments[at]).words if "{" in words[at] else ()
            for keyword in sorted(call.keywords.intersection(hidden)):
                bound = signatures.bind(site.name, [*words[:at], keyword, *words[index:]])
                if bound and bound[1][at + 1].names:
                    return bound[1][at + 1].names
        return None

    def _in_condition_text(self, site: Site, index: int) -> list[Naming]:
        argument, found = site.arguments[index], []
        condition = parse_condition_text(argument, "")
        start = offset_in_value(argument, 0)
        for word, operand in condition.operands.items() if condition else ():
            names = _TESTED.get(operand.meaning)
            if names and names.symbol is self._symbol:
                found.append(Naming(word.offset - start, word.text, names))
        return found
