"""Reads a build folder as if every copy had the same path."""

import json
import os
from pathlib import Path
from typing import Any

from codemods.cst.nodes import decode


class Output:
    """`marker` is the one word in the paths that differs between copies."""

    def __init__(self, build: Path, marker: str, common_marker: str) -> None:
        self.folder = build
        self.build = build.as_posix().replace(marker, common_marker)
        self._markers = [
            (os.fsencode(spell(marker)), os.fsencode(spell(common_marker)))
            for spell in (str.lower, str.upper)
        ]

    def neutral(self, data: bytes) -> bytes:
        for marker, common in self._markers:
            data = data.replace(marker, common)
        return data

    def neutral_name(self, name: str) -> str:
        return os.fsdecode(self.neutral(os.fsencode(name)))

    def on_disk(self, name: str) -> Path:
        marker, common = map(os.fsdecode, self._markers[0])
        return self.folder / name.replace(common, marker)

    def text(self, name: str) -> str:
        return decode(self.neutral(self.on_disk(name).read_bytes())).replace("\r\n", "\n")

    def json(self, name: str) -> Any:
        return json.loads(self.text(name), strict=False)

    def relative(self, path: str) -> str:
        return path.removeprefix(self.build + "/")
