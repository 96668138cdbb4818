"""What is stored about one claim. Verdicts are worked out from this and never stored alone."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

from core.types import Quote

Stance = Literal["supports", "refutes", "neutral"]


class CodeCheck(BaseModel, frozen=True):
    """failed: tells against the claim. unmet: the quote cannot count for the claim.
    aside: the quote counts for neither side. doubt: it counts, but the verdict is questionable.
    """

    kind: Literal[
        "figure", "date", "derived", "order", "name", "rumour", "intention", "predates",
        "impossible", "outlier", "superseded", "consistency",
    ]  # fmt: skip
    result: Literal["passed", "failed", "unmet", "aside", "doubt"]
    message: str


class Evidence(Quote):
    """What one source says about one part of a claim."""

    id: str
    part: int = 0
    url: str = ""
    title: str = ""
    published: date | None = None
    snippet_only: bool = False
    context: list[Quote] = Field([], description="Other sentences that the judge read with it.")
    judge: Literal["entailment", "chat", "none"] = "none"
    support: float = 0
    refute: float = 0
    checks: list[CodeCheck] = []
    is_update: bool = Field(False, description="The quote corrects or updates an earlier report.")
    stance: Stance = Field("neutral", description="Under the current rules and corrections.")


class Origin(BaseModel):
    """Sources that are not independent of one another."""

    name: str
    document_ids: list[str]
    reasons: list[str] = Field([], description="Why each source was merged into this origin.")
    stance: Stance | Literal["mixed"] = "neutral"


class Case(BaseModel):
    claim: str = ""
    parts: list[str] = Field([], description="The statements that must all hold.")
    candidates: list[Evidence] = []
    groups: list[Origin] = []
    checks: list[CodeCheck] = Field([], description="Checks of the claim as a whole.")
    state: Literal["waiting", "judged", "no_judge", "could_not_look"] = "waiting"
    refusal: str = Field("", description="Why the claim was not checked.")
