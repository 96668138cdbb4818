"""Credit lines: whom a page names as the source of its story."""

import re

from core.text.tokens import fold, simplify
from core.types import Document

# Each line: an outlet's names, then its domains. All of a line are one origin.
_OUTLETS = [
    line.split("|")
    for line in """Reuters|Thomson Reuters|路透社|路透|reuters.com
AP|Associated Press|美联社|apnews.com|ap.org
AFP|Agence France-Presse|法新社|afp.com
Bloomberg|Bloomberg News|彭博社|彭博|bloomberg.com
Xinhua|Xinhua News Agency|新华社|新华网|xinhuanet.com|news.cn
China News Service|中新社|中新网|中国新闻网|chinanews.com.cn|chinanews.com
CCTV|央视新闻|央视网|央视|cctv.com
People's Daily|人民日报|人民网|people.com.cn
Central News Agency|中央社|cna.com.tw
The Paper|澎湃新闻|thepaper.cn
Caixin|财新网|财新|caixin.com
财联社|cls.cn
Yonhap|韩联社|yna.co.kr
Kyodo|Kyodo News|共同社|kyodonews.net
TASS|塔斯社|tass.com
dpa|德新社|dpa.com
BBC|BBC News|bbc.com|bbc.co.uk
CNN|cnn.com
New York Times|纽约时报|nytimes.com
Wall Street Journal|华尔街日报|wsj.com
Financial Times|金融时报|ft.com
Washington Post|华盛顿邮报|washingtonpost.com
PR Newswire|PRNewswire|美通社|prnewswire.com
Business Wire|BUSINESS WIRE|businesswire.com""".splitlines()
]
_KEYS = {fold(name): names[-1] for names in _OUTLETS for name in names}
_SPELLINGS = sorted((n for names in _OUTLETS for n in names if "." not in n), key=len, reverse=True)
_KNOWN = rf"(?<![A-Za-z])({'|'.join(map(re.escape, _SPELLINGS))})(?![A-Za-z])"
_BYLINE = re.compile(
    rf"(?<!\w)[(（/] ?{_KNOWN} ?[)）/]|{_KNOWN}[^\n。，]{{0,20}}?[电讯](?![a-z视话力子动影池信网])"
    rf"|(?:^[\W_]{{0,4}}(?:By )?|(?:©|Copyright)[ \d]{{0,6}})(?:The )?{_KNOWN}"
    r"(?: ?[-–—|.]|\W{0,3}$)",
    re.MULTILINE,
)
_REPRINT = re.compile(
    r"(?:(?:(?<!\w)|本文|文章|稿件|新闻|内容)来源 ?[:：|]|转载自|转自|转载[:：]|原载于?"
    r"|^[\W_]{0,4}Source ?:|(?:[Oo]riginally (?:published|appeared)|[Rr]e(?:printed|published))"
    r" (?:in|on|by|at|from)) ?[*\[《“「]{0,3}(?:微信公众号 ?[“「]?|[Tt]he )?"
    r"([A-Z][\w'&-]*(?:\.\w+| [A-Z][\w'&-]*){0,4}|[\w.]{2,24})",
    re.MULTILINE,
)
_ATTRIBUTION = re.compile(
    rf"(?:[Aa]ccording to|[Cc]iting|told|reported by) (?:the |an? )?{_KNOWN}"
    rf"|(?:据|援引).{{0,4}}?{_KNOWN}"
    rf"|{_KNOWN}(?: (?:has |first )?report(?:s|ed)|[^\n。，]{{0,8}}?(?:报道|消息))"
)
_NOBODY = {"网络", "互联网", "本站", "原创", "本站原创", "综合", "本报", "未知", "internet"}
_MARGIN = 600  # characters at either end of a page, where its credit lines are


def outlet(name: str) -> str:
    """One key for all the names and domains of an outlet."""
    return _KEYS.get(folded := fold(name).removeprefix("the "), _KEYS.get(fold(name), folded))


def credits_in(document: Document, quoted: str) -> list[str]:
    margins = simplify(f"{document.text[:_MARGIN]}\n{document.text[-_MARGIN:]}")
    matches = [
        *_BYLINE.finditer(margins),
        *_REPRINT.finditer(margins),
        *_ATTRIBUTION.finditer(simplify(quoted)),
        *re.finditer(_KNOWN, simplify(document.author)),
    ]
    names = [next(filter(None, match.groups())).rstrip(".") for match in matches]
    names = [known[0] if (known := re.match(_KNOWN, name)) else name for name in names]
    return [name for name in dict.fromkeys(names) if fold(name) not in _NOBODY]
