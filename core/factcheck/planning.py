"""Turns a draft or a sheet into a plan. Nothing here touches the network."""

import re
from pathlib import Path, PureWindowsPath

from core.errors import Cause, SiftdeskError
from core.factcheck.claims import split_draft
from core.factcheck.gathering import source_types
from core.factcheck.plan import Plan, PlannedClaim
from core.factcheck.sheet_plan import claims_of_sheets
from core.messages import say
from core.net.masking import outgoing
from core.reading.files import load_file
from core.reading.parse import parse_document
from core.search.catalog import catalog
from core.search.keywords import without_figures
from core.search.result import Filters
from core.search.routing import kinds_of, route
from core.settings import Settings
from core.text.tokens import count_tokens, fold
from core.types import Upload

_FULL_STOP = re.compile(r"[.。!！]\W{0,3}$")
NAME_CHARACTERS = 80
LABEL_TOKENS = 5


def plan_draft(draft: str, settings: Settings) -> Plan:
    limit = settings.limits.draft_characters
    if len(draft) > limit:
        message = say("The draft is over the limit of {limit} characters.", limit=limit)
        raise SiftdeskError(Cause.TOO_LARGE, message)
    claims = [
        PlannedClaim(claim=one.claim, span=one.span, selected=one.is_checkable, context=one.context)
        for one in split_draft(draft)
    ]
    if not claims:
        raise SiftdeskError(Cause.EMPTY, say("The draft has no sentence to check."))
    return addressed(Plan(name=_name(draft, claims), draft=draft, claims=claims), settings)


def _name(draft: str, claims: list[PlannedClaim]) -> str:
    """Its heading. Where it opens with a mere label such as MEMO, its first whole sentence."""
    line = draft.strip().partition("\n")[0].strip("#* ")
    is_label = count_tokens(line) <= LABEL_TOKENS or ":" in fold(line)
    if "\n" in draft.strip() and not (is_label or _FULL_STOP.search(line)):
        return line[:NAME_CHARACTERS]
    sentences = (one for one in claims if one.selected and _FULL_STOP.search(one.claim))
    return next(sentences, claims[0]).claim[:NAME_CHARACTERS]


def plan_word_draft(file: Upload, settings: Settings) -> Plan:
    """The file is kept, so that it can come back with comments."""
    document = parse_document(
        load_file(file, settings.limits), name=file.name, limits=settings.limits
    )
    name = PureWindowsPath(file.name).stem
    return plan_draft(document.text, settings).model_copy(update={"name": name, "file": file})


def plan_sheet(source: Path | Upload, settings: Settings) -> Plan:
    return addressed(claims_of_sheets(source, settings.limits), settings)


def addressed(plan: Plan, settings: Settings) -> Plan:
    """The plan with each query as it would be sent, and with who might get it, backups included."""
    known = catalog(settings)
    recipients: dict[tuple[str, ...], list[str]] = {}
    claims = []
    for planned in plan.following_edits().claims:
        query = outgoing(planned.query.strip(), settings, private=True)
        if planned.query == planned.proposed:
            query = planned.proposed = without_figures(query)
        if (kinds := tuple(kinds_of(query, Filters()))) not in recipients:
            way = route(query, settings, types=source_types(settings))
            providers = [known[name] for name in (*(c.provider for c in way.chosen), *way.backups)]
            recipients[kinds] = [provider.title for provider in providers if not provider.is_local]
        planned.query, planned.recipients = query, recipients[kinds]
        planned.written = planned.written or planned.claim
        claims.append(planned)
    return plan.model_copy(update={"claims": claims})
