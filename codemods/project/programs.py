"""Finds the programs that we run."""

import os


def find_program(name: str) -> str | None:
    """The absolute path for a name on PATH, or for a path.

    On Windows, `shutil.which` and `subprocess` would look in the working directory first, which
    may be anybody's project.
    """
    folders = [os.curdir] if os.path.dirname(name) else filter(os.path.isabs, os.get_exec_path())
    suffixes = [""]
    if os.name == "nt":
        known = os.environ.get("PATHEXT", ".exe").lower().split(os.pathsep)
        suffixes = [""] if os.path.splitext(name)[1].lower() in known else known
    paths = (os.path.join(folder, name + suffix) for folder in folders for suffix in suffixes)
    found = (path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK))
    return next(map(os.path.abspath, found), None)


def taskkill(pid: int) -> None:
    """On Windows, end a process and all that it started."""
    import subprocess

    program = os.path.join(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
    subprocess.run([program, "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
