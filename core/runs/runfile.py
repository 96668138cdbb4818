"""A run as one versioned JSON file, with its source texts, for taking to another machine."""

import json
import re
from datetime import UTC

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.runs import version1
from core.runs.kinds import KINDS
from core.settings.general import Limits
from core.types import Quote, Run

FORMAT = "siftdesk-run"
VERSION = 2
SUFFIX = ".siftdesk.json"

_MALFORMED = (
    ValueError,
    AttributeError,
    LookupError,
    TypeError,
    ArithmeticError,
    RecursionError,
    StopIteration,
)


def run_file(run: Run) -> bytes:
    """Uploads stay behind: a file may hold more than the text that was read from it."""
    fields = run.model_dump(mode="json", round_trip=True)
    content: dict[str, object] = {"format": FORMAT, "version": VERSION, "run": fields}
    content["spec"] = run.spec.model_dump(mode="json", round_trip=True)
    return json.dumps(content, ensure_ascii=False).encode()


def read_run_file(content: bytes, limits: Limits) -> Run:
    """The file's run, once every quote has been found again in the file's own source texts."""
    if len(content) > limits.upload_mb * 1e6:
        message = say("The file is over the limit of {limit} MB.", limit=f"{limits.upload_mb:g}")
        raise SiftdeskError(Cause.TOO_LARGE, message)
    try:
        envelope = json.loads(content)
        if not isinstance(envelope, dict) or envelope.get("format") != FORMAT:
            message = say(
                "This is not a run file. Make one with “Run file” in a run's Export menu."
            )
            raise SiftdeskError(Cause.UNSUPPORTED, message)
        if envelope["version"] > VERSION:
            message = say("This run file was written by a newer Siftdesk. Upgrade to open it.")
            raise SiftdeskError(Cause.UNSUPPORTED, message)
        json.dumps(envelope, allow_nan=False, ensure_ascii=False).encode()  # or it cannot be stored
        fields = envelope["run"]
        is_old = envelope["version"] < VERSION
        spec, fields = version1.upgrade(fields) if is_old else (envelope["spec"], fields)
        kind = KINDS[fields["kind"]]
        spec = kind.spec.model_validate({**spec, "kind": fields["kind"]})
        run = kind.result.model_validate(
            {**fields, "spec": spec, "revision": 0, "is_unsaved": False}
        )
        _check_quotes(run)
        _check_usable(run)
    except _MALFORMED as error:
        message = say("The file is not a run file, or it is damaged or cut short.")
        raise SiftdeskError(Cause.DAMAGED, message) from error
    if run.state == "running":
        run.state = "interrupted"
    return run


def _check_quotes(run: Run) -> None:
    documents = {document.id: document for document in run.documents}

    def holds(quote: Quote) -> bool:
        source = documents.get(quote.document_id)
        return (
            source is not None
            and 0 <= quote.start < quote.end <= len(source.text)
            and source.text[quote.start : quote.end] == quote.quote
            and getattr(quote, "url", "") in ("", source.url)
        )

    if false := [quote for quote in run.quotes() if not holds(quote)]:
        message = say(
            "The file was changed after it was exported: {count} of its quotes are not in its "
            "source texts. The first is “{quote}”.",
            count=len(false),
            quote=false[0].quote[:80],
        )
        raise SiftdeskError(Cause.DAMAGED, message)


def _check_usable(run: Run) -> None:
    """Raise here what would otherwise be raised on the page that shows the run."""
    pages = [quote.page for quote in run.quotes() if quote.page is not None]
    if not (
        re.fullmatch(r"[\w-]{1,64}", run.id, re.ASCII)
        and 2000 <= run.created.astimezone(UTC).year < 3000
        and all(0 < page < 2**31 for page in pages)
    ):
        raise ValueError("id, date or page out of range")
    run.rows()
    run.prose()
    type(run).model_validate_json(run.model_dump_json(round_trip=True))
