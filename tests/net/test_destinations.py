from core.settings import layers
from core.workbench.destinations import destinations

REMOTE = {
    "chat": {"base_url": "http://127.0.0.1:11434/v1", "model": "local"},
    "rerank": {"base_url": "https://rerank.example/v1"},
    "readers": {"order": ["direct", "jina"]},
}


def hosts(**overrides):
    return {(stage, host) for stage, host, _ in destinations(layers.load(overrides).settings)}


def test_each_stage_names_its_host():
    assert hosts(**REMOTE) >= {
        ("Chat model", "127.0.0.1"),
        ("Reranker", "rerank.example"),
        ("Embedding model", "This machine"),
        ("Reading", "r.jina.ai"),
    }


def test_by_default_no_text_goes_to_a_model_service():
    stages = {"Chat model", "Embedding model", "Reranker", "Entailment model"}
    assert {host for stage, host in hosts() if stage in stages} == {"This machine"}


def test_local_only_leaves_the_pages_and_this_machine():
    left = {host for _, host in hosts(**REMOTE, privacy={"local_only": True})}
    assert left == {"The sites being read", "127.0.0.1", "This machine"}
