"""Commands that no policy removes, but of which CMake warns."""

from codemods.rules.base import Rule

_ADVICE = {
    "install_files": "install(FILES), without the leading / of the destination",
    "install_programs": "install(PROGRAMS), without the leading / of the destination",
    "install_targets": "install(TARGETS), without the leading / of the destination",
    "make_directory": "file(MAKE_DIRECTORY) with an absolute path",
    "remove": "list(REMOVE_ITEM), which keeps empty items",
    "subdirs": "add_subdirectory(), which enters the folder at once and not after this file",
    "write_file": "file(WRITE), which adds no line end",
}


def report_superseded(rule: Rule) -> None:
    """One finding for all uses of a command."""
    for name, advice in _ADVICE.items():
        sites = [
            site
            for site in rule.project.calls(name)
            if not (site.file.aside or site.file.is_suppressed(rule.name, site.offset))
        ]
        if sites:
            uses = f" ({len(sites)} uses)" if sites[1:] else ""
            message = f"CMake 4.5 and later warn of {name}(){uses}; use {advice}"
            rule.report(sites[0].command, message, file=sites[0].file)
