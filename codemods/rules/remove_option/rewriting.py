"""The edits that put the values of some options into one file's commands."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from textwrap import indent

from codemods.cst.branches import outermost
from codemods.cst.nodes import Argument, Command, If, Quoted, Statement, Unquoted, last_command
from codemods.cst.style import indentation
from codemods.language.conditions import parse_condition, parse_condition_text
from codemods.language.outcomes import Facts, outcome
from codemods.language.references import references
from codemods.language.roles import Kind
from codemods.language.simplifying import simplify
from codemods.model.liveness import may_set_matches
from codemods.model.model import Model
from codemods.model.policies import Policy
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.project.words import offsets_of
from codemods.rules.remove_option.expressions import folded_argument
from codemods.rules.remove_option.option import DEPENDENT, RULE, FixedOption, Known
from codemods.rules.unused_code.search import commands_of, may_remove

# Nobody names a variable like these, so a comparison takes them as text.
_CONSTANTS: dict[str, str | None] = dict.fromkeys(("ON", "OFF", "TRUE", "FALSE", "YES", "NO"))
_TEXT_POLICIES = {DEPENDENT: "CMP0127", "add_feature_info": "CMP0183"}
_ONLY_ADDS = re.compile(
    r"target_\w+|add_(compile|link)_\w+|(include|link)_\w+ies|list|mark_as_advanced"
)
_SCOPES = ("PRIVATE", "PUBLIC", "INTERFACE")


class Rewriting:
    def __init__(self, model: Model, file: Listfile) -> None:
        self._model, self._file = model, file
        self._readers: dict[Site, set[FixedOption]] = defaultdict(set)
        self._removing: set[Statement] = set()
        self._dropped: dict[Site, list[Argument]] = defaultdict(list)
        self._replacements: dict[Site, str] = {}
        self._staying: set[Site] = set()
        """Those of `_replacements` that get their code above them."""
        self._edits: list[Edit] = []

    def put_in(self, site: Site, option: FixedOption) -> None:
        self._readers[site].add(option)

    def remove(self, site: Site) -> None:
        self._removing.add(site.statement)

    def remove_with_comment(self, site: Site) -> None:
        """Also where its paragraph goes on."""
        self._edits.append(self._file.cut(site.statement)[0])

    def drop_name(self, site: Site, name: str) -> None:
        self._dropped[site] += [argument for argument in site.arguments if argument.value == name]

    def replace_declaration(self, site: Site, option: FixedOption, setting: str) -> None:
        """With `setting`, a command that gives the option its value."""
        if site in option.busy_wrappers:
            self._staying.add(site)
        elif site.name == DEPENDENT and option.changes(site):
            otherwise = f"set({option.name} {site.arguments[-1].text})"
            test = self._test_of(site)
            if isinstance(test, str):
                setting = f"if({test})\n{indent(setting, '  ')}\nelse()\n  {otherwise}\nendif()"
            elif not test:
                setting = otherwise
        self._replacements[site] = setting

    def edits(self) -> list[Edit]:
        file = self._file
        blocks: dict[If, Facts] = {}
        heads: dict[Site, list[Site]] = defaultdict(list)
        for site in self._readers:
            if isinstance(site.statement, If):
                heads[site.opener].append(site)
            elif isinstance(site.statement, Command) or site.name == "foreach":
                if site not in self._replacements and site.name != "cmake_language":
                    self._rewrite(site)
        for opener, reading in heads.items():
            if isinstance(opener.statement, If) and may_remove(opener, RULE):
                blocks[opener.statement] = facts = self._facts(reading)
                self._remove_after_return(opener, facts)
        for site, arguments in self._dropped.items():
            self._drop(site, arguments)
        folds = file.fold(blocks, self._removing)
        indents = {e.end: e for e in folds if not file.text[e.start : e.end].strip(" \t")}
        for site, code in self._replacements.items():
            stays = site in self._staying
            edit = _put_above(site, code) if stays else file.replace(site.statement, code)
            # If its first line moves out a level, the new lines below that must follow.
            if (moved := indents.get(site.offset)) and (stays or "\n" not in site.command.text):
                old = file.text[moved.start : moved.end]
                edit = edit._replace(text=edit.text.replace(f"\n{old}", f"\n{moved.text}"))
            self._edits.append(edit)
        return outermost([*folds, *self._edits])

    def _known(self, sites: Collection[Site]) -> dict[FixedOption, Known]:
        known: dict[FixedOption, Known] = {}
        for site in sites:
            for option in self._readers.get(site, ()):
                here = option.known_at(site)
                known[option] = min(here, known.get(option, here))
        return known

    def _facts(self, sites: list[Site]) -> Facts:
        model, first = self._model, sites[0]
        values, truths = dict(_CONSTANTS), {}
        for option, known in self._known(sites).items():
            if known is Known.VALUE:
                values[option.name] = option.value
            elif known is Known.TRUTH:
                truths[option.name] = option.is_true
            for site in sites:
                values |= self._parts_of_name(site, option.name)
        policies = ("CMP0012", "CMP0054", _TEXT_POLICIES.get(first.name, "CMP0012"))

        def is_one_word(argument: Argument) -> bool:
            value = model.value(first, argument)
            if argument.text in model.analysis(_references_to_options):
                return not (value.is_list or value.is_computed)  # A user gives it ON or OFF.
            return not (value.may_be_list or value.may_be_empty)

        new = {policy for policy in policies if model.policy(first, policy) is Policy.NEW}
        has_matches = any(may_set_matches(model, site) for site in commands_of(first.opener))
        return Facts(values, truths, (), new, is_one_word, are_matches_unread=not has_matches)

    def _parts_of_name(self, site: Site, name: str) -> dict[str, str | None]:
        """The variables from which a word such as `${PROJECT_NAME}_TESTS` is sure to make it."""
        parts: dict[str, str | None] = {}
        for word in site.words:
            is_joined = "{" in word and not re.fullmatch(r"\$\{\w+\}", word)
            if is_joined and self._model.value(site, word).literal == name:
                for found in references(word):
                    text = self._model.value(site, word[found.start : found.end]).literal
                    parts |= {found.name: text} if text else {}
        return parts

    def _remove_after_return(self, opener: Site, facts: Facts) -> None:
        """If the block is now sure to return, the rest of its body is dead too."""
        assert isinstance(opener.statement, If)
        for clause in opener.statement.clauses:
            is_else = clause.head.name.lower() == "else"
            is_taken = is_else or outcome(parse_condition(clause.head.arguments), facts)
            if is_taken is not False:
                break
        last = clause.body[-1] if is_taken and clause.body else None
        if not isinstance(last, Command) or last.name.lower() != "return":
            return
        later = self._file.sites_between(last_command(opener.statement).end, len(self._file.text))
        dead = [site for site in later if site.parent is opener.parent]
        if all(may_remove(site, RULE) for site in dead):
            self._removing.update(site.statement for site in dead)
            if not last.arguments and (not opener.parent or opener.parent.name == "function"):
                self._removing.add(last)

    def _rewrite(self, site: Site) -> None:
        known = self._known([site])
        values = {f"${{{o.name}}}": o.value for o in known if known[o] is Known.VALUE}
        truths = {f"${{{o.name}}}": o.is_true for o in known if known[o] >= Known.TRUTH}
        if _only_shows(site, values):
            self.remove(site)
            return
        texts = {}
        for index, argument in enumerate(site.arguments):
            text = argument.text
            if isinstance(argument, Quoted | Unquoted) and "{" in text:
                if "$<BOOL:" in text:
                    text = folded_argument(self._model, site, index, truths)
                text = _filled_in(text, values)
            texts[argument] = text
        condition = self._condition_in(site) if site.name in _TEXT_POLICIES else None
        left = self._simplified(site, condition) if condition else None
        if isinstance(left, bool) and site.name == DEPENDENT:
            name, *help_and_default, _, otherwise = texts.values()
            plain_option = f"option({name} {' '.join(help_and_default)})"
            self._replacements[site] = plain_option if left else f"set({name} {otherwise})"
            return
        if condition and left is not None:
            texts[condition] = _filled_in(_as_argument(left, condition), values)
        for argument, text in texts.items():
            if text == argument.text:
                continue
            if text in ("", '""'):
                self._dropped[site].append(argument)
            else:
                self._edits.append(self._file.replace(argument, text))

    def _condition_in(self, site: Site) -> Argument | None:
        call = self._model.call(site)
        conditions = call.of_kind(Kind.CONDITION_TEXT) if call else []
        return conditions[0] if len(conditions) == 1 else None

    def _simplified(self, site: Site, argument: Argument) -> bool | str | None:
        """What is left of a condition in a text. None if that is all of it."""
        condition = parse_condition_text(argument, _TEXT_POLICIES[site.name])
        left = simplify(condition, self._facts([site])) if condition else None
        if left is None or left is condition:
            return None
        return left if isinstance(left, bool) else left.code

    def _test_of(self, site: Site) -> bool | str:
        """A dependent option's condition, as `if()` takes it."""
        argument = self._condition_in(site)
        left = self._simplified(site, argument) if argument else None
        if isinstance(left, bool):
            return left
        parts = [part.strip() for part in (left or ";".join(site.words[3:-1])).split(";")]
        parts = [part.replace('\\"', '"') for part in parts if part]
        if parts[1:]:
            parts = [f"({part})" if "OR" in part.split() else part for part in parts]
        return " AND ".join(parts) or True

    def _drop(self, site: Site, arguments: list[Argument]) -> None:
        """Also a keyword, or the whole command, that is left with nothing."""
        staying = [argument for argument in site.arguments if argument not in arguments]
        for argument, following in zip(staying, [*staying[1:], None], strict=False):
            is_scope = argument.text in _SCOPES and site.name.startswith("target_")
            if is_scope and (not following or following.text in _SCOPES):
                arguments = [*arguments, argument]
        values = []
        for index, argument in enumerate(site.arguments):
            if argument not in arguments and not self._model.role(site, index).is_keyword:
                values.append(argument)
        subjects = int(site.name == "list" or site.name.startswith("target_"))
        is_idle = len(values) <= subjects and bool(_ONLY_ADDS.fullmatch(site.name))
        if is_idle:
            self.remove(site)
        else:
            self._edits += self._file.remove_arguments(site.command, arguments)


def _references_to_options(model: Model) -> set[str]:
    """To those that always have a value."""
    return {f"${{{each.name}}}" for each in model.options if not model.guards.written(each.site)}


def _as_argument(condition: bool | str, old: Argument) -> str:
    if isinstance(condition, bool):
        return "ON" if condition else "OFF"
    is_word = isinstance(old, Unquoted) and " " not in condition
    return condition if is_word else f'"{condition}"'


def _filled_in(text: str, values: Mapping[str, str]) -> str:
    return re.sub(r"\\.|\$\{[^${}]+\}", lambda found: values.get(found[0], found[0]), text)


def _only_shows(site: Site, values: Mapping[str, str]) -> bool:
    """As a line of a summary does: `message(STATUS "WITH_X: ${WITH_X}")`."""
    text = " ".join(site.words)
    if site.name != "message" or site.words[0] != "STATUS" or len(references(text)) != 1:
        return False
    name = references(text)[0].name
    return f"${{{name}}}" in values and len(offsets_of(name, text)) > 1


def _put_above(site: Site, code: str) -> Edit:
    """Between a command and its comment. The edit takes the name along, to stay out of a fold's."""
    margin, name = indentation(site.statement), site.command.name
    lines = site.file.style.render(code, margin).removeprefix(margin)
    return Edit(site.file.path, site.offset, site.offset + len(name), lines + margin + name)
