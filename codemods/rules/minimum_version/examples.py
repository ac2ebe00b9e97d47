"""The texts that an argument is seen to have where the model has only a hole.

They come from the files that a `file(GLOB)` finds today, and from doing the project's edits of
text. Conditions are ignored, so they prove nothing.
"""

import posixpath
import re
from collections.abc import Iterator
from itertools import product
from pathlib import PurePosixPath

from codemods.caching import cached_method
from codemods.language.references import Reference
from codemods.model.calls import parameters
from codemods.model.expansion import expand
from codemods.model.model import Model
from codemods.model.paths import resolve
from codemods.model.patterns import Pattern
from codemods.model.values import ANY, Value
from codemods.project.listfile import Site

_MOST_STEPS, _MOST_WRITES, _MOST_TEXTS = 6, 20, 400
# Python reads these otherwise than CMake does, or may take very long over them.
_UNLIKE_PYTHON = re.compile(r"\[\[|--|&&|\|\||~~|\\\w|\{|[*+]\)[*+]")


class Examples:
    def __init__(self, model: Model) -> None:
        self._model = model

    def of(self, site: Site, text: str) -> frozenset[str]:
        """Without the words that the model knows."""
        value = self._model.value(site, text, quickly=True)
        found = () if value.is_known else self._items(site, text, _MOST_STEPS)
        return frozenset(found) - value.words

    def _items(self, site: Site, text: str, steps: int) -> list[str]:
        def value_of(reference: Reference) -> Value:
            texts = (
                self._of_variable(site, reference.name, steps) if not reference.namespace else []
            )
            return Value.one_of(map(Pattern.of, texts)) if texts else ANY

        return sorted(expand(text, value_of).words)

    @cached_method
    def _of_variable(self, site: Site, name: str, steps: int) -> list[str]:
        value = self._model.value(site, f"${{{name}}}", quickly=True)
        found = set(value.words)
        if steps and not value.is_known and "{" not in name:
            writes = self._model.reaching(site, name).traced
            for write in writes if len(writes) <= _MOST_WRITES else ():
                # A wrapper that is given the name would bring in the values of all its calls.
                found.update(self._results(write, name, steps - 1) if name in write.words else ())
        return sorted(found)[:_MOST_TEXTS]

    @cached_method
    def _results(self, write: Site, name: str, steps: int) -> list[str]:
        def items(*texts: str) -> list[str]:
            return [item for text in texts for item in self._items(write, text, steps)]

        match [write.name, *write.words]:
            case ["foreach", _, "IN", "LISTS", *lists]:
                return items(*(f"${{{each}}}" for each in lists))
            case ["foreach" | "set", _, *texts] | ["list", "APPEND", _, *texts]:
                return items(*(text for text in texts if "{" in text))
            case ["function" | "macro", *_] if name in parameters(write):
                at, found = parameters(write).index(name), []
                for call in self._model.callers(write)[:_MOST_TEXTS]:
                    if not any(self._model.value(call, a).is_list for a in call.words[: at + 1]):
                        found += self._items(call, "".join(call.words[at : at + 1]), steps)
                return found
            case ["file", "GLOB" | "GLOB_RECURSE", *_]:
                return list(self._globbed(write))
            case ["file", "RELATIVE_PATH", _, base, path]:
                # From a folder that is not known, such as the build's, only the end is.
                pairs = product(items(base) or [""], items(path))
                return [posixpath.relpath(p, b or posixpath.dirname(p) or ".") for b, p in pairs]
            case ["get_filename_component", _, path, "NAME" | "NAME_WE" | "NAME_WLE" as part]:
                paths = map(PurePosixPath, items(path))
                names = [each.stem if part == "NAME_WLE" else each.name for each in paths]
                return [each.partition(".")[0] if part == "NAME_WE" else each for each in names]
            case ["get_filename_component", _, path, "DIRECTORY" | "PATH"]:
                return list(map(posixpath.dirname, items(path)))
            case ["string", "REPLACE", old, new, _, text]:
                edits = product(items(old)[:1], items(new)[:1] if new else [""], items(text))
                return [each.replace(a, b) for a, b, each in edits]
            case ["string", "REGEX", "REPLACE", old, new, _, text]:
                edits = product(items(old)[:1], items(new)[:1] if new else [""], items(text))
                try:
                    return [
                        re.sub(a, b, each) for a, b, each in edits if not _UNLIKE_PYTHON.search(a)
                    ]
                except re.error:
                    return []
        return []

    def _globbed(self, site: Site) -> Iterator[str]:
        call = self._model.call(site)
        if not call:
            return
        bases = [self._model.value(site, each).text for each in call.get_all("RELATIVE")]
        for argument in call.positional[1:] if all(bases) else ():
            for word in self._model.value(site, argument).words:
                wanted = resolve(site, Pattern.of(word)).literal or ""
                for path in (
                    Pattern.of(wanted).with_wildcards().among(self._model.project.all_paths)
                ):
                    if site.words[0] == "GLOB_RECURSE" or path.count("/") == wanted.count("/"):
                        yield posixpath.relpath(path, bases[0]) if bases else path
