"""The files that a configure run generated, apart from CMake's own bookkeeping."""

import hashlib
import json
import os
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from codemods.cst.nodes import decode
from codemods.errors import ParseError
from codemods.project.discovery import is_listfile_name
from codemods.verify.facts import CODE, CONTENT, EMPTY, FOLDER, Aspect, Aspects, Facts, Thing
from codemods.verify.reading import installs, scripts
from codemods.verify.reading.output import Output
from codemods.verify.trees.copy import A_FOLDER, content_of

_LARGEST_TEXT = 2_000_000
_OWN_FOLDER = re.compile(
    r"(^|/)(\.git|\.cmake/api|__pycache__|Testing/Temporary"
    r"|CMakeFiles/(\d+\.\d+\.[^/]+|CMakeTmp|CMakeScratch|Check\w+|Find\w+|_CMakeLTOTest-\w+"
    r"|FortranCInterface|ShowIncludes|pkgRedirects))$"
)
_OWN_FILE = re.compile(
    r"(^|/)([^/]+-subbuild/CMakeLists\.txt|CMakeCache\.txt|compile_commands\.json"
    r"|(build|rules)(-\w+)?\.ninja|\.ninja_\w+"
    r"|CMakeFiles/([\w-]+\.ninja|CMake(Output|Error)\.log|CMakeConfigureLog\.yaml"
    r"|cmake\.(check_cache|verify_globs)|VerifyGlobs\.cmake|TargetDirectories\.txt"
    r"|progress\.marks|CMakeRuleHashes\.txt|InstallScripts\.json|feature_tests\.\w+"
    r"|[^/]+\.dir/(\w+\.make|(re)?link\.txt|\w+\.ts|DependInfo\.cmake|cmake_clean\w*\.cmake)))$"
)
_DIRECTIVE = re.compile(rb"(?m)^#(cmakedefine|define|undef) ")
_COMPILE_COMMANDS = "compile_commands.json"
_MAKEFILE_MARK = b"# CMAKE generated file: DO NOT EDIT!"
_EXPORT_MARK = b"# Generated CMake target import file"


def generated_files(output: Output) -> Iterator[tuple[str, bytes, bool]]:
    """Each file's name in the build folder, its content, and whether it is executable."""
    for parent, folders, files in os.walk(output.folder):
        start = Path(parent).relative_to(output.folder).as_posix()
        start = "" if start == "." else start + "/"
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        folders[:] = sorted(name for name in folders if not _OWN_FOLDER.search(start + name))
        for name in (*files, *links):
            if not _OWN_FILE.search(start + name):
                path = Path(parent, name)
                data = output.neutral(content_of(path))
                if not data.startswith(_MAKEFILE_MARK):
                    is_program = name not in links and os.access(path, os.X_OK)
                    yield output.neutral_name(start + name), data, is_program


def _folder_facts(output: Output) -> Facts:
    """A command may need a folder that `file(MAKE_DIRECTORY)` made for it."""
    facts: Facts = {}
    for parent, folders, files in os.walk(output.folder):
        path = output.neutral_name(Path(parent).as_posix())
        facts[Thing("file", FOLDER, path)] = {} if folders or files else EMPTY
        folders[:] = (name for name in folders if name not in ("CMakeFiles", ".cmake", ".git"))
    return facts


def file_thing(path: str) -> Thing:
    return Thing("file", "generated file", path)


class FileReader:
    """`helpers` are paths to overlook, as are generated commands for which `is_edited` holds.

    `copied` maps content to the listfile that it is.
    """

    def __init__(
        self,
        output: Output,
        helpers: set[str],
        copied: Mapping[bytes, str],
        is_edited: Callable[[str], bool],
    ) -> None:
        self._output, self._helpers, self._copied, self._is_edited = (
            output,
            helpers,
            copied,
            is_edited,
        )
        self._ignored = set(helpers)
        self._exports: dict[str, str] = {}

    def build_folder(self) -> Facts:
        facts = _folder_facts(self._output)
        if self._output.on_disk(_COMPILE_COMMANDS).exists():
            # What it holds is compared as the compile commands.
            facts[file_thing(f"{self._output.build}/{_COMPILE_COMMANDS}")] = {}
        install_scripts = {}
        # Subfolders come first, so that a script knows which of them have nothing to run.
        for name, data, is_program in reversed(list(generated_files(self._output))):
            path = f"{self._output.build}/{name}"
            if posixpath.basename(name) == installs.SCRIPT:
                with suppress(ParseError):
                    install_scripts[path] = scripts.calls(decode(data))
                    continue
            found = self.facts(path, data)
            if not found:
                self._ignored.add(path)
            elif is_program and (thing := file_thing(path)) in found:
                found[thing] = {**found[thing], Aspect("permission"): ("executable",)}
            facts |= found
        return facts | installs.install_facts(install_scripts, self._output.build, self._ignored)

    def facts(self, path: str, data: bytes) -> Facts:
        if data == A_FOLDER:
            return {Thing("file", FOLDER, path): EMPTY}
        if original := self._copied.get(data):
            is_helper = original in self._helpers
            return {} if is_helper else {file_thing(path): {Aspect("original"): (original,)}}
        if is_listfile_name(posixpath.basename(path)) and not _DIRECTIVE.search(data):
            with suppress(ParseError):
                return self._script_facts(path, data)
        if path.endswith("/AutogenInfo.json"):
            with suppress(ValueError):
                settings = json.loads(data)
                settings.pop("CMAKE_LIST_FILES", None)
                data = json.dumps(settings, indent=1).encode()
        return {file_thing(path): content_aspects(data)}

    def _script_facts(self, path: str, data: bytes) -> Facts:
        script = scripts.calls(decode(data))
        folder, base = posixpath.split(path)
        name = self._output.relative(path)
        if base == "CTestTestfile.cmake":
            return scripts.test_facts(
                name, script, lambda child: posixpath.join(folder, child, base) in self._ignored
            )
        if _EXPORT_MARK in data[:2000]:
            short = scripts.without_export_hash(name)
            is_first = self._exports.setdefault(short, name) == name
            return scripts.export_facts(short if is_first else name, script)
        commands = (command for command in map(str, script) if not self._is_edited(command))
        return {file_thing(path): {CODE: tuple(commands)}}


def content_aspects(data: bytes) -> Aspects:
    if len(data) > _LARGEST_TEXT or b"\0" in data:
        return {Aspect("checksum"): (hashlib.sha256(data).hexdigest()[:16],)}
    # On Windows, CMake ends each line that it writes with CRLF.
    end = "CRLF" if 0 < data.count(b"\n") == data.count(b"\r\n") else "LF"
    lines = decode(data).split("\r\n" if end == "CRLF" else "\n")
    return {CONTENT: tuple(lines), Aspect("line end"): (end,)}
