"""The environment in which tests and benchmarks reach nothing but loopback."""

import os

from core.settings.layers import VENDOR_KEYS

CLOSED_PORT = "http://127.0.0.1:9"
KEYLESS_PROVIDERS = ("DDGS", "WIKIPEDIA", "ARXIV", "OPENALEX", "EUROPEPMC")
NO_DEFAULT_PROVIDERS = {name.lower(): {"enabled": False} for name in KEYLESS_PROVIDERS}
NO_MODELS = {name: {"enabled": False} for name in ("embedding", "rerank", "entailment")}


def isolated_environment(home):
    """This process's variables, less keys and proxies, with every default provider on loopback."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("SIFTDESK_")
        and not name.upper().endswith("_PROXY")
        and name not in VENDOR_KEYS.values()
    }
    return {
        **kept,
        **{f"SIFTDESK_PROVIDERS__{name}__BASE_URL": CLOSED_PORT for name in KEYLESS_PROVIDERS},
        "SIFTDESK_PROVIDERS__DDGS__ENABLED": "false",
        "SIFTDESK_HOME": str(home),
    }
