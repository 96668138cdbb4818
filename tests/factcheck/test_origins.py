import pytest

from core.factcheck.origins import group_origins
from core.types import Document

STORY = (
    "Dock workers in Calder ended their strike after talks that ran through the night. "
    "Ships began to unload within hours, and the port expects the backlog to clear by Friday."
)


def origins(*documents):
    return group_origins(documents, {document.id: document.text for document in documents})


def page(url, text=None, **fields):
    return Document(url=url, text=text or str(abs(hash(url))), **fields)


def test_ten_copies_of_a_wire_story_are_one_origin_with_a_reason_for_each():
    copies = [page(f"https://site{n}.example/a", f"Headline {n}\n\n{STORY}") for n in range(10)]
    own = page("https://local.test/b", "The Calder strike is over, a union leader told us.")
    wire, local = origins(*copies, own)
    assert (len(wire.document_ids), local.document_ids) == (10, [own.id])
    assert len(wire.reasons) == 9 and all("of the text is the same" in r for r in wire.reasons)


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        (page("https://a.news.com.cn/1"), page("https://b.news.com.cn/2"), 1),
        (page("https://one.com.cn/1"), page("https://two.com.cn/2"), 2),
        (page("https://ann.github.io/1"), page("https://bob.github.io/2"), 2),
        (page("https://arxiv.org/abs/2401.1"), page("https://arxiv.org/abs/2401.2"), 2),
        (page("https://arxiv.org/abs/2401.1v2"), page("https://arxiv.org/pdf/2401.1.pdf"), 1),
        (
            page("https://arxiv.org/abs/2401.1", author="Ann Roe, Bo Li"),
            page("https://doi.org/10.1/x", author="Cy Day; Ann Roe"),
            1,
        ),
        (
            page("https://mp.weixin.qq.com/s/1", author="江南日报"),
            page("https://mp.weixin.qq.com/s/2", author="北方晚报"),
            2,
        ),
        (
            page("https://mp.weixin.qq.com/s/1", author="江南日报"),
            page("https://a.example/1", "来源：江南日报\n\n大桥通车。"),
            1,
        ),
        (page("https://mp.weixin.qq.com/s/1"), page("https://mp.weixin.qq.com/s/2"), 1),
        (page("https://x.com/ann/status/1"), page("https://x.com/bob/status/2"), 2),
        (
            Document(text="OSLO (Reuters) - A ferry sank."),
            Document(text="据路透社报道，渡轮沉没。"),
            1,
        ),
        (Document(text="A ferry sank near Oslo."), Document(text="Divers found the wreck."), 2),
        (
            Document(text="产量上升。\n数据来源：统计局"),
            Document(text="丰收了。\n数据来源：统计局"),
            2,
        ),
        (
            Document(text="跨江大桥已正式通车。图片来源：新华社"),
            Document(text="市民今天可以开车过江。图片来源：新华社"),
            2,
        ),
    ],
)
def test_two_sources_are_one_origin_only_when_something_ties_them(one, other, count):
    assert len(origins(one, other)) == count


def test_a_mention_of_an_agency_outside_the_quote_does_not_merge():
    own = page("https://a.example/1", "We saw the ferry sink. Oil rose, Reuters reported.")
    wire = page("https://www.reuters.com/2")
    assert len(group_origins([own, wire], {own.id: "We saw the ferry sink."})) == 2
