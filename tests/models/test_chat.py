import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from core.errors import Cause, SiftdeskError
from core.models.probe import probe
from core.models.replies import parse_reply
from core.types import Usage
from tests.support.chat import CHAT_PATH, chat_settings
from tests.support.web import Reply, completion


class Answer(BaseModel):
    text: str


GOOD = completion({"text": "yes"})


@pytest.fixture
def ask(web, make_services):
    async def ask(*replies, times=1):
        chat = make_services(chat=chat_settings(web, *replies), network={"retries": 0}).models.chat
        for number in range(times):
            answer = await chat.ask("Answer in json.", f"question {number} " * 50, Answer, Usage())
        return answer.text

    return ask


def error(status, message, **fields):
    return Reply({"error": {"message": message, **fields}}, status)


@pytest.mark.parametrize(
    "content",
    [
        '<think>maybe {"text": "no"}</think>{"text": "yes"}',
        'thoughts {"text": "no"}</think>\n{"text": "yes"}',
        'Sure!\n```json\n{"text": "yes"}\n```\nAnything {else}?',
        "{text: 'yes',}",
    ],
)
def test_the_answer_is_found_among_thinking_prose_and_broken_json(content):
    assert parse_reply(content, Answer).text == "yes"


@given(st.lists(st.sampled_from([*'{}[]":,\\ 1', '"text"', "<think>", "</think>", "\\ud800", "é"])))
def test_any_reply_gives_a_storable_answer_or_a_value_error(pieces):
    try:
        answer = parse_reply("".join(pieces), Answer)
    except ValueError:
        return
    assert Answer.model_validate_json(answer.model_dump_json()) == answer


@pytest.mark.parametrize(
    "reason", ["This response_format type is unavailable now", "Failed to initialize samplers"]
)
async def test_a_refused_format_steps_down_and_is_remembered(ask, web, reason):
    refusal = error(400, reason)
    assert await ask(refusal, refusal, GOOD, times=2) == "yes"
    formats = [request.json.get("response_format", {}).get("type") for request in web.requests]
    assert formats == ["json_schema", "json_object", None, None]


async def test_no_temperature_is_sent_and_the_cap_takes_the_name_asked_for(ask, web):
    await ask(error(400, "'max_tokens' is not supported. Use 'max_completion_tokens'."), GOOD)
    assert "max_completion_tokens" in web.requests[1].json
    assert not {"max_tokens", "temperature"} & web.requests[1].json.keys()


async def test_a_model_that_thinks_past_its_cap_gets_more_room(ask, web):
    assert await ask(completion("", "length", reasoning_content="Hmm"), GOOD) == "yes"
    assert web.requests[1].json["max_tokens"] > web.requests[0].json["max_tokens"]


async def test_an_unreadable_reply_is_asked_for_once_more(ask):
    assert await ask(completion("I would rather chat."), GOOD) == "yes"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(400, "Content Exists Risk"), Cause.CONTENT_REFUSED),
        (completion(None, refusal="I cannot help."), Cause.CONTENT_REFUSED),
        (completion('{"text": "ye', "length"), Cause.CUT_OFF),
        (error(400, "too long", code="context_length_exceeded"), Cause.PROMPT_TOO_LONG),
        ({**GOOD, "system_fingerprint": "fp_ollama"}, Cause.PROMPT_TOO_LONG),
        (error(200, "Insufficient credits", code=402), Cause.NO_BALANCE),
    ],
)
async def test_a_final_failure_is_named_and_not_retried(ask, web, reply, cause):
    with pytest.raises(SiftdeskError) as raised:
        await ask(reply)
    assert (raised.value.kind, len(web.requests)) == (cause, 1)


async def test_an_answer_is_paid_for_once(ask, web):
    assert [await ask(GOOD), await ask(GOOD)] == ["yes", "yes"]
    assert len(web.requests) == 1


async def test_the_connection_test_gives_the_services_own_reason(web, make_services):
    chat = chat_settings(web, error(404, "model 'llama9' not found"))
    with pytest.raises(SiftdeskError, match="llama9"):
        await probe("chat", make_services(chat=chat).models)


@pytest.mark.parametrize(
    "usage",
    [
        {"completion_tokens": 40, "completion_tokens_details": {"reasoning_tokens": 35}},
        {"prompt_tokens": 20, "completion_tokens": 5, "total_tokens": 1020},
    ],
    ids=["OpenAI", "Gemini"],
)
async def test_a_reply_cut_off_by_hidden_thinking_gets_more_room(ask, web, usage):
    assert await ask({**completion('{"text": "ye', "length"), "usage": usage}, GOOD) == "yes"
    assert web.requests[1].json["max_tokens"] > web.requests[0].json["max_tokens"]


async def test_an_error_wrapped_in_a_list_is_told_in_the_services_words(ask):
    body = [{"error": {"code": 404, "message": "No such model.", "status": "NOT_FOUND"}}]
    with pytest.raises(SiftdeskError, match=r"HTTP 404: No such model\.$"):
        await ask(Reply(body, 404))


@pytest.mark.parametrize("path", ["/v1", "/v1/", CHAT_PATH])
async def test_an_azure_address_keeps_its_query_after_the_path(web, make_services, path):
    chat = chat_settings(web, completion({"ready": True}))
    chat |= {"base_url": f"{web.url}{path}?api-version=2024-10-21", "api_key": "azure-key"}
    await probe("chat", make_services(chat=chat).models)
    [request] = web.requests
    assert request.target == f"{CHAT_PATH}?api-version=2024-10-21"
    assert request.headers["api-key"] == "azure-key"
