"""CMP0095: the install script no longer takes a layer of escapes off an `RPATH`."""

import re
from collections.abc import Iterator

from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict

# Three backslashes gave ${ORIGIN} before; one gave a variable, which the install script emptied.
_TOKEN = re.compile(r"(\\+)\$\{(ORIGIN|LIB|PLATFORM)\}")


def rpath_escapes(scan: Scan) -> Iterator[Trigger]:
    for site in dict.fromkeys(
        s for w in ("ORIGIN", "LIB", "PLATFORM") for s in scan.project.sites_with(w)
    ):
        for index, argument in enumerate(site.arguments):
            tokens = list(_TOKEN.finditer(argument.text))
            if (
                not tokens
                or not (ends := _ends(scan, site, index))
                or not any(map(_sets_rpath, ends))
            ):
                continue
            if not all(map(_sets_rpath, ends)) or any(len(token[1]) != 3 for token in tokens):
                yield scan.trigger(site)
                continue
            # An older CMake, which a range lets in, still needs the escapes; $ORIGIN suits both.
            is_bare = scan.target.lower < (3, 16)
            edits = [
                Edit(
                    site.file.path,
                    argument.offset + token.start(),
                    argument.offset + token.end(),
                    f"${token[2]}" if is_bare else f"\\${{{token[2]}}}",
                )
                for token in tokens
            ]
            yield scan.trigger(site, Verdict.KEEP, edits)


def _sets_rpath(site: Site) -> bool:
    return any(word.endswith("INSTALL_RPATH") for word in site.words)


def _ends(scan: Scan, site: Site, index: int) -> list[Site]:
    """The commands that take the argument's value in the end."""
    trail = None if _sets_rpath(site) else scan.model.flow(site, index)
    steps = trail.steps if trail else ()
    ends = [
        s.site
        for s in steps
        if (_sets_rpath(s.site) or not s.passes_on) and s.site.name != "message"
    ]
    return ends or [site]
