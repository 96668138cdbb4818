"""Chat servers that are slow, silent, or take one call at a time."""

import asyncio
import threading
import time

import pytest
from pydantic import BaseModel

from core.errors import Cause, SiftdeskError
from core.net.silence import SilenceTimer
from core.types import Usage
from tests.support.chat import chat_settings
from tests.support.web import Reply, completion, event, streamed

TIMEOUT = 1


class Answer(BaseModel):
    text: str


GOOD = completion({"text": "是\u2028yes"})


@pytest.fixture
def ask(web, make_services):
    async def ask(*replies, calls=1, usage=None, timeout=60):
        settings = chat_settings(web, *replies) | {"timeout": timeout}
        chat = make_services(chat=settings).models.chat
        asked = (chat.ask("json", f"{n}", Answer, usage or Usage()) for n in range(calls))
        assert {answer.text for answer in await asyncio.gather(*asked)} == {"是\u2028yes"}

    return ask


def slowly(pieces, seconds):
    pieces = list(pieces)
    for piece in pieces:
        time.sleep(seconds / len(pieces))
        yield piece


async def test_a_streamed_reply_is_put_together_and_counted(ask, web):
    usage = Usage()
    await ask(GOOD, usage=usage)
    assert web.requests[0].json["stream"]
    assert (usage.prompt_tokens, usage.completion_tokens) == (20, 9)


async def test_keep_alive_lines_and_a_slow_reply_outlast_the_timeout(ask, web):
    def reply(request):
        return slowly([b":\n\n"] * 10 + list(streamed(GOOD, request)), 2.5 * TIMEOUT)

    await ask(reply, timeout=TIMEOUT)
    assert len(web.requests) == 1


async def test_calls_queued_at_a_server_with_one_slot_wait_their_turn(ask, web):
    slot = threading.Lock()

    def reply(request):
        with slot:
            yield from slowly(streamed(GOOD, request), TIMEOUT / 2)

    await ask(reply, calls=5, timeout=TIMEOUT)
    assert len(web.requests) == 5


async def test_a_server_that_refuses_a_second_call_gets_them_one_by_one(ask):
    slot = threading.Lock()

    def reply(_):
        if not slot.acquire(blocking=False):
            return Reply({"error": {"code": 503, "message": "no slot available"}}, 503)
        time.sleep(0.05)
        slot.release()
        return GOOD

    await ask(reply, calls=8)


async def test_a_call_that_falls_silent_is_not_sent_again(ask, web):
    with pytest.raises(SiftdeskError) as raised:
        await ask(Reply(fault="stall"), timeout=TIMEOUT)
    assert (raised.value.kind, len(web.requests)) == (Cause.TIMEOUT, 1)


async def test_a_stream_that_breaks_off_is_never_taken_for_the_answer(ask):
    half = event({"choices": [{"delta": {"content": '{"text": "no"}'}}]})
    await ask(iter([half, b"data: [DONE]\n\n"]), GOOD)


async def test_an_error_inside_a_stream_is_named(ask):
    with pytest.raises(SiftdeskError) as raised:
        await ask(iter([event({"error": {"code": 402, "message": "Insufficient credits"}})]))
    assert raised.value.kind is Cause.NO_BALANCE


@pytest.mark.parametrize(
    ("refusal", "left"),
    [
        ("Unexpected keys: {'return_progress'}", {"stream", "stream_options"}),
        ("Unknown parameter: stream_options", {"stream", "return_progress"}),
        ("Your organization must be verified to stream this model.", set()),
    ],
)
async def test_a_refused_option_is_left_out(ask, web, refusal, left):
    await ask(Reply({"error": {"message": refusal}}, 400), GOOD)
    assert web.requests[1].json.keys() & {"stream", "stream_options", "return_progress"} == left


@pytest.mark.parametrize("piece", [b"\n", b": keep-alive\n\n"])
async def test_keep_alive_lines_alone_do_not_hold_a_call_for_ever(piece):
    with pytest.raises(TimeoutError):
        async with SilenceTimer(0.02, 1).watch() as heard:
            while True:
                heard(piece)
                await asyncio.sleep(0.002)


async def test_a_lost_call_ends_though_later_calls_keep_the_service_busy():
    timer = SilenceTimer(0.2, 2)

    async def lost():
        async with timer.watch():
            await asyncio.Event().wait()

    waiting = asyncio.ensure_future(lost())
    while not waiting.done():
        await asyncio.sleep(0.002)
        async with timer.watch() as heard:
            heard(b"data: {}\n\n")
    assert isinstance(waiting.exception(), TimeoutError)
