import csv
import io
import json
import os
import pty
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import docx
import openpyxl
import pytest

from core.settings import layers
from tests.support.interfaces import (
    CHINESE_FACT,
    COMMAND,
    FACT,
    REQUEST,
    child_environment,
    started,
    wait_until,
)
from tests.support.providers import TIDES, Providers
from tests.support.web import Reply, completion


def test_help_loads_none_of_the_heavy_libraries():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"]
    done = subprocess.run(command, env=child_environment(), capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "summarize" in done.stdout and "typer" in loaded
    assert not loaded & {"pydantic", "httpx", "numpy", "rich"}


def test_results_go_to_standard_output_and_progress_to_standard_error(siftdesk, urls):
    code, out, err = siftdesk("summarize", REQUEST, *urls)
    assert code == 0
    assert f"> {FACT}" in out and "BRIEF" in out
    assert "Read 3 of 3" in err and "Read 3" not in out


def test_chinese_reaches_a_console_of_any_encoding(siftdesk, urls):
    assert CHINESE_FACT in siftdesk("read", urls[2]).out


def test_exit_codes_tell_done_from_partial_failed_and_misused(siftdesk, urls, web):
    gone = web.url + "/gone"
    assert siftdesk("summarize", "xylophone", urls[0]).code == 0
    assert siftdesk("summarize", REQUEST, urls[0], gone).code == 3
    assert siftdesk("summarize", REQUEST, gone).code == 1
    assert siftdesk("summarize", REQUEST).code == 2


@pytest.mark.parametrize("name", ["report.pdf", "notes.md", "data/2024.docx", "./example.com"])
def test_a_missing_file_is_reported_and_not_fetched(siftdesk, name):
    code, out, _ = siftdesk("read", name, "--format", "json")
    assert (code, [problem["kind"] for problem in json.loads(out)["problems"]]) == (
        1,
        ["not_found"],
    )


def test_files_standard_input_and_addresses_without_a_scheme_are_sources(siftdesk, urls):
    Path("example.com").write_text("A file named like a site.", encoding="utf-8")
    bare = urls[0].removeprefix("http://")
    code, out, _ = siftdesk("read", "example.com", "-", bare, stdin="来自管道。".encode())
    assert code == 0
    assert "named like a site" in out and "来自管道" in out and FACT in out


def test_a_private_host_is_read_only_once_allowed(siftdesk, urls):
    layers.save({"network": {"allowed_hosts": []}})
    refused = siftdesk("read", urls[0])
    assert refused.code == 1 and "--allow-host" in refused.err
    assert FACT in siftdesk("read", urls[0], "--allow-host", "127.0.0.1").out


def test_read_lists_links_only_when_asked(siftdesk, urls, web):
    assert f"- {web.url}/cliffs visitors" in siftdesk("read", urls[0], "--links").out
    assert "## Links" not in siftdesk("read", urls[0]).out


@pytest.mark.parametrize(
    ("name", "layout", "encoding"),
    [
        ("urls.txt", "# reading list {2}\r\n\r\n1. {0}\r\n2. 见{1}。\r\n", "utf-16"),
        ("urls.CSV", "本周阅读\n\n标题;网址\n潮汐;{0}\n发电;{1}\n", "gb18030"),
        ("urls.csv", "URL,Title\n{0},Tides\n,\n{1},Power\n", "utf-8-sig"),
    ],
)
def test_a_file_of_addresses_is_read_as_people_save_it(siftdesk, urls, name, layout, encoding):
    Path(name).write_bytes(layout.format(*urls).encode(encoding))
    code, out, _ = siftdesk("read", "--urls", name, "-f", "json")
    assert (code, {page["url"] for page in json.loads(out)["documents"]}) == (0, set(urls[:2]))


def test_a_file_with_no_address_is_refused(siftdesk):
    Path("urls.txt").write_text("nothing here", encoding="utf-8")
    assert siftdesk("read", "--urls", "urls.txt") == (1, "", "urls.txt holds no web address.\n")


def test_the_output_files_ending_chooses_the_format(siftdesk, urls):
    for name in ("a.CSV", "a.xlsx", "a.docx"):
        assert siftdesk("summarize", REQUEST, urls[0], "--output", name)[:2] == (0, "")
    rows = csv.DictReader(io.StringIO(Path("a.CSV").read_text("utf-8-sig")))
    assert FACT in next(rows)["quote"]
    assert FACT in openpyxl.load_workbook("a.xlsx").active["C2"].value
    assert docx.Document("a.docx").paragraphs[2].text == REQUEST


def test_an_output_that_would_fail_or_destroy_an_input_is_refused_first(siftdesk, urls, web):
    Path("notes.md").write_text(FACT, encoding="utf-8")
    for output in ("notes.md", "missing/out.md", "."):
        assert siftdesk("summarize", REQUEST, "notes.md", urls[0], "-o", output).code == 2
    assert siftdesk("read", "--urls", "notes.md", "-o", "notes.md").code == 2
    assert Path("notes.md").read_text("utf-8") == FACT and not web.requests


def test_search_passes_its_options_on(siftdesk, urls, web):
    code, out, _ = siftdesk("search", REQUEST, "--top-k", 1, "--provider", "searxng", "-f", "json")
    assert (code, [hit["url"] for hit in json.loads(out)["hits"]]) == (0, urls[:1])
    assert "There are no results" in siftdesk("search", REQUEST, "--site", "example.org").out


def test_a_search_that_could_not_look_fails(siftdesk, urls, web):
    web.serve("/search", Reply("no", 403))
    code, out, _ = siftdesk("search", REQUEST)
    assert code == 1 and "JSON output switched off" in out


def test_bad_input_gets_one_plain_line(siftdesk, urls):
    for option in (["--provider", "serxng"], ["--since", "soon"], ["--type", "wep"]):
        code, out, err = siftdesk("search", REQUEST, *option)
        assert (code, out, err.count("\n")) == (1, "", 1)


def test_research_searches_then_summarizes(siftdesk, urls):
    code, out, _ = siftdesk("research", REQUEST, "--format", "md")
    assert code == 0 and f"{FACT}[1]" in out


def test_a_check_that_nothing_could_judge_fails_and_still_shows_its_evidence(siftdesk, urls):
    code, out, _ = siftdesk("check", "The tide in the Bay of Fundy is high.", "--evidence", urls[0])
    assert code == 1 and "no verdict" in out and FACT in out


@pytest.mark.parametrize("format", ["text", "csv"])
def test_source_text_cannot_drive_a_terminal(urls, tmp_path, format):
    source = tmp_path / "[blink]\x1b]0;title\x07.txt"
    source.write_text(f"{FACT} \x1b]52;c;QQ==\x07 \x9b2J [/bold]", encoding="utf-8")
    command = [*COMMAND, "summarize", REQUEST, source, f"{source}.gone", "--format", format]
    screen, terminal = pty.openpty()
    with started(command, stdout=terminal, stderr=terminal, env=child_environment(TERM="xterm")):
        os.close(terminal)
        shown = b"".join(iter(lambda: _read(screen), b"")).decode()
    os.close(screen)
    assert FACT in shown and "[blink]" in shown and "━" in shown
    assert not any(code in shown for code in ("\x1b]", "\x07", "\x9b"))


def _read(screen):
    try:
        return os.read(screen, 65536)
    except OSError:  # how Linux says that the other end has closed
        return b""


def test_an_interrupt_ends_the_command_quietly(urls, web):
    slow = web.serve("/slow", Reply(fault="stall"))
    # A shell's background job ignores SIGINT, and so would its children.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with started([*COMMAND, "read", slow], stderr=subprocess.PIPE, preexec_fn=heed) as process:
        wait_until(lambda: web.received("/slow"))
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate()[1]
        assert process.returncode == 130


def test_doctor_tries_the_folder_the_models_and_the_keys(siftdesk, urls, web, home):
    web.serve("/chat/completions", completion({"ready": True}))
    layers.save({"chat": {"base_url": web.url, "model": "m"}, "rerank": {"enabled": True}})
    code, out, _ = siftdesk("doctor")
    states = {line[8:26].strip(): line[:8].strip() for line in out.splitlines()}
    assert code == 0 and str(home) in out
    assert [states[name] for name in ("Chat model", "Reranker", "SearXNG")] == ["ok"] * 3
    assert states["Brave"] == "off"


def test_doctor_says_what_to_do_about_each_default_provider(siftdesk, web):
    providers = Providers(web)
    providers.serve("wikipedia", [TIDES])
    providers.serve("arxiv", [TIDES])
    providers.serve("openalex", "<html>Blocked by your office</html>")
    providers.serve("europepmc", Reply(fault="reset"))
    providers.serve("ddgs", Reply("", 403))
    layers.save({"providers": providers.settings, "network": {"retries": 0}})
    code, out, _ = siftdesk("doctor")
    lines = {line[8:26].strip(): line for line in out.splitlines()}
    assert code == 3 and lines["arXiv"].startswith("ok")
    assert "SIFTDESK_NETWORK__CONTACT" in lines["Wikipedia"]
    assert "a filter may be answering" in lines["OpenAlex"]
    assert "may block 127.0.0.1. Set a proxy" in lines["Europe PMC"]
    assert "set up another web engine" in lines["ddgs"]


def test_doctor_does_not_call_a_provider_that_is_switched_off(siftdesk, urls, web):
    layers.save({"providers": {"searxng": {"enabled": False}}})
    assert siftdesk("doctor").code == 0 and not web.requests


def test_doctor_tries_the_page_readers_in_use_every_time(siftdesk, urls, web):
    web.serve("/", {"data": {"title": "Example", "content": FACT}}, Reply({}, 401))
    layers.save({"readers": {"order": ["direct", "jina"], "jina": {"base_url": web.url}}})
    assert "ok      Jina Reader" in siftdesk("doctor").out
    assert "failed  Jina Reader" in siftdesk("doctor").out


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_standard_output_on_a_full_disk_gets_a_plain_message():
    with open("/dev/full", "wb") as full:
        ended = subprocess.run(
            [*COMMAND, "read", "-"], input=FACT.encode(), stdout=full, stderr=subprocess.PIPE
        )
    assert ended.returncode == 1 and ended.stderr.endswith(b"No space left on device\n")
    assert b"The result was not written" in ended.stderr and b"Error" not in ended.stderr


def test_an_output_file_keeps_its_permissions(siftdesk):
    Path("out.md").touch(mode=0o600)
    assert siftdesk("read", "-", "--output", "out.md", stdin=FACT.encode()).code == 0
    assert Path("out.md").stat().st_mode & 0o777 == 0o600


def test_doctor_names_a_refused_key_and_a_missing_model(siftdesk, urls, web):
    web.serve("/chat/completions", Reply({"error": {"message": "bad key"}}, 401))
    layers.save({"chat": {"base_url": web.url, "model": "m", "api_key": "a-wrong-key"}})
    layers.save({"rerank": {"enabled": True, "model": "nobody/no-such-model"}})
    code, out, _ = siftdesk("doctor")
    assert code == 3 and "failed  Chat model" in out and "doctor --fetch" in out
    assert "a-wrong-key" not in out
    web.requests.clear()
    assert "failed" not in siftdesk("doctor", "--offline").out and not web.requests


def test_doctor_fails_on_a_damaged_data_folder(siftdesk, urls, home):
    (home / "siftdesk.db").write_text("not a database" * 100, encoding="utf-8")
    code, out, _ = siftdesk("doctor", "--offline")
    assert code == 1 and out.startswith("failed  Data folder")


def test_serving_on_a_port_that_is_taken_fails(web):
    command = [*COMMAND, "serve", "--port", str(web.server_port)]
    done = subprocess.run(command, env=child_environment(), capture_output=True, text=True)
    assert done.returncode == 1 and "in use" in done.stderr


def test_the_token_is_made_once_and_kept_private(siftdesk):
    token = siftdesk("token").out
    assert len(token) > 40 and siftdesk("token").out == token
    assert layers.settings_file().stat().st_mode & 0o077 == 0
