"""Turns a statement into its opposite.

An entailment model often accepts "sales rose" and "sales fell" alike, because the rest of the words
match. Which of the two it prefers says more than its score for either.
"""

import re

from core.text.negation import affirmed

# Each line: words that point one way, a slash, and words that point the other way. A word is
# exchanged for the one in the same place on the other side, or else for that side's first.
_PAIRS = """increase raise enhance elevate boost / decrease lower reduce diminish cut
increases raises enhances elevates boosts / decreases lowers reduces diminishes cuts
increased raised enhanced elevated boosted / decreased lowered reduced diminished
increasing rising growing / decreasing falling shrinking reducing
rose grew climbed jumped surged / fell shrank dropped slumped declined
risen rises rise / fallen falls fall
promotes activates induces stimulates facilitates / inhibits suppresses prevents blocks impairs
promote activate induce stimulate / inhibit suppress prevent impair
improves accelerates strengthens / worsens slows weakens
improved accelerated strengthened / worsened slowed weakened
higher more greater larger better faster longer / lower less smaller fewer worse slower shorter
highest most largest best / lowest least smallest worst
high positive positively / low negative negatively
effective accurate safe / ineffective inaccurate unsafe
dependent stable legal / independent unstable illegal
won wins / lost loses
approved accepted passed supports supported / rejected refused blocked opposes opposed
allowed allows / banned bans
opened bought convicted succeeded profit gain / closed sold acquitted failed loss loss
增长 增加 上升 上涨 提高 / 下降 减少 下滑 下跌 降低
上调 扩大 加快 增强 提升 / 下调 缩小 放缓 减弱 回落
促进 改善 盈利 成功 支持 批准 允许 战胜 / 抑制 恶化 亏损 失败 反对 否决 禁止 负于
最大 最高 最多 最早 最长 高于 大于 多于 / 最小 最低 最少 最晚 最短 低于 小于 少于"""


def _opposites() -> dict[str, str]:
    found: dict[str, str] = {}
    for line in _PAIRS.splitlines():
        one, other = (side.split() for side in line.split("/"))
        for words, against in ((one, other), (other, one)):
            for place, word in enumerate(words):
                found.setdefault(word, against[place if place < len(against) else 0])
    return found


_OPPOSITE = _opposites()
_DIRECTED = re.compile(rf"(?<![a-z-])(?:{'|'.join(_OPPOSITE)})(?![a-z-]| than \d)")


def opposite(statement: str) -> str | None:
    """Without its negation, or else with a word of direction reversed. None if it has neither."""
    if positive := affirmed(statement):
        return positive
    words = list(_DIRECTED.finditer(statement))
    if not words:
        return None
    word = words[-1]  # an earlier one tends to be part of the subject, as in "higher rates cut…"
    return statement[: word.start()] + _OPPOSITE[word[0]] + statement[word.end() :]
