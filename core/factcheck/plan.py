"""The claims of a draft or a sheet, and the queries that would be sent for them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Self

from pydantic import BaseModel, Field

from core.text.tokens import terms
from core.types import Cell, KeptUpload, Text

_BLANK = {"selected": False, "claim": "", "query": ""}  # a cleared cell arrives as None


class PlannedClaim(BaseModel):
    claim: str
    query: str = Field("", description="Exactly what search providers are sent.")
    recipients: list[Text] = Field([], description="The providers that would get the query.")
    selected: bool = True
    span: tuple[int, int] | None = Field(None, description="Where the claim lies in the draft.")
    cells: list[Cell] = Field([], description="The sheet's row, as it was.")
    sheet: str = Field("", description="The name of the row's worksheet.")
    row: int = Field(0, description="The row's number, as the spreadsheet shows it.")
    refusal: Text = Field("", description="Why this row cannot be checked.")
    context: str = Field("", description="The draft's subject and period, where it omits them.")
    written: str = Field("", description="The claim as the draft has it, before any edit.")
    proposed: str = Field("", description="The query that was made for it, before any edit.")

    @property
    def is_edited(self) -> bool:
        return bool(self.written) and self.claim != self.written


class PlannedSheet(BaseModel):
    """A worksheet that has claims, or the one table of a text file."""

    name: str = ""
    header: list[str]
    header_row: int


class Plan(BaseModel):
    """Made with no network call, so that the analyst can edit it before anything is sent."""

    name: str = ""
    draft: str = ""
    header: list[str] = Field([], description="The first sheet's own columns.")
    sheets: list[PlannedSheet] = []
    file: KeptUpload = Field(None, description="The analyst's own sheet.")
    claims: list[PlannedClaim] = []

    def edited(self, rows: Sequence[Mapping[str, Any]]) -> Self:
        """With the analyst's values for each claim."""
        claims = []
        for planned, row in zip(self.claims, rows, strict=True):
            changed = planned.model_copy(
                update={name: value or _BLANK[name] for name, value in row.items()}
            )
            if changed.claim != planned.claim:
                changed.refusal = ""
            claims.append(changed)
        return self.model_copy(update={"claims": claims}).following_edits()

    def following_edits(self) -> Self:
        """With each query made anew from its claim, unless the analyst wrote that query.

        A word that the analyst deleted may be confidential, so it leaves every context too.
        """
        edited = [one for one in self.claims if one.is_edited]
        deleted = {t for one in edited for t in set(terms(one.written)) - set(terms(one.claim))}
        claims = [one.model_copy() for one in self.claims]
        for one in claims:
            one.context = " ".join(w for w in one.context.split() if deleted.isdisjoint(terms(w)))
            if one.query.strip() in ("", one.proposed):
                one.query = one.proposed = f"{one.context} {one.claim}".strip()
        return self.model_copy(update={"claims": claims})

    def recipients(self) -> Counter[str]:
        """How many of the selected queries each provider may get."""
        return Counter(name for one in self.claims if one.selected for name in one.recipients)
