"""CMP0077 and CMP0126: making a cache entry no longer removes the normal variable."""

from collections.abc import Iterator

from codemods.language.roles import Access
from codemods.project.listfile import Site
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check


@check("CMP0077", warns=True)
def option_after_set(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("option", "cmake_dependent_option"):
        if hidden := _set_before(scan, site):
            message = (
                f"option() used to discard {hidden} on a first configure; now that wins, also over "
                "-D; drop one of them, or set the policy to NEW"
            )
            yield Trigger(site, Verdict.DOUBT, message)


@check("CMP0126", keeps="the values that set(CACHE FORCE) gives")
def cache_after_set(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("set", holding="CACHE"):
        name, access = site.words[0], scan.model.role(site, 0).access
        # A variable that is copied into the cache has the same value either way.
        is_copy = site.words[1:3] == [f"${{{name}}}", "CACHE"]
        if not access & Access.SETS_CACHE or (is_copy and Access.FORCE in access):
            continue
        if hidden := _set_before(scan, site):
            message = (
                f"{hidden} now hides this cache entry; unset it here, or set the policy to NEW"
            )
            if Access.FORCE in access:
                edit = site.file.insert_after(site.statement, f"unset({site.arguments[0].text})")
                yield Trigger(site, Verdict.KEEP, message, [edit])
            else:
                # Whether the variable went depended on what the cache held.
                yield Trigger(site, Verdict.DOUBT, message)


def _set_before(scan: Scan, site: Site) -> str:
    """The normal variable that has the entry's name, in words; "" if there is none."""
    for name in sorted(scan.model.value(site, site.arguments[0]).words):
        for write in scan.writes(site, name):
            index = write.words.index(name) if name in write.words else None
            if index is not None and Access.WRITE in scan.model.role(write, index).access:
                return f"the {name} of {scan.project.place(write)}"
    return ""
