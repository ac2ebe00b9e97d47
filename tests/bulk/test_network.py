"""Credentials and network faults, against git's own HTTP backend on the loopback interface."""

import os
import subprocess
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from codemods.bulk import remote as remote_module
from codemods.bulk.failure import RepositoryError
from codemods.bulk.locations import Location
from codemods.bulk.pool import Limits, Pool
from codemods.project.git import GitError
from tests.bulk.support import Remote, bulk, manifest, posix_only, rows, script, statuses
from tests.support import tool

PASSWORD = "s3cr3t-t0ken"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        expected = "Basic " + b64encode(f"user:{PASSWORD}".encode()).decode()
        if self.server.faults:
            return self.send_error(self.server.faults.pop(0))
        if self.server.is_private and self.headers.get("Authorization") != expected:
            return self.answer(401, ['WWW-Authenticate: Basic realm="git"'], b"")
        path, _, query = self.path.partition("?")
        request = {
            "GIT_PROJECT_ROOT": self.server.root,
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "user",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        command = ["git", "http-backend"]
        done = subprocess.run(command, input=body, env=os.environ | request, capture_output=True)
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        return self.answer(
            404 if b"Status: 404" in head else 200, head.decode().splitlines(), content
        )

    do_POST = do_GET

    def answer(self, status, headers, content):
        self.send_response(status)
        for header in [*headers, f"Content-Length: {len(content)}"]:
            self.send_header(*header.split(": ", 1))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("GIT_ASKPASS", raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.root, server.faults, server.is_private = str(Path("remotes").resolve()), [], False
        server.host = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_credentials_in_a_url_work_and_are_written_nowhere(server):
    server.is_private = True
    good, rejecting = Remote("good"), Remote("rejecting")
    rejecting.hook("pre-receive", f"echo 'no pushes with {PASSWORD}' >&2; exit 1")
    names = ["good", "rejecting", "missing"]
    urls = [f"http://user:{PASSWORD}@{server.host}/{name}.git" for name in names]
    manifest(*urls, f"http://{PASSWORD}@{server.host}/token-only.git")
    for _ in ("cloning", "updating"):
        base = good.push({})
        done = tool("bulk", "manifest.txt", "--workspace=ws", "--push", status=1)
        assert list(statuses(rows()).values()) == ["pushed", "failed", "failed", "failed"]
        assert good.git("rev-parse", f"{good.tip()}~").strip() == base
        assert PASSWORD not in done.stdout + done.stderr
    for path in Path("ws").rglob("*"):
        assert PASSWORD not in str(path)
        assert path.is_dir() or PASSWORD.encode() not in path.read_bytes(), path


@posix_only
def test_an_askpass_program_may_answer_but_nobody_is_waited_for(server):
    server.is_private = True
    Remote("lib")
    manifest(f"http://{server.host}/lib.git")
    assert "has no credentials that work" in bulk(status=1)["lib"]["error"]
    answer = f'case "$1" in Username*) echo user;; *) echo {PASSWORD};; esac'
    slow = os.environ | {"GIT_ASKPASS": str(script("slow", f"sleep 20; {answer}"))}
    assert (
        "has no credentials that work" in bulk("--timeout=15", status=1, env=slow)["lib"]["error"]
    )
    quick = os.environ | {"GIT_ASKPASS": str(script("quick", answer))}
    assert bulk("--push", env=quick)["lib"]["status"] == "pushed"


class Steps(list):
    step = list.append


@pytest.mark.parametrize(
    ("faults", "pauses", "error"),
    [([503, 429, 502], 3, None), ([500] * 4, 3, "500.*tried 4 times"), ([403], 0, "403")],
)
def test_passing_faults_are_retried_with_growing_pauses(server, monkeypatch, faults, pauses, error):
    base = Remote("lib").tip("main")
    server.faults, slept = list(faults), []
    monkeypatch.setattr(remote_module, "sleep", slept.append)
    remote = remote_module.Remote(Location.parse(f"http://{server.host}/lib.git"), 3, Steps())
    if error:
        with pytest.raises((RepositoryError, GitError), match=error):
            remote.survey(None, Path())
    else:
        assert remote.survey(None, Path()).tip("main") == base
    assert len(slept) == pauses and slept == sorted(slept)


def test_a_clone_is_retried(server):
    Remote("lib")
    server.faults = [503]
    manifest(f"http://{server.host}/lib.git")
    assert statuses(bulk("--push")) == {"lib": "pushed"}


def test_pushes_take_turns_and_the_wait_is_not_timed():
    class Waiting:
        def __init__(self, since):
            self.started, self.waiting_since, self.sent = 0, since, []
            self.send = self.sent.append

        def seconds(self, now):
            return self.waiting_since - self.started

    pool = Pool([], None, Limits(jobs=2, timeout=60, push_interval=10))
    late, early = pool._busy = [Waiting(2), Waiting(1)]
    turns = []
    for now in (100, 109, 110):
        pool._grant_turn(now)
        turns.append((len(early.sent), len(late.sent)))
    assert turns == [(1, 0), (1, 0), (1, 1)]
    assert late.started == 108
