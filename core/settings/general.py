"""Settings of the network, limits, privacy and summaries."""

from typing import Literal

from pydantic import Field, SecretStr

from core.settings.base import Hosts, Section


class Network(Section):
    contact: str = Field(
        "",
        max_length=200,
        title="Contact",
        description="Your name and e-mail address. Wikipedia and SEC EDGAR ask for them. "
        "Every site and service that Siftdesk calls sees them.",
    )
    allowed_hosts: Hosts = Field(
        [],
        title="Allowed private hosts",
        description="Private hosts whose pages may be read, as host or host:port.",
    )
    allow_fake_ip: bool = Field(
        False,
        title="Allow fake-IP DNS",
        description="Accept 198.18.0.0/15 for host names, as proxies such as Clash answer.",
    )
    proxy: SecretStr = Field(
        SecretStr(""),
        title="Proxy",
        description="An http or socks5 URL. When empty, the system's proxy variables apply.",
    )
    timeout: float = Field(
        30, gt=0, title="Page timeout", description="Seconds allowed for one download."
    )
    concurrency: int = Field(
        32, ge=1, le=256, title="Pages at once", description="The most downloads in flight."
    )
    per_host: int = Field(
        10,
        ge=1,
        le=64,
        title="Pages at once per host",
        description="The most downloads in flight from one host and port.",
    )
    per_host_per_second: float = Field(
        10,
        gt=0,
        title="Pages a second per host",
        description="The steady rate of requests to one host and port.",
    )
    retries: int = Field(
        2, ge=0, le=8, title="Retries", description="Further tries after a passing failure."
    )
    rate_share: float = Field(
        1,
        gt=0,
        le=1,
        title="Share of rate limits",
        description="The part of each service's rate limit that this process may use.",
    )


class Limits(Section):
    download_mb: float = Field(
        50, gt=0, title="Largest download", description="Megabytes, after decompression."
    )
    upload_mb: float = Field(200, gt=0, title="Largest file", description="Megabytes.")
    pdf_pages: int = Field(3000, ge=1, title="Longest PDF", description="Pages.")
    ocr_pages: int = Field(
        30,
        ge=0,
        title="Pages of OCR",
        description="Scanned pages of one file that are read at a time; Retry goes on from there. "
        "0 switches OCR off.",
    )
    workbook_cells: int = Field(
        5_000_000, ge=1, title="Largest workbook", description="Filled cells."
    )
    sources: int = Field(500, ge=1, title="Most sources", description="Sources in one run.")
    grid_cells: int = Field(2000, ge=1, title="Most cells", description="Cells in one grid.")
    request_characters: int = Field(
        4000, ge=1, title="Longest request", description="Characters in a request or a query."
    )
    claim_characters: int = Field(1200, ge=1, title="Longest claim", description="Characters.")
    draft_characters: int = Field(100_000, ge=1, title="Longest draft", description="Characters.")
    batch_rows: int = Field(100_000, ge=1, title="Most rows", description="Rows in a batch.")
    content_characters: int = Field(
        0,
        ge=0,
        title="Cap on content",
        description="Characters kept of each page or file, in every interface; 0 keeps all.",
    )
    citation_characters: int = Field(
        1000, ge=100, title="Cap on a citation", description="Characters in one quote."
    )


class Privacy(Section):
    mask: Literal["private", "everything", "off"] = Field(
        "private",
        title="Mask personal details",
        description="Hide e-mail addresses, phone, identity and card numbers and keys from "
        "services: in private material, in everything sent, or not at all.",
    )
    local_only: bool = Field(
        False,
        title="Local only",
        description="Stop every call that leaves this machine, except fetching the URLs given.",
    )
    keep_history: bool = Field(
        True,
        title="Keep history",
        description="Save runs and cached replies on this machine.",
    )
    debug_log: bool = Field(
        False,
        title="Debug log",
        description="Write every outgoing call to debug.log in the data folder, secrets masked.",
    )


class Chunking(Section):
    target: int = Field(
        90,
        ge=20,
        le=500,
        title="Passage size",
        description="The tokens that a passage aims for.",
    )
    maximum: int = Field(
        120, ge=20, le=500, title="Largest passage", description="No passage has more tokens."
    )
    overlap: int = Field(
        1,
        ge=0,
        le=5,
        title="Overlap",
        description="Sentences repeated where a paragraph is split between passages.",
    )


class Summaries(Section):
    depth: Literal["full", "quick"] = Field(
        "full",
        title="Depth",
        description="In Full the chat model reads all, up to the budget; in Quick, the best third.",
    )
    off_topic_score: float = Field(
        0.21,
        ge=0,
        le=1,
        title="Off-topic score",
        description="Unrelated text scores up to this by chance. When nothing scores higher, "
        "the minimum score starts here, so that no finding is shown.",
    )
    budget_tokens: int = Field(
        300_000,
        ge=500,
        title="Reading budget",
        description="The most source tokens that the chat model reads in one run.",
    )
    chunk_tokens: int = Field(
        5000, ge=200, title="Chunk size", description="Source tokens in one call to the chat model."
    )


class Research(Section):
    rounds: int = Field(
        2,
        ge=1,
        le=5,
        title="Rounds",
        description="How often a chat model may search, the first time included.",
    )
    queries: int = Field(
        4, ge=1, le=10, title="Queries a round", description="The most searches in one round."
    )
    pages: int = Field(
        8, ge=1, le=100, title="Pages a round", description="How many of the best hits are read."
    )
