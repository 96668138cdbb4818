import asyncio
import subprocess
import sys

import psutil
import pytest

from core import SiftdeskError, Upload
from core.reading.pdf.workers import TEXT_WORKERS, File, Workers
from tests.support.printed import at, printed, statement, stream

SMALL = printed(at(60, 100, "A short note."))


def endless():
    """Forms that each draw the next many times over: a page that would take years to render."""
    form = "/Type /XObject /Subtype /Form /BBox [0 0 612 792]"
    forms = [
        stream("/X Do " * 6).replace(
            "<<", f"<< {form} /Resources << /XObject << /X {n + 1} 0 R >> >>"
        )
        for n in range(3, 19)
    ]
    last = stream("0 0 9 9 re f").replace("<<", f"<< {form}")
    return printed("/X Do", page="/Resources << /XObject << /X 3 0 R >> >>", extra=[*forms, last])


@pytest.fixture
def workers():
    pool = Workers(1, seconds=60)
    yield pool
    pool.close()


async def busy_worker(workers):
    """A task that does not end, and the process that has it."""
    before = set(psutil.Process().children())
    await workers.run(File(SMALL), "describe")
    [process] = set(psutil.Process().children()) - before
    task = asyncio.create_task(workers.run(File(endless()), "extract", 0, 1))
    await asyncio.sleep(0.1)
    return task, process


async def test_a_crash_costs_only_the_file_that_was_being_read(workers):
    task, process = await busy_worker(workers)
    waiting = asyncio.create_task(workers.run(File(SMALL), "describe"))
    process.kill()
    with pytest.raises(SiftdeskError, match="crashed"):
        await task
    assert (await waiting)[0] == 1


async def test_a_file_that_hangs_the_parser_is_given_up(workers):
    workers.seconds = 0.5
    with pytest.raises(SiftdeskError, match="took over"):
        await workers.run(File(endless()), "extract", 0, 1)


async def test_cancelling_stops_the_work(workers):
    task, process = await busy_worker(workers)
    task.cancel()
    assert (await workers.run(File(SMALL), "describe"))[0] == 1
    assert not process.is_running()


async def test_long_files_do_not_hold_up_a_short_one(make_desk):
    desk, begun = make_desk(), asyncio.Event()
    content = printed(*[statement() * 3] * 1000)
    books = [
        Upload(name="book.pdf", content=content + b"\n" * n) for n in range(TEXT_WORKERS.size + 1)
    ]
    long = asyncio.create_task(
        desk.read(books, on_event=lambda event: "page" in event.message and begun.set())
    )
    await begun.wait()
    short = await desk.read([Upload(name="note.pdf", content=SMALL)])
    assert (short.documents[0].text, long.done()) == ("A short note.", False)
    long.cancel()
    await asyncio.gather(long, return_exceptions=True)


def test_a_script_with_no_main_guard_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from core.reading.parse import Limits, parse_document\n"
        f"print(parse_document({SMALL!r}, name='a', limits=Limits()).text)"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("A short note.\n", "")
