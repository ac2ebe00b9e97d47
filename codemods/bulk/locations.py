"""Where a repository is, with the credentials of its URL kept apart."""

import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

_URL = re.compile(r"((?:[\w+.-]+::)?[A-Za-z][\w+.-]*://)(.*)", re.DOTALL)
# As for git, a colon before the first slash starts an ssh path, unless it follows a drive letter.
_SCP = re.compile(r"(?![A-Za-z]:[\\/])[^/\\]+:")
# The second form is a password with a slash that should have been escaped.
_USER_INFO = re.compile(r"[^/]*@|[^/:\[]*:(?!\d*/).*@", re.DOTALL)
_ANY_PASSWORD = re.compile(r"(://)(?:[^/\s:]*:[^/\s]*@)|(https?://)[^/\s]*@", re.IGNORECASE)
_SHORTEST_DISTINCT_SECRET = 4


@dataclass(frozen=True)
class Location:
    address: str
    """A URL without credentials, or an absolute path."""
    is_local: bool = False
    with_credentials: str | None = field(default=None, repr=False)
    secrets: tuple[str, ...] = field(default=(), repr=False)

    @classmethod
    def parse(cls, text: str, folders: Sequence[Path] = ()) -> "Location":
        """A relative path is looked for in each of `folders`, and else belongs to the first."""
        if url := _URL.fullmatch(text):
            return cls._from_url(url[1], url[2])
        path = os.path.expanduser(text)
        # macOS spells accents in another way, which a list that was made there keeps.
        spellings = [path, *(unicodedata.normalize(form, path) for form in ("NFC", "NFD"))]
        candidates = [
            os.path.join(folder, name) for folder in folders or [Path()] for name in spellings
        ]
        found = next(filter(os.path.exists, candidates), None)
        if found or not _SCP.match(text):
            return cls(os.path.realpath(found or candidates[0]), is_local=True)
        if login := re.match(r"([^/:@]+):([^/]*)@(?=[^/]+:)", text):
            return cls(f"{login[1]}@{text[login.end() :]}", secrets=(login[2],))
        return cls(text)

    @classmethod
    def _from_url(cls, scheme: str, rest: str) -> "Location":
        if scheme.lower() == "file://":
            return cls(scheme + rest)
        login = found[0] if (found := _USER_INFO.match(rest)) else ""
        place, _, query = rest[len(login) :].partition("?")
        user, _, password = login[:-1].partition(":")
        # Over HTTP a token often stands where the user's name would.
        keeps_user = user and "ssh" in scheme.lower()
        address = f"{scheme}{f'{user}@' if keeps_user else ''}{place}"
        if address == scheme + rest:
            return cls(address)
        secrets = [password or ("" if keeps_user else user), *re.findall(r"=([^&]+)", query)]
        secrets += [*password.split("/"), *map(unquote, secrets)]
        return cls(address, with_credentials=scheme + rest, secrets=tuple(filter(None, secrets)))

    @property
    def path(self) -> Path | None:
        """Where the repository lies, if it is on this machine."""
        if self.address.lower().startswith("file://"):
            path = unquote(re.sub(r"^file://[^/]*(/(?=[A-Za-z]:))?", "", self.address, flags=re.I))
            return Path(os.path.realpath(path))
        return Path(self.address) if self.is_local else None

    @property
    def is_checkout(self) -> bool:
        """Whether this is somebody's working copy."""
        return bool(self.path and (self.path.name == ".git" or os.path.exists(self.path / ".git")))

    @property
    def identity(self) -> str:
        """The same for the usual spellings of one repository."""
        if path := self.path:
            return os.path.normcase(path.parent if path.name == ".git" else path)
        return "/".join(self.parts)

    @property
    def parts(self) -> list[str]:
        """The host and folders, ending with the repository's name."""
        text = re.sub(r"^.*?://(?:[^/]*@)?|^[^/\\:]*@", "", self.address)
        text = text if self.is_local else unquote(text)
        parts = [part for part in re.split(r"[/\\:]", text) if part not in ("", ".git")] or ["-"]
        return [*parts[:-1], parts[-1].removesuffix(".git")]

    def why_unusable(self) -> str | None:
        if re.match(r"-|.*://([^/]*@)?-|[^/:]*@-", self.address):
            return "this is an option, not a repository"
        if re.match(r"(ext|fd)::", self.address, re.IGNORECASE):
            return "this is a command, not a repository"
        if self.is_local and not any(os.path.exists(self.address + end) for end in ("", ".git")):
            return f"the repository does not exist: {self.address}"
        return None

    def redact(self, text: str) -> str:
        """`text` without this repository's credentials, or those of any URL."""
        if self.with_credentials:
            text = text.replace(self.with_credentials, self.address)
        text = _ANY_PASSWORD.sub(lambda found: found[1] or found[2], text)
        for secret in sorted(self.secrets, key=len, reverse=True):
            if len(secret) >= _SHORTEST_DISTINCT_SECRET:
                text = text.replace(secret, "***")
        return text
