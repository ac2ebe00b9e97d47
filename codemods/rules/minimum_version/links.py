"""Which of the project's targets link which."""

import re
from collections import defaultdict
from collections.abc import Iterable

from codemods.model.model import Model
from codemods.model.targets import Target
from codemods.project.listfile import Site

LINKING = ("target_link_libraries", "target_sources", "link_libraries")


def owners(model: Model, site: Site) -> list[Target]:
    """The targets that one of the `LINKING` commands adds to."""
    if site.name == "link_libraries":
        return [target for target in model.targets.all if model.during(target.site, site.unit)]
    return model.targets.named(site, site.arguments[0]) if site.arguments[1:] else []


def with_users(model: Model, targets: Iterable[Target]) -> set[Target]:
    """The targets, and all that link them, also through others."""
    users, found = model.analysis(_direct_users), list(targets)
    for target in found:
        found += [user for user in dict.fromkeys(users[target]) if user not in found]
    return set(found)


def _direct_users(model: Model) -> dict[Target, list[Target]]:
    targets = model.targets
    users: dict[Target, list[Target]] = defaultdict(list)
    for site in model.project.calls(*LINKING):
        linking = owners(model, site)
        for argument in site.arguments[site.name != "link_libraries" :]:
            for library in targets.named(site, argument):
                users[library] += linking
    for target in targets.all:
        for name in re.findall(r"(?:TARGET_OBJECTS:|ALIAS\s+)([^\s>)]+)", target.site.command.text):
            for library in targets.named(target.site, name):
                users[library].append(target)
    return users
