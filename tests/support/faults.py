"""A seeded web on which any page or service may misbehave on any request."""

import json
import random

from tests.support.chat import careful_model, chat_settings
from tests.support.isolation import NO_DEFAULT_PROVIDERS
from tests.support.web import Reply, article

KEY = "plantedKEY7f3a9c"
SECONDS = 0.5  # every timeout
SENTENCES = [
    "The tidal pilot in district {n} cost ${n}.5 million to build, the harbour board said.",
    "第{n}区的潮汐试点共投资{n}亿元，tidal pilot 的成本高于预算。",
    "Visitors to district {n} can park behind the old market hall on weekdays.",
]


def unreliable(seed, healthy):
    """A reply function that is `healthy` about half of the time."""
    chance = random.Random(seed)

    def reply(request):
        good = healthy(request)
        body = (good if isinstance(good, str) else json.dumps(good)).encode()
        faults = [
            Reply(fault="reset"),
            Reply(fault="stall"),
            Reply(body[:50], fault="drip"),
            Reply(body[: len(body) // 2], fault="truncate"),
            Reply(body[: len(body) // 2]),
            Reply("", 302, {"Location": request.target}),
            Reply("", 302, {"Location": "http://[broken"}),
            Reply("", 429, {"Retry-After": chance.choice(["0", "86400", "soon", "nan"])}),
            Reply({"error": {"message": f"Failed for {request.headers['Authorization']}"}}, 500),
            Reply({"error": f"No model for {request.headers['Authorization']}"}, 404),
            Reply("<html><body>502 Bad Gateway</body></html>", chance.choice([200, 502])),
            Reply(chance.choice([b"", b"null", b"[]", b"{}", b'{"data": [null], "choices": 1}'])),
            Reply(
                chance.randbytes(300), headers={"Content-Encoding": chance.choice(["gzip", "x"])}
            ),
        ]
        return good if chance.random() < 0.55 else chance.choice(faults)

    return reply


def faulty_world(web, seed):
    """Serve pages, a search engine and every kind of model. Gives the URLs and the settings."""

    def page(number):
        html = article(f"District {number}", *(text.format(n=number) for text in SENTENCES))
        return web.serve(f"/page/{number}", unreliable(f"{seed}/{number}", lambda _: html))

    def service(path, healthy):
        web.serve(path, unreliable(f"{seed}{path}", healthy))
        return {"base_url": web.url, "api_key": KEY}

    def embeddings(request):
        texts = enumerate(request.json["input"])
        return {"data": [{"index": i, "embedding": [len(t), t.count("t")]} for i, t in texts]}

    def rerank(request):
        count = len(request.json["documents"])
        return {"results": [{"index": i, "relevance_score": 0.7} for i in range(count)]}

    urls = [page(number) for number in range(1, 6)]
    hits = [{"url": url, "title": "Tidal pilot", "content": f"Its cost: {url}"} for url in urls]
    engine = {**service("/search", lambda _: {"results": hits}), "timeout": SECONDS}
    chat = chat_settings(web, unreliable(f"{seed}/chat", careful_model()))
    return urls, {
        "chat": {**chat, "api_key": KEY, "timeout": SECONDS},
        "embedding": {**service("/embeddings", embeddings), "timeout": SECONDS},
        "rerank": {**service("/rerank", rerank), "timeout": SECONDS},
        "entailment": {"enabled": False},
        "providers": {**NO_DEFAULT_PROVIDERS, "searxng": engine},
        "network": {"timeout": SECONDS, "retries": 1},
        "privacy": {"debug_log": True},
    }
