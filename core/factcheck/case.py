"""What is stored about one claim. Verdicts are worked out from this and never stored alone."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

from core.grounding.judgement import CodeCheck as CodeCheck
from core.grounding.judgement import Decider
from core.grounding.judgement import Stance as Stance
from core.types import Quote, Text


class Evidence(Quote):
    """What one source says about one part of a claim."""

    id: str
    part: int = 0
    url: str = ""
    title: str = ""
    published: date | None = None
    snippet_only: bool = False
    header: str = Field("", description="The header of the table that the quote is a row of.")
    context: list[Quote] = Field([], description="Other sentences that the judge read with it.")
    judge: Decider = "none"
    support: float = 0
    refute: float = 0
    reasoning: str = Field("", description="A chat model's reason for its stance, in its words.")
    checks: list[CodeCheck] = []
    is_update: bool = Field(False, description="The quote reads like an update of a report.")
    stance: Stance = Field("neutral", description="Under the current rules and corrections.")


class Origin(BaseModel):
    """Sources that are not independent of one another."""

    name: Text
    document_ids: list[str]
    reasons: list[Text] = Field([], description="Why each source was merged into this origin.")
    stance: Stance | Literal["mixed"] = "neutral"


class Case(BaseModel):
    claim: str = ""
    parts: list[str] = Field([], description="The statements that must all hold.")
    candidates: list[Evidence] = []
    groups: list[Origin] = []
    checks: list[CodeCheck] = Field([], description="Checks of the claim as a whole.")
    own_sources: bool = Field(False, description="It was held against the analyst's own sources.")
    state: Literal["waiting", "judged", "no_judge", "could_not_look"] = "waiting"
    refusal: Text = Field("", description="Why the claim was not checked.")
