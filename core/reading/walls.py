"""Recognises what stands in place of a page: a bot check, a login wall or an empty script shell.

An article may mention any of these, so a phrase counts only where there is little else.
"""

import re
from collections.abc import Sequence

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.text.tokens import count_tokens, simplify
from core.types import Gap

_BOT_CHECK = re.compile(
    r"^(?:just a moment|attention required|access (?:to this page has been )?denied|robot check"
    r"|are you a (?:robot|human)|security check|one more step|pardon our interruption)\W*(?:$|\|)"
    r"|checking (?:your browser|if the site connection)|verif(?:y|ying) (?:that )?you(?: are|'re)"
    r" (?:a )?(?:human|not a (?:ro)?bot)|(?:sure|confirm|prove) (?:that )?you(?: are|'re|’re)"
    r" (?:a human|human|not a (?:ro)?bot)|unusual traffic from your|you have been blocked"
    r"|enable javascript and cookies to continue|please (?:complete|solve) the (?:captcha|security)"
    r"|press (?:&|and) hold to confirm|incapsula incident id|making sure you're not a bot"
    r"|you don't have permission to access|performing security verification"
    r"|环境异常.{0,30}验证|完成验证后|请(?:先)?完成(?:下方|以下|下列)?(?:安全|人机)?验证|^\W*(?:百度)?安全验证\W*$"
    r"|(?:请|向右)(?:按住|拖动|滑动).{0,6}滑块|您?的?(?:访问|请求|操作)(?:过于|太)频繁|请输入验证码.{0,8}继续"
    r"|检测到.{0,12}异常(?:流量|访问|请求)",
    re.IGNORECASE | re.MULTILINE,
)
_LOGIN = re.compile(
    r"(?:sign|log) ?in (?:or \w+(?: up)? )?to (?:continue|read|view|see|access)"
    r"|you (?:must|need to) (?:be )?(?:log|sign)(?:ged|ed)? ?in|^\W*please (?:log|sign) ?in"
    r"|subscribe (?:now )?to (?:continue|keep) reading|subscribe to (?:read|unlock)"
    r"|(?:this|the) (?:article|content|story|post) is (?:only )?(?:available |reserved )?"
    r"(?:for|to) (?:paid |paying )?(?:subscribers|members)"
    r"|请(?:您)?先登录|请登录后|登录后(?:即可|才能|才可|可|继续)*(?:查看|阅读|浏览|访问)"
    r"|(?:订阅|付费|开通会员)后(?:即可|可|继续)*(?:查看|阅读)|仅限(?:会员|订阅用户|订户)",
    re.IGNORECASE | re.MULTILINE,
)
_TO_TAKE_PART = re.compile(  # asks for a login to write, not to read
    r"^.*(?:to (?:post|reply|comment|leave|vote)|评论|回复|留言|发表).*",
    re.IGNORECASE | re.MULTILINE,
)
_LOGIN_TITLE = re.compile(r"\b(?:log|sign)[ -]?(?:in|on)\b|登录|登入", re.IGNORECASE)
_NEEDS_SCRIPT = re.compile(
    r"(?:need to|please|must) (?:enable|turn on) javascript|^\W*enable javascript"
    r"|javascript (?:is (?:required|disabled|not (?:enabled|available))|must be enabled)"
    r"|(?:app|site|page) requires javascript|without javascript enabled"
    r"|(?:请|需要)(?:启用|开启|打开).{0,8}javascript|^\W*(?:loading|(?:正在)?加载中?)\W*$",
    re.IGNORECASE | re.MULTILINE,
)
# Words in quotation marks, or in a line that talks about others, are not said to the reader.
_REPORTED = re.compile(
    r'“[^”\n]*”|"[^"\n]*"|「[^」\n]*」|`[^`]*`'
    r"|^.*(?:\b(?:said|says|found|reported|according to|sites|websites|users|people)\b"
    r"|记者|网友|表示|报道|(?:不少|部分|许多|有)用户).*",
    re.MULTILINE | re.IGNORECASE,
)
_CHALLENGE_MARKUP = re.compile(
    r"_cf_chl_opt|captcha-delivery\.com|px-captcha|_Incapsula_Resource|awswaf|acw_sc__v2|__jsl_"
)
_MOST_TOKENS = 200  # of a notice with its explanation
_BARE_TOKENS = 6
_SHELL_TOKENS = 40  # a headline and a slogan
_TEASER_TOKENS = 400
_LONGEST_NOTICE = 200  # characters
_OF_THE_REST = re.compile(
    r"reading|article|story|\brest\b|全文|剩余|余下|本文|继续阅读|全部内容|隐藏内容", re.IGNORECASE
)


def is_brief(text: str, most_tokens: int = _MOST_TOKENS) -> bool:
    return len(text) <= most_tokens * 8 and count_tokens(text) <= most_tokens


def check_text(title: str, text: str) -> None:
    """Raise if this is a notice and not the content."""
    if not is_brief(text):
        return
    size = count_tokens(text)
    said = _REPORTED.sub(" ", simplify(f"{title}\n{text}"))
    if _BOT_CHECK.search(said):
        raise _blocked()
    if size < _MOST_TOKENS / 2 and _LOGIN.search(_TO_TAKE_PART.sub("", said)):
        raise _login_wall()
    if size < _MOST_TOKENS / 4 and _NEEDS_SCRIPT.search(said):
        raise _script_only()


def check_page(title: str, text: str, html: str, *, asks_password: bool, has_script: bool) -> None:
    """As `check_text`, with what the markup gives away."""
    check_text(title, text)
    size = count_tokens(text[: _MOST_TOKENS * 8])
    if size < _MOST_TOKENS / 4 and _CHALLENGE_MARKUP.search(html):
        raise _blocked()
    if asks_password and size < _MOST_TOKENS and _LOGIN_TITLE.search(title):
        raise _login_wall()
    if count_tokens(text[:200].replace(title, "")) < _BARE_TOKENS and (has_script or asks_password):
        raise _script_only() if has_script else _login_wall()


def teaser(text: str, closing_lines: Sequence[str], *, is_locked: bool) -> Gap | None:
    """Text that stops at a notice to log in, or that is short and declared to be paid for."""
    notices = (line for line in closing_lines if len(line) < _LONGEST_NOTICE)
    said = (_TO_TAKE_PART.sub("", _REPORTED.sub(" ", simplify(line))) for line in notices)
    stops = any(_LOGIN.search(line) and _OF_THE_REST.search(line) for line in said)
    if not stops and not (is_locked and is_brief(text, _TEASER_TOKENS)):
        return None
    message = say("Only the opening was read. The rest needs a login or a subscription.")
    return Gap(kind=Cause.LOGIN_WALL, message=message)


def shell(text: str) -> Gap | None:
    """The few words that an application shows before its scripts have run."""
    if not is_brief(text, _SHELL_TOKENS):
        return None
    message = say("The page has only a few words until its scripts run.")
    return Gap(kind=Cause.SCRIPT_ONLY, message=message)


def refusal(status: int, host: str, body: bytes = b"") -> SiftdeskError:
    """Why a page came with an error status."""
    page = body.decode(errors="replace")
    if status in (401, 402) or (status == 403 and 'type="password"' in page):
        return _login_wall()
    if status in (403, 412, 999) or (status != 404 and _CHALLENGE_MARKUP.search(page)):
        return _blocked()
    message = say("{host} answered HTTP {status} for this page.", host=host, status=status)
    return SiftdeskError(Cause.NOT_FOUND if status in (404, 410) else Cause.HTTP_ERROR, message)


def _blocked() -> SiftdeskError:
    message = say(
        "The site blocks automatic readers. Open the page in your browser, then paste its text "
        "or upload it."
    )
    return SiftdeskError(Cause.BLOCKED, message)


def _login_wall() -> SiftdeskError:
    message = say(
        "The page asks for a login or a subscription. Sign in with your browser, then paste its "
        "text or upload it."
    )
    return SiftdeskError(Cause.LOGIN_WALL, message)


def _script_only() -> SiftdeskError:
    message = say("The page shows its text only by running scripts.")
    return SiftdeskError(Cause.SCRIPT_ONLY, message)
