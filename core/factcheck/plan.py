"""The claims of a draft or a sheet, and the queries that would be sent for them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Self

from pydantic import BaseModel, Field

from core.types import Cell, KeptUpload

_BLANK = {"selected": False, "claim": "", "query": ""}  # a cleared cell arrives as None


class PlannedClaim(BaseModel):
    claim: str
    query: str = Field("", description="Exactly what search providers are sent.")
    recipients: list[str] = Field([], description="The providers that would get the query.")
    selected: bool = True
    span: tuple[int, int] | None = Field(None, description="Where the claim lies in the draft.")
    cells: list[Cell] = Field([], description="The sheet's row, as it was.")
    sheet: str = Field("", description="The name of the row's worksheet.")
    row: int = Field(0, description="The row's number, as the spreadsheet shows it.")
    refusal: str = Field("", description="Why this row cannot be checked.")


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
        return self.model_copy(update={"claims": claims})

    def recipients(self) -> Counter[str]:
        """How many of the selected queries each provider may get."""
        return Counter(name for one in self.claims if one.selected for name in one.recipients)
