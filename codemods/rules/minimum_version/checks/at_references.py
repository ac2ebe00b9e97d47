"""CMP0053: `@NAME@` used to be expanded in any argument, if the variable was set."""

import re
from collections.abc import Iterator

from codemods import Edit, cst
from codemods.language import Kind, is_in_manual
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

_REFERENCE = re.compile(r"(?<!\\)@(\w+)@")


@check("CMP0053", keeps="the expansion of @NAME@")
def at_references(scan: Scan) -> Iterator[Trigger]:
    for file in scan.project.all_files:
        is_listfile = file.is_directory or file.path.suffix == ".cmake"
        matches = list(_REFERENCE.finditer(file.text)) if is_listfile else []
        for found in matches if matches and not scan.model.roles(file).is_template else ():
            site, name = file.site_at(found.start()), found[1]
            holders = (
                a for a in (site.arguments if site else ()) if a.offset <= found.start() < a.end
            )
            argument = next(holders, None)
            if (
                not site
                or not argument
                or isinstance(argument, cst.Bracket)
                or not scan.applies(site)
            ):
                continue
            writes = scan.writes(site, name)
            is_given = scan.model.is_given_by_cmake(site, name)
            if not (writes or is_given or is_in_manual(name)):
                continue
            message = f"{found[0]} is no longer expanded here; if that is meant, write ${{{name}}}"
            is_set = is_given or any(scan.surely_precedes(write, site) for write in writes)
            is_searched = scan.model.role(site, site.arguments.index(argument)).kind is Kind.PATTERN
            if is_set and not is_searched:
                edit = Edit(file.path, found.start(), found.end(), f"${{{name}}}")
                yield Trigger(site, Verdict.KEEP, message, [edit])
            else:
                yield Trigger(site, Verdict.DOUBT, message)
