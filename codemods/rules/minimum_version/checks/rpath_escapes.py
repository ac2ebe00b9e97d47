"""CMP0095: the install script no longer takes a layer of escapes off an `RPATH`."""

import re
from collections.abc import Iterator

from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.matching import sites_holding
from codemods.rules.minimum_version.triggers import Scan, Trigger

# Three backslashes gave ${ORIGIN} before; one gave a variable, which the install script emptied.
# Without the braces, two or three gave $ORIGIN, and fewer still do.
_TOKEN = re.compile(r"(\\+)\$\{(ORIGIN|LIB|PLATFORM)\}|(\\{2,})\$(ORIGIN|LIB|PLATFORM)\b")


def rpath_escapes(scan: Scan) -> Iterator[Trigger]:
    for site in dict.fromkeys(sites_holding(scan.project, ["ORIGIN", "LIB", "PLATFORM"])):
        for index, argument in enumerate(site.arguments):
            tokens = list(_TOKEN.finditer(argument.text))
            ends = list(map(_sets_rpath, _ends(scan, site, index))) if tokens else []
            if not any(ends):
                continue
            if not all(ends) or any(len(token[1] or token[3]) != 3 for token in tokens):
                yield scan.trigger(site)
                continue
            edits = []
            for token in tokens:
                # An older CMake that a range lets in still needs the escapes; $ORIGIN suits both.
                is_bare = token[4] or scan.target.lower < (3, 16)
                text = f"${token[2] or token[4]}" if is_bare else f"\\${{{token[2]}}}"
                start, end = (argument.offset + at for at in token.span())
                edits.append(Edit(site.file.path, start, end, text))
            yield scan.trigger(site, edits)


def _sets_rpath(site: Site) -> bool:
    return any(word.endswith("INSTALL_RPATH") for word in site.words)


def _ends(scan: Scan, site: Site, index: int) -> list[Site]:
    """The commands that take the argument's value in the end."""
    trail = None if _sets_rpath(site) else scan.model.flow(site, index)
    steps = trail.steps if trail else ()
    ends = [step.site for step in steps if _sets_rpath(step.site) or not step.passes_on]
    return [end for end in ends if end.name != "message"] or [site]
