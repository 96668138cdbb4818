"""What models say about a query. It is shown as theirs, and is never evidence."""

from collections.abc import Mapping

from pydantic import BaseModel

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.net.masking import outgoing
from core.progress import Reporter
from core.search.provider import Page
from core.search.result import ProviderAnswer
from core.search.screening import is_web_address
from core.services import Services

_INSTRUCTIONS = (
    "Answer the user's question briefly, from your own knowledge, in the question's language. "
    "Say so where you are unsure. Give no links and no references. "
    'Reply in json: {"answer": "..."}'
)


class Recollection(BaseModel):
    answer: str


def answers_in(pages: Mapping[str, Page], cap: int) -> tuple[list[ProviderAnswer], list[str]]:
    """The providers' answers, and their follow-up questions."""
    answers = [
        ProviderAnswer(
            provider=name,
            text=_capped(page.answer, cap),
            links=[link for link in page.links if is_web_address(link.url)],
        )
        for name, page in pages.items()
        if page.answer.strip()
    ]
    return answers, list(dict.fromkeys(q for page in pages.values() for q in page.follow_ups))


async def from_memory(query: str, services: Services, report: Reporter) -> ProviderAnswer | None:
    settings, chat = services.settings, services.models.chat
    try:
        if chat is None:
            message = say("No chat model is set up. Add one in Settings.")
            raise SiftdeskError(Cause.BAD_SETTINGS, message)
        question = outgoing(query, settings, private=False)
        reply = await chat.ask(_INSTRUCTIONS, question, Recollection, report.ledger.usage)
    except SiftdeskError as error:
        await report.failed("chat", settings.chat.model or "chat", error)
        return None
    text = _capped(reply.answer, settings.search.answer_characters)
    return ProviderAnswer(provider=settings.chat.model, text=text)


def _capped(text: str, cap: int) -> str:
    text = text.strip()
    return text if len(text) <= cap else text[: cap - 1] + "…"
