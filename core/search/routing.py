"""Decides who gets a query, and why. Nothing here touches the network."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any, get_args

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.search.catalog import catalog, usable
from core.search.provider import Provider
from core.search.result import Choice, Filters, Language, Route
from core.settings import Settings
from core.settings.search import SourceType
from core.text.tokens import fold, is_chinese

SOURCE_TYPES: tuple[SourceType, ...] = get_args(SourceType)


def _cues(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{english})s?(?![a-z])|{chinese}")


# Matched against folded text, so lower case and Simplified Chinese.
_CUES = {
    "recent": _cues(
        r"latest|newest|recent(?:ly)?|news|breaking|today|tonight|yesterday|right now|currently"
        r"|(?:this|last|past) (?:week|month|quarter)|this year|(?:stock|share|current) price"
        r"|exchange rate|weather",
        r"最新|最近|近期|近日|今[天日年]|昨[天日]|[本上这]个?[周月]|目前|当前|实时|新闻|快讯|股价|汇率|天气",
    ),
    "science": _cues(
        r"paper|preprint|arxiv|doi|peer.review(?:ed)?|literature review|study|studies|research"
        r"|theorem|conjecture|algorithm|dataset|neural|(?:machine|deep|reinforcement) learning"
        r"|language model|llm|quantum|physics|chemistry|superconduct\w+|cataly(?:st|sis)"
        r"|perovskite|graphene|exoplanet|black hole|dark matter|econometric|empirical",
        r"论文|文献|学术|期刊|研究|定理|猜想|算法|数据集|神经网络|(?:机器|深度|强化)学习|语言模型|量子"
        r"|物理|化学|超导|催化|钙钛矿|石墨烯|黑洞|实证",
    ),
    "medicine": _cues(
        r"clinical|patient|disease|syndrome|symptom|diagnos\w+|therap\w+|vaccin\w+|drug|dosage"
        r"|side effect|placebo|randomi[sz]ed|cancer|tumou?r|diabetes|obesity|dementia|alzheimer"
        r"|hypertension|cholesterol|cardiovascular|infection|antibiotic|covid|gene|genom\w+"
        r"|protein|crispr|mrna|pubmed|medical|medicine|mortality"
        r"|[a-z]{3,30}(?:itis|emia|aemia|ectomy|[iu]mab|tinib|statin|cillin|mycin|glutide)",
        r"临床|患者|疾病|症状|综合[征症]|诊断|治疗|疗[法效]|疫苗|药物|剂量|副作用|癌|肿瘤|糖尿病|高血压"
        r"|心血管|感染|抗生素|新冠|基因|蛋白|医学",
    ),
}


def kinds_of(query: str, filters: Filters) -> list[str]:
    """The language first, then whichever of recent, science and medicine apply."""
    text = fold(query)
    chinese = filters.language == "zh" if filters.language else is_chinese(query)
    kinds = {kind for kind, cues in _CUES.items() if cues.search(text)}
    if re.search(rf"(?<!\d){date.today().year}(?!\d)", text):
        kinds.add("recent")
    return ["chinese" if chinese else "english", *sorted(kinds)]


def language_of(kinds: Sequence[str]) -> Language:
    return "zh" if "chinese" in kinds else "en"


def route(
    query: str,
    settings: Settings,
    *,
    types: Sequence[str] | None = None,
    providers: Sequence[str] | None = None,
    filters: Filters | None = None,
) -> Route:
    """Named providers are the only remote ones asked. Given `types`, no other type is asked."""
    if unknown := sorted(set(types or ()) - set(SOURCE_TYPES)):
        message = say(
            "There is no source type named “{name}”. The types are: {names}.",
            name=unknown[0],
            names=", ".join(SOURCE_TYPES),
        )
        raise SiftdeskError(Cause.BAD_INPUT, message)
    known, kinds = catalog(settings), kinds_of(query, filters or Filters())
    wanted = types if types is not None else () if providers else settings.search.types
    ready = [p for p in known.values() if p.is_ready and p.source_type in wanted]
    web = [provider for provider in ready if provider.source_type == "web"]
    lock = next((name for kind, name in settings.search.locks if name and kind in kinds), "")
    reasons: dict[str, str] = {}
    backups: list[str] = []
    left_out: list[str] = []
    if providers:
        named = [usable(name, known) for name in providers]
        left_out = [p.name for p in named if types is not None and p.source_type not in types]
        reasons = {p.name: say("You chose it.") for p in named if p.name not in left_out}
        ready = [provider for provider in ready if provider.is_local]
    elif lock and "web" in wanted:
        reasons = {usable(lock, known).name: say("Settings lock this kind of query to it.")}
    elif web:
        reasons = _pick(web, kinds, settings.search.engines)
        spare = [p for p in web if p.name not in reasons and _is_general(p)]
        spare.sort(key=lambda p: ("engine" not in p.topics, language_of(kinds) not in p.languages))
        backups = [provider.name for provider in spare]
    for provider in ready:
        if provider.source_type != "web":
            reasons.setdefault(provider.name, say("It is among the source types to search."))
    chosen = [Choice(provider=name, reason=reason) for name, reason in reasons.items()]
    # Most people have no custom source, so its absence matters only if nothing else is asked.
    needed = set() if providers else set(wanted) - ({"custom"} if len(wanted) > 1 else set())
    unserved = sorted(needed - {provider.source_type for provider in ready})
    return Route(kinds=kinds, chosen=chosen, backups=backups, unserved=unserved, left_out=left_out)


def _is_general(provider: Provider[Any]) -> bool:
    return bool({"engine", "background"} & set(provider.topics))


def _pick(web: list[Provider[Any]], kinds: list[str], most_engines: int) -> dict[str, str]:
    language, names = language_of(kinds), {provider.name for provider in web}
    engines = [p for p in web if "engine" in p.topics and p.yields_to not in names]
    suited = [provider for provider in engines if language in provider.languages]
    if not suited:
        reason = say("It is the web engine that is set up.")
    elif "recent" in kinds:
        reason = say("A web engine in the query's language, for what is time-sensitive.")
    else:
        reason = say("A web engine in the query's language.")
    reasons = {provider.name: reason for provider in (suited or engines)[:most_engines]}
    topics = {
        "any": say("It is set up for every query."),
        "background": say("An encyclopedia, for background."),
        "medicine": say("The query is about medicine or biology."),
        "science": say("The query is about research."),
    }
    wanted = {"any", *kinds} | (set() if "recent" in kinds and reasons else {"background"})
    for provider in web:
        for topic, reason in topics.items():
            if topic in wanted and topic in provider.topics and language in provider.languages:
                reasons.setdefault(provider.name, reason)
    return reasons or {p.name: say("No other provider is set up.") for p in web}
