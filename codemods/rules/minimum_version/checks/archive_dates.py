"""CMP0135: files from a downloaded archive get the time of their extraction."""

from collections.abc import Iterator

from codemods.rules.minimum_version.triggers import Scan, Trigger

_KEYWORD = "DOWNLOAD_EXTRACT_TIMESTAMP"
_FIRST_WITH_KEYWORD = (3, 24)


def archive_dates(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("externalproject_add", "fetchcontent_declare", "fetchcontent_populate"):
        values = [scan.value(site, argument).words for argument in site.arguments]
        words = {word for each in values for word in each}
        if "URL" not in words or not words.isdisjoint(
            {_KEYWORD, "DOWNLOAD_NO_EXTRACT", "DOWNLOAD_COMMAND"}
        ):
            continue
        if scan.target.lower < _FIRST_WITH_KEYWORD:
            yield scan.trigger(site)
            continue
        # All that follows FIND_PACKAGE_ARGS belongs to it.
        end = site.words.index("FIND_PACKAGE_ARGS") if "FIND_PACKAGE_ARGS" in site.words else None
        edit = site.file.add_arguments(site.command, f"{_KEYWORD} TRUE", site.arguments[:end][-1])
        yield scan.trigger(site, [edit])
