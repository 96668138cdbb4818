"""What a job finds in documents: scores, quotes and answers."""

from pydantic import (
    BaseModel,
    Field,
)

from core.types.fields import Text


class Scores(BaseModel):
    """Each signal runs from 0 to 1, and is None where it was not computed."""

    keyword_score: float | None = None
    rag_similarity: float | None = None
    rerank_score: float | None = None
    answerability: float | None = None
    final_score: float = 0.0


class Scored(Scores):
    """What findings and hits share, so that one set of sliders, plots and exports serves both."""

    id: str
    url: str = ""
    title: str = ""

    @property
    def label(self) -> str:
        """One line that stands for this item in a table or a chart."""
        return self.title or self.url

    @property
    def group(self) -> str:
        """Groups take turns for the places in the top N."""
        return ""


class Quote(BaseModel):
    """An exact span of a stored document: `document.text[start:end] == quote`."""

    document_id: str
    start: int
    end: int
    quote: str
    page: int | None = None


class Answer(BaseModel):
    """What the sources say to one question, or that they do not say."""

    question: Text
    found: bool = False
    text: Text = ""
    document_id: str | None = None
    quotes: list[Quote] = []
    value: float | None = Field(None, description="In base units: $1,577 million is 1577000000.")
    unit: str = Field("", description="A currency's code, %, or a unit of measure.")
    period: Text = ""
    working: Text = Field("", description="How the value was computed, in words.")
    items: list[str] = Field([], description="If it is a list, the items that `text` ends with.")
