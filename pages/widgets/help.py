"""A short answer for each cause of failure, built in so that it works offline."""

from markupsafe import Markup

from core.errors import Cause
from core.messages import say, shortened
from core.types import Problem
from pages.widgets.text import Tone, html, link
from pages.widgets.translate import t, translated

_PROBLEM = Markup(
    '<div class="sd-notice sd-{tone}" role="status">{source}{message}'
    "<details><summary>{question}</summary>{answer}</details></div>"
)

# Each cause's name, and what to do about it.
ANSWERS: dict[Cause, tuple[str, str]] = {
    Cause.BAD_INPUT: (
        say("The input cannot be used"),
        say("The message names what is wrong. Correct that part and start again."),
    ),
    Cause.BAD_SETTINGS: (
        say("A setting is wrong"),
        say("Correct it on the Settings page, in settings.json, or in the variable that sets it."),
    ),
    Cause.TOO_LARGE: (
        say("Over a limit"),
        say("Split the input, or raise the limit in Settings, under Network and limits."),
    ),
    Cause.NOT_FOUND: (
        say("Not found"),
        say("The page, file or run has moved or was deleted. Check its address."),
    ),
    Cause.PRIVATE_ADDRESS: (
        say("A private address"),
        say(
            "Only public addresses are read, so that a link cannot reach into your network. "
            "An administrator can allow a host that you trust."
        ),
    ),
    Cause.FAKE_IP: (
        say("A proxy hides the real address"),
        say(
            "Proxies such as Clash answer every name with a stand-in address. Switch on "
            "“Allow fake-IP DNS”; private addresses stay refused."
        ),
    ),
    Cause.LOCAL_ONLY: (
        say("“Local only” is on"),
        say("No outside service is called while it is on. Change it in Settings, under Privacy."),
    ),
    Cause.UNREACHABLE: (
        say("No connection"),
        say("Check the address and your network. If you need a proxy, enter it in Settings."),
    ),
    Cause.TIMEOUT: (
        say("No answer in time"),
        say("Retry. If the site or service is always slow, raise its timeout in Settings."),
    ),
    Cause.HTTP_ERROR: (
        say("The server reported an error"),
        say(
            "A status from 500 up is the server's own trouble, so retry later. For one from 400 "
            "up, check the address and the model's name."
        ),
    ),
    Cause.NEEDS_CONTACT: (
        say("The site wants a contact"),
        say(
            "Wikipedia and SEC EDGAR serve programs only if they name someone to write to. Enter "
            "your own name and e-mail address; they go with every request from then on."
        ),
    ),
    Cause.BLOCKED: (
        say("The site keeps programs out"),
        say("Open the page in your browser, then paste its text or upload it as a file."),
    ),
    Cause.LOGIN_WALL: (
        say("The page needs a login"),
        say("Sign in with your browser, then paste the text or upload the saved page."),
    ),
    Cause.SCRIPT_ONLY: (
        say("The page is drawn by scripts"),
        say(
            "Siftdesk runs them in Chrome, Edge or Chromium, if one is installed. Otherwise paste "
            "the text from your browser, or switch on a page reader in Settings."
        ),
    ),
    Cause.PARTIAL: (
        say("Only part of the source was read"),
        say("If the part that is named matters, add it as a source of its own."),
    ),
    Cause.RETRACTED: (
        say("A source was retracted"),
        say("A fact-check sets it aside. In a summary, exclude its findings."),
    ),
    Cause.SCANNED: (
        say("Scanned pages were not read"),
        say("Retry to read more of them. If they are hard to read, upload a sharper scan."),
    ),
    Cause.ENCRYPTED: (
        say("The file is locked"),
        say("Open it with its password, save a copy without one, and upload the copy."),
    ),
    Cause.DAMAGED: (
        say("The file is damaged"),
        say("Download it again, or open it in its own program and save a new copy."),
    ),
    Cause.UNSUPPORTED: (
        say("This kind of file cannot be read"),
        say("Save it as HTML, PDF, DOCX, XLSX, PPTX, CSV, Markdown or plain text."),
    ),
    Cause.EMPTY: (
        say("There is no text"),
        say("If you can see text there, copy it and paste it in as a source."),
    ),
    Cause.BAD_KEY: (
        say("The key is missing or was refused"),
        say(
            "Enter the key again in Settings and test the connection. A key belongs to one "
            "host, and is dropped when the address changes."
        ),
    ),
    Cause.FORBIDDEN: (
        say("The service refuses access"),
        say(
            "The message gives its reason. It may not serve your country or network, or your "
            "account or key may not cover this model."
        ),
    ),
    Cause.NO_BALANCE: (
        say("The account has run out"),
        say("Top it up with the service, or switch the service off to work without it."),
    ),
    Cause.RATE_LIMITED: (
        say("Too many requests"),
        say("Siftdesk already slowed down and retried. Wait a minute, then retry."),
    ),
    Cause.BAD_REPLY: (
        say("The reply made no sense"),
        say("Check that the address in Settings is the service's API and not its web site."),
    ),
    Cause.SUSPENDED: (
        say("The service is resting"),
        say("After repeated failures a service is left alone for a minute, then tried again."),
    ),
    Cause.MODEL_UNAVAILABLE: (
        say("A local model is missing"),
        say(
            "The work goes on without it, on keywords if need be. Where Hugging Face is out of "
            "reach, set a model mirror, or give the path of a folder that holds the model."
        ),
    ),
    Cause.CONTENT_REFUSED: (
        say("The chat model refused the text"),
        say("That part is quoted directly instead. Another service may accept it."),
    ),
    Cause.CUT_OFF: (
        say("The reply was cut off"),
        say("That part is quoted directly instead. A smaller chunk size in Settings helps."),
    ),
    Cause.PROMPT_TOO_LONG: (
        say("Too much for the model"),
        say("In Settings, set the context window to what the model really holds."),
    ),
    Cause.OVER_BUDGET: (
        say("The budget was reached"),
        say("The best passages came first. Raise the budget in Settings to cover more."),
    ),
    Cause.STORAGE: (
        say("The data folder cannot be used"),
        say(
            "Nothing was overwritten. Free some disk space, move a damaged file away, or upgrade "
            "Siftdesk if a newer release wrote the file."
        ),
    ),
}


def problem_html(problem: Problem, tone: Tone = "warning") -> Markup:
    """The message, with its answer one click away."""
    name = translated(problem.source)
    source = link(problem.source, shortened(name, 120))
    return _PROBLEM.format(
        tone=tone,
        source=Markup("<b>{}</b>").format(source) if problem.source else "",
        message=translated(problem.message).removeprefix(f"{name} "),  # not the name twice
        question=t("What can I do?"),
        answer=translated(ANSWERS[problem.kind][1]),
    )


def show_problem(problem: Problem, tone: Tone = "warning") -> None:
    html(problem_html(problem, tone))
