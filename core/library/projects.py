"""Which files of a project folder are indexed, and their text with secrets taken out."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from core.errors import Cause, SiftdeskError
from core.messages import file_fault, say
from core.net.masking import redact
from core.reading.files import decode_text, load_file
from core.settings import Settings
from core.types import Document

_VERSION_CONTROL = (".git", ".hg", ".svn")
_SECRET_NAMES = GitIgnoreSpec.from_lines(
    """.env .env.* *.env .envrc .netrc _netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials
    .ssh/ .aws/ .gnupg/ .kube/ .docker/ kubeconfig id_rsa* id_dsa* id_ecdsa* id_ed25519*
    *.pem *.key *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.tfstate* *.tfvars
    secret secrets secrets.json secrets.toml secrets.y*ml secret.y*ml secrets.txt secrets.ini
    credentials credentials.json credentials.y*ml credentials.csv client_secret*.json
    service-account*.json""".split()  # noqa: SIM905
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY")
# Only literal values: in code, `token = next_token()` is no secret and must stay readable.
_LITERAL_SECRET = re.compile(
    r"((?:(?:password|passwd|secret)(?:_\w{1,20})?|token|(?:api|access|secret)[_-]?key|密码|密钥)"
    r"""["']?[ \t]{0,9}[:=：][ \t]{0,9})"""
    r"""(?:"[^"\n]{4,500}"|'[^'\n]{4,500}'|[^\s"'()\[\]{}&,;]{6,500}+(?![(\[]))"""
    r"|(://[^\s:/@]{0,64}:)[^\s/@]{1,200}(?=@)",
    re.IGNORECASE,
)


class File(NamedTuple):
    path: Path
    version: object = None  # changes with the content
    skipped: str = ""


class _Rules(NamedTuple):
    folder: Path
    patterns: GitIgnoreSpec

    def ignores(self, path: Path, is_folder: bool) -> bool | None:
        """None when no pattern speaks of the path."""
        name = path.relative_to(self.folder).as_posix() + "/" * is_folder
        return self.patterns.check_file(name).include


def list_files(root: Path, settings: Settings, data_folder: Path) -> Iterator[File]:
    """Every file that is not ignored. One that will not be read comes with the reason."""
    always = _rules(root, settings.library.ignore)
    pending, data_folder = [(root, [always, *_inherited(root)])], data_folder.resolve()
    while pending:
        folder, rules = pending.pop()
        if folder == data_folder:
            yield File(folder, skipped=say("It may hold secrets."))
            continue
        try:
            rules = [*rules, *_read_rules(folder, ".gitignore")]
            children = [(entry, entry.stat(follow_symlinks=False)) for entry in os.scandir(folder)]
        except OSError as error:
            message = say(
                "{name} cannot be opened: {reason}", name=folder, reason=file_fault(error)
            )
            if folder == root:
                raise SiftdeskError(Cause.NOT_FOUND, message) from error
            yield File(folder, skipped=message)
            continue
        for entry, status in children:
            path, is_folder = Path(entry.path), entry.is_dir(follow_symlinks=False)
            verdicts = (rule.ignores(path, is_folder) for rule in reversed(rules))  # nearest wins
            if entry.name in _VERSION_CONTROL or next((v for v in verdicts if v is not None), 0):
                continue
            if _SECRET_NAMES.match_file(entry.name.lower() + "/" * is_folder):
                yield File(path, skipped=say("It may hold secrets."))
            elif is_folder:
                pending.append((path, rules))
            elif not entry.is_file(follow_symlinks=False):
                yield File(path, skipped=say("Links and special files are not followed."))
            else:
                yield File(path, (status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def read_file(path: Path, title: str, settings: Settings) -> Document:
    """The file's text, line for line. Raises SiftdeskError with the reason to skip it."""
    limits = settings.limits.model_copy(update={"upload_mb": settings.library.file_mb})
    content = load_file(path, limits)
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if b"\0" in content[:8000] and not is_wide:  # as Git tells binary files
        raise SiftdeskError(Cause.UNSUPPORTED, say("It is not a text file."))
    text = decode_text(content)
    if _PRIVATE_KEY.search(text):
        raise SiftdeskError(Cause.BLOCKED, say("It may hold secrets."))
    text = _LITERAL_SECRET.sub(r"\1\2[key]", redact(text, settings.secrets()))
    return Document(url=path.as_uri(), title=title, text=text)


def _inherited(root: Path) -> list[_Rules]:
    """The rules of the repository around the folder, except any that would hide all of it."""
    chain = [root, *root.parents]
    top = next((folder for folder in chain if os.path.exists(folder / ".git")), root)
    rules = _read_rules(top, ".git/info/exclude")
    for folder in chain[chain.index(top) : 0 : -1]:
        rules += _read_rules(folder, ".gitignore")
    return [rule for rule in rules if rule.folder == root or not rule.ignores(root, True)]


def _read_rules(folder: Path, name: str) -> list[_Rules]:
    path = folder / name
    if os.path.islink(path) or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return []
    return [_rules(folder, path.read_text("utf-8-sig", "surrogateescape").splitlines())]


def _rules(folder: Path, lines: Iterable[str]) -> _Rules:
    return _Rules(folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines)))


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line, where pathspec would refuse the whole file."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
