"""Gives renamed targets and variables their old names in the facts of the new tree.

Only what CMake names after a target changes back, so a file that gets a new name still shows.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Mapping

from codemods.verify.facts import (
    BUILD_STEP,
    CUSTOM_STEP,
    INTERFACE,
    Aspect,
    Aspects,
    Facts,
    Thing,
    Value,
)

_NAMED_AFTER_A_TARGET = (
    r"(?:(?<=CMakeFiles[/\\])|(?<=--target )|(?<=TEST_TARGET[= ]))(?:{0})(?![\w+-])"
    r"|(?<=_order_depends_target_)(?:{0})(?=(?:_[A-Z]+)?(?![\w.+-]))"
    r"|(?<![\w.+-])(?:{0})(?=_autogen|\.dir\b|/clean$)"
    # These come from gtest_discover_tests().
    r"|(?<![\w.+-])(?:{0})(?=_TESTS\b|_NOT_BUILT\b|(?:\[\d+\]|_[0-9a-f]{{8}})_[a-z]+\.cmake)"
)
_STEP = re.compile(r"(.*/|)(.*?)((?:\.util|:\w+)?(?: \(order only\))?)")


class OldNames:
    def __init__(self, targets: Mapping[str, str], variables: Mapping[str, str]) -> None:
        """Both are from old to new names."""
        self._targets = {new: old for old, new in targets.items()}
        self._variables = {new: old for old, new in variables.items()}
        names = "|".join(map(re.escape, sorted(self._targets, key=len, reverse=True))) or "(?!)"
        self._in_path = re.compile(_NAMED_AFTER_A_TARGET.format(names))
        self._as_word = re.compile(rf"(?<![\w.+/-])(?<!::)(?:{names})(?![\w.+/-]|::)")

    def in_old_tree(self, facts: Facts) -> Facts:
        if not self._targets:
            return facts
        return _without_owners(_without_shortcuts(facts, set(self._targets.values())))

    def in_new_tree(self, facts: Facts) -> Facts:
        if not (self._targets or self._variables):
            return facts
        facts = _without_shortcuts(facts, set(self._targets))
        steps = _without_a_file(facts, self._targets)
        found = {}
        for thing, aspects in facts.items():
            name = self._path(thing.name, steps if thing.noun == BUILD_STEP else set())
            if thing.noun in ("target", INTERFACE):
                name = self._targets.get(thing.name, thing.name)
            # An export file has the name of the export, which a rename keeps.
            is_exported = thing.noun == "export in"
            target = thing.target if is_exported else self._targets.get(thing.target, thing.target)
            found[thing._replace(name=name, target=target)] = self._aspects(thing, aspects, steps)
        return _without_owners(found) if self._targets else found

    def _aspects(self, thing: Thing, aspects: Aspects, steps: set[str]) -> Aspects:
        found = {}
        for aspect, value in aspects.items():
            if thing.noun == INTERFACE or aspect.noun == "dependency":
                aspect = aspect._replace(noun=self._word(aspect.noun))
                value = tuple(map(self._word, value))
            else:
                has_steps = aspect.noun == "prerequisite" or thing.noun == BUILD_STEP
                value = tuple(self._path(item, steps if has_steps else set()) for item in value)
                value = self._in_command(aspect, value)
            found[aspect] = tuple(sorted(value)) if aspect.shape == "set" else value
        return found

    def _word(self, text: str) -> str:
        return self._as_word.sub(lambda found: self._targets[found[0]], text)

    def _path(self, path: str, steps: set[str]) -> str:
        step = _STEP.fullmatch(path) if steps else None
        if step and step[2] in steps:
            return step[1] + self._targets[step[2]] + step[3]
        return self._in_path.sub(lambda found: self._targets[found[0]], path)

    def _in_command(self, aspect: Aspect, words: Value) -> Value:
        """A target that the command builds, and a variable that it gives to a script."""
        if aspect.shape != "command":
            return words
        found = []
        is_script = any(word.startswith("-P") for word in words)
        for before, word in zip(("", *words), words, strict=False):
            if before in ("--target", "--build-target"):
                word = self._targets.get(word, word)
            elif is_script and (flag := re.match(r"(-D|)([\w.+-]+)([:=].*)", word, re.DOTALL)):
                if flag[1] or before == "-D":
                    word = flag[1] + self._variables.get(flag[2], flag[2]) + flag[3]
            found.append(word)
        return tuple(found)


def _without_a_file(facts: Facts, targets: Collection[str]) -> set[str]:
    """The step that builds one of these is called as the target is."""
    found = set()
    for thing, aspects in facts.items():
        if thing.noun == "target" and thing.name in targets:
            if aspects[Aspect("type")][0] in ("UTILITY", "OBJECT_LIBRARY", "INTERFACE_LIBRARY"):
                found.add(thing.name)
    return found


def _without_owners(facts: Facts) -> Facts:
    """A custom command that several targets need counts as that of the first by name."""
    counts = Counter(thing.name for thing in facts if thing.noun == CUSTOM_STEP)
    found = {}
    for thing, aspects in facts.items():
        is_single = thing.noun == CUSTOM_STEP and counts[thing.name] == 1
        found[thing._replace(target="") if is_single else thing] = aspects
    return found


def _without_shortcuts(facts: Facts, targets: set[str]) -> Facts:
    """Ninja has a step with a target's name, and one with its file's, unless these are the same."""
    made = targets - _without_a_file(facts, targets)
    files: set[str] = set()
    for thing, aspects in facts.items():
        if thing.noun == "target" and thing.name in made:
            files.update(map(posixpath.basename, aspects.get(Aspect("output file", "list"), ())))
    shortcuts = made | files
    return {
        thing: aspects
        for thing, aspects in facts.items()
        if thing.noun != BUILD_STEP or posixpath.basename(thing.name).split(":")[0] not in shortcuts
    }
