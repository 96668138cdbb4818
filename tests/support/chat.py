"""A stand-in for a chat model that reads its prompt and cites the lines that match the request."""

import re

from core.text.tokens import terms
from tests.support.web import completion

CHAT_PATH = "/v1/chat/completions"


def prompt_of(request):
    return request.json["messages"][-1]["content"]


def is_reduce(request):
    return "write a brief" in request.json["messages"][0]["content"]


def best_lines(request, count):
    """(number, text) of the numbered lines that share most terms with the request."""
    asked, _, material = prompt_of(request).partition("\n")
    wanted = set(terms(asked.removeprefix("Request:")))
    lines = [
        (len(wanted & set(terms(text))), int(number), text)
        for number, text in re.findall(r"^\[(\d+)\] (?:\(.*?\) )?([^#].*)$", material, re.MULTILINE)
    ]
    return [
        (number, text) for shared, number, text in sorted(lines, reverse=True)[:count] if shared
    ]


def careful_model(reword=lambda text: text, findings=3):
    """A reply function for map and reduce calls. `reword` turns a cited line into its statement."""

    def reply(request):
        if is_reduce(request):
            lines = best_lines(request, 6)
            return completion({"sentences": [{"text": reword(t), "quotes": [n]} for n, t in lines]})
        cited = [
            {"sentences": [number], "statement": reword(text), "answerability": 0.9}
            for number, text in best_lines(request, findings)
        ]
        return completion({"findings": cited})

    return reply


def chat_settings(web, *replies):
    """Serve the replies as a chat endpoint, and give the `chat` settings that use it."""
    web.serve(CHAT_PATH, *(replies or [careful_model()]))
    return {"base_url": f"{web.url}/v1", "model": "test-model"}
