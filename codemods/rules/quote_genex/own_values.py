"""Values that tell what the project builds itself from what it is given."""

from codemods.language.variables import BUILT_IN_COMMANDS, Access
from codemods.project.sites import Site
from codemods.project.values import ANY, ONE, Evaluator, Values
from codemods.rules.quote_genex.parse_argv import parser_of

GIVEN = "\3"
"""Text from a user, a package or the environment."""

_ABSOLUTE = "/" + ONE
_ONE_STRING = frozenset({"TIMESTAMP", "LENGTH", "UUID", "RANDOM", "MAKE_C_IDENTIFIER"})


class OwnValues(Evaluator):
    """Here, `ANY` is left for what the project sets in a way that cannot be computed."""

    from_outside = frozenset({GIVEN})

    def variable(self, site: Site, name: str) -> Values:
        values = super().variable(site, name)
        if parser_of(site, name) or self._is_handed_over(site, name):
            return values | {ANY}
        return values

    def _is_handed_over(self, site: Site, name: str) -> bool:
        """Whether one of the project's commands gets the name, and so can set the variable."""
        return any(
            call.name not in BUILT_IN_COMMANDS
            and name in call.words
            and self.project.definitions(call.name)
            for call in site.file.sites_with(name)
        )

    def _assigned(self, site: Site, access: Access) -> Values:
        words = site.words
        if site.name == "file" and words[0].startswith("GLOB") and "RELATIVE" not in words:
            return frozenset({f"{_ABSOLUTE};{_ABSOLUTE}"})
        if site.name.startswith("find_") or (site.name == "file" and words[0] == "REAL_PATH"):
            return frozenset({_ABSOLUTE})
        if site.name == "get_filename_component" and words[2:3] in (["DIRECTORY"], ["PATH"]):
            paths = self.argument(site, site.arguments[1])
            return frozenset(path[0] + ONE if path[:1] in ("/", GIVEN) else ONE for path in paths)
        if site.name == "string" and words[0] in _ONE_STRING:
            return frozenset({ONE})
        values = super()._assigned(site, access)
        if Access.DECLARE in access and "CACHE" in words:
            return frozenset(GIVEN if value == ONE else value for value in values)
        return values
