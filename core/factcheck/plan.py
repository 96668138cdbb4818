"""The claims of a draft or a sheet, and the queries that would be sent for them."""

from pydantic import BaseModel, Field


class PlannedClaim(BaseModel):
    claim: str
    query: str = Field("", description="Exactly what search providers are sent.")
    recipients: list[str] = Field([], description="The providers that would get the query.")
    selected: bool = True
    span: tuple[int, int] | None = Field(None, description="Where the claim lies in the draft.")
    cells: list[str] = Field([], description="The sheet's row, as it was.")
    refusal: str = Field("", description="Why this row cannot be checked.")


class Plan(BaseModel):
    """Made with no network call, so that the analyst can edit it before anything is sent."""

    name: str = ""
    draft: str = ""
    header: list[str] = Field([], description="The sheet's own columns.")
    claims: list[PlannedClaim] = []
