"""Local remotes, and runs of `bulk` against them."""

import json
import subprocess
import time
from pathlib import Path

from tests.support import HEAD, PROGRAM, git, lay, needs_posix, require, tool

BRANCH = "cmake-codemod"
UNQUOTED = "add_compile_options($<$<CONFIG:Debug>:-g>)\n"
QUOTED = 'add_compile_options("$<$<CONFIG:Debug>:-g>")\n'
PROJECT = {"CMakeLists.txt": HEAD + UNQUOTED}

posix_only = needs_posix("signals, links or sh")

MARKING_PLUGIN = '''
from codemods import Edit, Rule

class Mark(Rule):
    """Marks the project."""
    name = "mark"

    def check_project(self):
        for file in self.project.files:
            if "# marked" not in file.text:
                self.mark(file)

    def mark(self, file):
        edits = [Edit(file.path, 0, 0, "# marked\\n")]
        self.report(file.module, "mark it", *edits, *self.more(file), file=file)

    def more(self, file):
        return []
'''


def plugin(more="return []"):
    """A rule that marks each listfile. `more` is its last line, which returns further edits."""
    source = MARKING_PLUGIN.replace("return []", more)
    return lay(".", {"mark.py": f"import os, pathlib, time\n{source}".encode()}) / "mark.py"


class Remote:
    """A bare repository, and the checkout of somebody who pushes to it."""

    def __init__(self, name, files=PROJECT):
        self.path = Path("remotes", f"{name}.git").resolve()
        self.work = Path("checkouts", name).resolve()
        self.url = self.path.as_uri()
        git("init", "--template=", "--initial-branch=main", self.work)
        if files:
            commit(self.work, files)
        git("clone", "--template=", "--bare", self.work, self.path)

    def push(self, files, branch="main"):
        commit(self.work, files)
        git("-C", self.work, "push", "--force", self.path, f"HEAD:refs/heads/{branch}")
        return self.tip(branch)

    def check_out(self, branch):
        git("-C", self.work, "fetch", self.path, branch)
        git("-C", self.work, "checkout", "--detach", "FETCH_HEAD")

    def git(self, *arguments):
        return git("-C", self.path, *arguments)

    def tip(self, branch=BRANCH):
        return self.git("for-each-ref", "--format=%(objectname)", f"refs/heads/{branch}").strip()

    def read(self, name="CMakeLists.txt", branch=BRANCH):
        return self.git("cat-file", "blob", f"{branch}:{name}")

    def subjects(self, branch=BRANCH):
        return self.git("log", "--reverse", "--format=%s", f"main..{branch}").splitlines()

    def hook(self, name, body):
        return script(self.path / "hooks" / name, body)


def commit(folder, files):
    lay(folder, files)
    git("-C", folder, "add", "--all", "--force")
    git("-C", folder, "commit", "--allow-empty", "--message", "Work by a person")


def script(path, body):
    path = Path(path).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(f"#!/bin/sh\n{body}\n".encode())
    path.chmod(0o755)
    return path


def manifest(*lines):
    """A remote stands for its URL, which is cloned shallowly as from a server."""
    require("git")
    text = "\n".join(line.url if isinstance(line, Remote) else str(line) for line in lines)
    Path("manifest.txt").write_text(text + "\n", encoding="utf-8")


def bulk(*arguments, status=0, workspace="ws", **options):
    """Run on `manifest.txt`, and return the report's rows by name."""
    tool("bulk", "manifest.txt", "--workspace", workspace, *arguments, status=status, **options)
    return rows(workspace)


def rows(workspace="ws"):
    report = json.loads(Path(workspace, "report.json").read_bytes())
    return {row["name"]: row for row in report["repositories"]}


def statuses(found):
    return {name: row["status"] for name, row in found.items()}


def clone_of(row):
    return Path("ws", row["clone"])


def start_bulk(*arguments):
    command = [*PROGRAM, "bulk", "manifest.txt", "--workspace", "ws", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def configure_git(monkeypatch, text):
    """The user's own settings."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(lay(".", {"gitconfig": text}) / "gitconfig"))
