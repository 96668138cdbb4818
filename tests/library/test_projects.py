import os
import shutil

import pytest

from core.errors import SiftdeskError
from core.library.collections import Collections
from core.library.index import read_match, search_library
from core.library.indexing import update
from tests.support.library import stored_bytes


@pytest.fixture
def root(tmp_path):
    (tmp_path / "code").mkdir()
    return tmp_path / "code"


@pytest.fixture
def index(root, services, report):
    """index({name: content}) writes the files and gives {name: why it was skipped}."""
    collections = Collections(services)
    project = collections.add_project(root)

    async def index(files):
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        await update(project, services, report)
        return {member.name: member.skipped for member in collections.members(project)}

    return index


@pytest.fixture
def search(services, report):
    return lambda query: search_library(query, services, report, types=["project"], limit=5)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gbk"])
async def test_a_hit_names_its_file_and_line(index, search, root, encoding):
    lines = [f"INFO request {number} served" for number in range(200)]
    lines[149] = "ERROR 数据库连接超时，请检查网络设置 in openConnectionPool"
    await index({"logs/app.log": "\r\n".join(lines).encode(encoding)})
    for query in ("连接超时", "connection pool", "openConnectionPool"):
        [match] = await search(query)
        assert (match.title, match.url) == ("logs/app.log", (root / "logs/app.log").as_uri())
        assert match.line + match.text[: match.text.index("ERROR")].count("\n") == 150


async def test_gitignore_files_apply_with_the_nearest_winning(index):
    ignored = "a.log build/a.txt top.txt src/a.tmp src/b.log .git/config node_modules/a.js".split()  # noqa: SIM905
    kept = ["a.tmp", "src/keep.log", "src/top.txt", "src/build.py"]
    rules = {
        ".gitignore": "\ufeff*.log\r\nbuild/\n/top.txt\n\\\n",
        "src/.gitignore": "*.tmp\n!keep.log",
    }
    assert set(await index(dict.fromkeys(ignored + kept, "text") | rules)) == {*kept, *rules}


async def test_the_rules_of_the_repository_above_apply(index, root):
    (root.parent / ".git").mkdir()
    (root.parent / ".gitignore").write_text("code/local.yml")
    assert list(await index({"local.yml": "text", "main.py": "text"})) == ["main.py"]


async def test_secrets_and_binaries_are_skipped_and_never_stored(index, search, services, home):
    secret = ["deploy/.env.prod", "Server.PEM", "id_rsa", "credentials.json"]
    members = await index(
        {
            **dict.fromkeys([*secret, ".aws/config"], "zyxwv"),
            "notes.txt": "-----BEGIN RSA PRIVATE KEY-----\nzyxwv",
            "logo.png": b"\x89PNG\0\0zyxwv",
            "app.yml": "password: zyxwv123\nurl: pg://me:zyxwv@db\nk: sk-zyxwv0123456789abc",
            "app.py": 'API_KEY = "zyxwv"\ntoken = next_token(stream)',
        }
    )
    skipped = {name for name, reason in members.items() if reason}
    assert skipped == {*secret, ".aws", "notes.txt", "logo.png"}
    assert b"zyxwv" not in stored_bytes(home)
    [match] = await search("stream")
    document = await read_match(match.entry_id, services)
    assert document.text == "API_KEY = [key]\ntoken = next_token(stream)"


async def test_links_and_special_files_are_not_followed(index, search, root, tmp_path):
    (tmp_path / "outside.txt").write_text("zyxwv")
    (root / "file").symlink_to(tmp_path / "outside.txt")
    (root / "loop").symlink_to(tmp_path)
    os.mkfifo(root / "pipe")
    members = await index({})
    assert set(members) == {"file", "loop", "pipe"}
    assert all("not followed" in reason for reason in members.values())
    assert await search("zyxwv") == []


async def test_the_data_folder_is_never_indexed(services, report, tmp_path):
    collections = Collections(services)
    await update(project := collections.add_project(tmp_path), services, report)
    assert [(m.name, m.passages) for m in collections.members(project)] == [("home", 0)]


async def test_odd_files_do_not_stop_the_rest(index, services):
    services.settings.library.file_mb = 0.001
    members = await index({"caf\udce9.txt": "text", "empty.py": "", "big.log": "x" * 2000})
    assert members == {
        "caf?.txt": "",
        "empty.py": "",
        "big.log": "The file is over the limit of 0.001 MB.",
    }


async def test_an_update_reads_only_what_changed(index, search, root, report):
    await index({"a.py": "alpha", "b.py": "beta", "c.py": "gamma"})
    (root / "c.py").unlink()
    events = []
    report.on_event = events.append
    assert list(await index({"b.py": "delta"})) == ["a.py", "b.py"]
    assert events[-1].message == "New or changed files: 1"
    assert {m.text for m in await search("alpha beta gamma delta")} == {"alpha", "delta"}


async def test_a_folder_that_vanished_keeps_its_index(index, search, root):
    await index({"a.py": "alpha"})
    shutil.rmtree(root)
    with pytest.raises(SiftdeskError, match="cannot be opened"):
        await index({})
    assert len(await search("alpha")) == 1


@pytest.mark.parametrize(
    "path", ["", "relative", "/no/such/folder", "~nobody-here", "/" + "x" * 999]
)
def test_a_project_needs_the_full_path_of_a_folder(services, root, path):
    with pytest.raises(SiftdeskError, match="no folder"):
        Collections(services).add_project(type(root)(path))
