"""CMP0077 and CMP0126: making a cache entry no longer removes the normal variable."""

from collections.abc import Iterator

from codemods.language import Access
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check


@check("CMP0077", warns=True)
def option_after_set(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("option"):
        for name in sorted(scan.model.value(site, site.arguments[0]).words):
            if writes := scan.normal_writes(site, name):
                yield Trigger(
                    site,
                    Verdict.DOUBT,
                    f"option() used to discard the {name} of {scan.project.place(writes[0])} on a "
                    "first configure; now that wins, also over -D; "
                    "drop one, or set the policy to NEW",
                )


@check("CMP0126", keeps="the values that set(CACHE FORCE) gives")
def cache_after_set(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("set", holding="CACHE"):
        name, access = site.words[0], scan.model.role(site, 0).access
        # A variable that is copied into the cache has the same value either way.
        is_copy = site.words[1:3] == [f"${{{name}}}", "CACHE"]
        if not access & Access.SETS_CACHE or (is_copy and Access.FORCE in access):
            continue
        names = sorted(scan.model.value(site, site.arguments[0]).words)
        if writes := [write for each in names for write in scan.normal_writes(site, each)]:
            message = (
                f"the {name} of {scan.project.place(writes[0])} now hides this cache entry; "
                "unset it here, or set the policy to NEW"
            )
            if Access.FORCE in access:
                edit = site.file.insert_after(site.statement, f"unset({site.arguments[0].text})")
                yield Trigger(site, Verdict.KEEP, message, [edit])
            else:
                # Whether the variable went depended on what the cache held.
                yield Trigger(site, Verdict.DOUBT, message)
