import numpy as np
import pytest

from core.errors import Cause, SiftdeskError
from core.models.download import Download, fetch_model
from core.settings import Settings
from tests.support.web import Reply


def vector(text):
    return [float(len(text)), 1.0]


async def test_a_rejected_batch_shrinks_and_vectors_come_back_in_order(web, make_services, report):
    def reply(request):
        texts = request.json["input"]
        if len(texts) > 10:
            return Reply({"error": {"message": "input limit exceeded: max 10"}}, 400)
        data = [{"index": i, "embedding": vector(t)} for i, t in enumerate(texts)]
        del data[0]["index"]  # as Gemini does
        return {"data": data[::-1]}

    web.serve("/embeddings", reply)
    embedder = await make_services(embedding={"base_url": web.url}).models.embedder(report)
    texts = ["x" * length for length in range(1, 41)]
    vectors = await embedder.embed(texts)
    assert vectors[:, 0] / vectors[:, 1] == pytest.approx(range(1, 41), rel=0.01)
    calls = len(web.requests)
    assert np.array_equal(await embedder.embed(texts), vectors)
    assert len(web.requests) == calls


async def test_ark_gets_one_masked_text_in_each_request(web, make_services, report):
    web.serve("/embeddings/multimodal", {"data": {"embedding": [3, 4]}})
    services = make_services(embedding={"base_url": web.url, "style": "ark"})
    vectors = await (await services.models.embedder(report)).embed(["a", "b@example.org"])
    assert vectors == pytest.approx(np.array([[0.6, 0.8]] * 2), abs=0.001)
    assert sorted(part["text"] for r in web.requests for part in r.json["input"]) == [
        "[email]",
        "a",
    ]


@pytest.mark.parametrize("wrap", [lambda body: body, lambda body: {"code": 200, "data": body}])
async def test_rerank_scores_are_mapped_back_by_index(web, make_services, report, wrap):
    def reply(request):
        texts = request.json["documents"]
        assert len(texts) <= 50
        results = [{"index": i, "relevance_score": int(t) / 100} for i, t in enumerate(texts)]
        return wrap({"results": results[::-1]})

    web.serve("/v1/rerank", reply)
    reranker = await make_services(rerank={"base_url": f"{web.url}/v1"}).models.reranker(report)
    scores = await reranker.score("query", [str(n) for n in range(70)])
    assert scores == pytest.approx(np.arange(70) / 100)


async def test_rerank_logits_keep_their_order(web, make_services, report):
    results = [{"index": i, "relevance_score": s} for i, s in enumerate([2, 5, 0, -3])]
    web.serve("/rerank", {"results": results})
    reranker = await make_services(rerank={"base_url": web.url}).models.reranker(report)
    scores = await reranker.score("query", list("abcd"))
    assert scores == pytest.approx([0.881, 0.993, 0.5, 0.047], abs=0.001)


async def test_a_failure_inside_http_200_is_a_failure(web, make_services, report):
    web.serve("/rerank", {"code": "403", "message": "You do not have enough money"})
    reranker = await make_services(rerank={"base_url": web.url}).models.reranker(report)
    with pytest.raises(SiftdeskError) as raised:
        await reranker.score("query", ["text"])
    assert raised.value.kind is Cause.NO_BALANCE


async def test_the_local_models_work_across_languages_and_load_once(make_services, report):
    models = make_services().models
    texts = ["The cat sleeps.", "Tidal power turns the sea's rise and fall into electricity."]
    vectors = await (await models.embedder(report)).embed(["什么是潮汐发电", *texts])
    assert np.argmax(vectors[1:] @ vectors[0]) == 1
    reranker = await models.reranker(report)
    assert np.argmax(await reranker.score("什么是潮汐发电", texts)) == 1
    pairs = [("猫在睡觉。", texts[0]), ("猫在睡觉。", "The cat is awake.")]
    assert (await (await models.entailer(report)).logits(pairs)).argmax(axis=1).tolist() == [0, 2]
    assert await make_services().models.reranker(report) is reranker


def test_local_only_downloads_nothing(web):
    settings = Settings(privacy={"local_only": True}, downloads={"mirror": web.url})
    with pytest.raises(SiftdeskError, match="Local only"):
        fetch_model("example/absent", settings, Download())
    assert not web.requests
