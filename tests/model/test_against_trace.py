"""Generated projects run under `cmake --trace-expand`, and all that happens fits the model.

`TRACE_SEEDS=5000` tries that many projects.
"""

import json
import os
import random
import re
import subprocess
from collections import Counter
from itertools import combinations
from typing import NamedTuple

import pytest

from codemods import Project, Site
from codemods.model import Model, Order, Policy
from tests.model.generator import POLICY, Generator
from tests.real_cmake import version
from tests.support import CMAKE, CMAKE3, lay

pytestmark = pytest.mark.skipif(version() < (3, 25), reason="the projects use block()")

SEEDS = int(os.environ.get("TRACE_SEEDS", 60))
SEEDS_IN_A_TEST = 20


class Event(NamedTuple):
    site: Site
    arguments: list
    caller: Site | None
    """The command that ran the site's file or definition, if that is in the project's files."""


def trace(root, project, cmake):
    """Each command of the project's files that ran."""
    command = [cmake, "-S", root, "-B", root.parent / "build", "-GNinja", "--trace-expand"]
    command += ["--trace-format=json-v1", f"--trace-redirect={root.parent / 'trace'}"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    sites = {(f.path.as_posix(), site.line): site for f in project.files for site in f.sites}
    running, events = {}, []
    for line in (root.parent / "trace").read_text().splitlines()[1:]:
        event = json.loads(line)
        site = sites.get((event["file"], event["line"]))
        running[event["global_frame"]] = site
        if site and site.name == event["cmd"].lower():
            events.append(Event(site, event["args"], running.get(event["global_frame"] - 1)))
    return events


def check_policy(model, site, printed):
    policy = model.policy(site, POLICY)
    assert policy in (Policy.UNKNOWN, Policy[printed or "UNSET"]), site
    return {"known policies": policy is not Policy.UNKNOWN}, policy


def check_value(model, site, printed, quickly):
    value = model.value(site, site.arguments[1], quickly=quickly)
    assert value.fits(printed), (site, printed, value)
    return {"values": 1, "limited values": not value.fits("some;thing else")}, value


def check_write(model, site, origin):
    """`origin` spells the word that the variable was seen to hold."""
    name = site.words[1][2:-1]
    writes, readers = model.reaching(site, name), model.readers(origin, name)
    is_copied = any("${" in s.command.text or s.name in ("list", "return") for s in writes.sites)
    if not is_copied and not model.binder(site, name):
        assert origin in writes.sites or not writes.is_complete, (origin, site)
        assert site in readers, (origin, site)
    return {"followed writes": origin in writes.sites}, (writes, set(readers))


def check_flow(model, site, origin):
    trail = model.flow(origin, 1)
    assert not trail.is_complete or site in {step.site for step in trail.steps}, (origin, site)
    return {"complete trails": trail.is_complete}, (trail.is_complete, set(trail.steps))


def check_call(model, site, caller):
    callees, callers = model.callees(caller), model.callers(site.unit)
    assert site.unit in callees.units or callees.absence, (caller, site)
    if caller.name != "cmake_language":
        assert caller in callers or model.has_other_callers(site.unit), (caller, site)
    return {"sure calls": callees.is_sure}, (callees, callers)


def check_order(model, earlier, later):
    """These are the first times that each ran."""
    orders = model.runs_before(earlier, later), model.runs_before(later, earlier)
    assert orders[0] is not Order.NEVER, (earlier, later)
    assert orders[1] is not Order.ALWAYS, (later, earlier)
    return {"sure orders": orders[0] is Order.ALWAYS}, orders


def questions(events):
    """Each is a check, and what it is given besides the model."""
    origins = {}
    for site, _, _ in events:
        if site.name == "set" and re.fullmatch(r"t\d+", "".join(site.words[1:2])):
            origins[site.words[1]] = site
    found = []
    for site, arguments, caller in events:
        if site.name == "message" and arguments[0] == "DEBUG":
            found.append((check_policy, site, arguments[1]))
        elif site.name == "message":
            found += [(check_value, site, arguments[1], quickly) for quickly in (False, True)]
            if origin := origins.get(arguments[1]):
                found.append((check_flow, site, origin))
                if site.words[1] == f"${{{origin.words[0]}}}":
                    found.append((check_write, site, origin))
        is_callback = site.definition and site.definition.words[0] in ("changed", "later")
        if caller and not is_callback and site.name == "message":
            found.append((check_call, site, caller))
    probes = list(dict.fromkeys(event.site for event in events if event.site.name == "message"))
    found += [(check_order, *pair) for pair in combinations(probes[:: len(probes) // 8 + 1], 2)]
    return list(dict.fromkeys(found))


def check(seed, folder, tally):
    generator = Generator(seed, has_cmake_3=os.path.exists(CMAKE3))
    root = lay(folder / "p", generator.files())
    project = Project([root])
    asked = questions(trace(root, project, CMAKE3 if generator.has_old_scopes else CMAKE))
    answers = {}
    for turn in range(2):
        random.Random(seed + turn).shuffle(asked)
        model = Model(project)
        for question in asked:
            counts, answer = question[0](model, *question[1:])
            tally.update(counts)
            assert answers.setdefault(question, answer) == answer, ("order counts", question)


@pytest.mark.parametrize("start", range(0, SEEDS, SEEDS_IN_A_TEST))
def test_all_that_is_traced_fits_the_answers_in_any_order(start, tmp_path):
    tally = Counter()
    for seed in range(start, start + SEEDS_IN_A_TEST):
        check(seed, tmp_path / str(seed), tally)
    # A model that always says "anything" would fit too.
    assert tally["limited values"] > tally["values"] / 30
    kinds = ("known policies", "followed writes", "complete trails", "sure calls", "sure orders")
    assert all(tally[kind] for kind in kinds), tally
