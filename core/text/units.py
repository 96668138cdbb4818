"""The units that figures are compared in, under their English and Chinese spellings."""

# Each line: the unit compared in, the size of the spelled one in it, and the spellings.
_TABLE = """
%    1        %, percent, per cent, pct
%    0.1      ‰
%    10       成
pp   1        percentage point, percentage-point, pp, ppt, 个百分点, 百分点
pp   0.01     basis point, bps, 个基点, 基点
x    1        times, fold, 倍
USD  1        $, us$, usd, dollar, us dollar, u.s. dollar, 美元, 美金
USD  0.01     cent, 美分
CNY  1        rmb, cny, yuan, renminbi, chinese yuan, 元, 人民币, 元人民币, 块钱
¥    1        ¥
EUR  1        €, eur, euro, 欧元
GBP  1        £, gbp, pounds sterling, 英镑
CHF  1        chf, swiss franc, franc, 瑞士法郎, 瑞郎
DKK  1        dkk, danish krone, danish kroner, 丹麦克朗
NOK  1        nok, norwegian krone, norwegian kroner, 挪威克朗
SEK  1        sek, swedish krona, swedish kronor, krona, kronor, 瑞典克朗
kr   1        kr, krone, kroner, 克朗
SGD  1        s$, sgd, singapore dollar, 新加坡元, 新元
NZD  1        nz$, nzd, new zealand dollar, 新西兰元
BRL  1        r$, brl, reais, 雷亚尔
MXN  1        mxn, mexican peso, 墨西哥比索
peso 1        peso, 比索
RUB  1        ₽, ruble, rouble, 卢布
ZAR  1        zar, rand, 兰特
TRY  1        ₺, lira, 里拉
PLN  1        pln, zloty, 兹罗提
THB  1        ฿, thb, baht, 泰铢
IDR  1        idr, rupiah, 印尼盾
MYR  1        myr, ringgit, 林吉特
SAR  1        riyal, 里亚尔
AED  1        aed, dirham, 迪拉姆
MOP  1        mop, pataca, 澳门元
lb   1        pound, lb, 磅
JPY  1        jpy, yen, japanese yen, 日元
HKD  1        hk$, hkd, hong kong dollar, 港元, 港币
TWD  1        nt$, twd, 新台币, 台币, 元新台币
AUD  1        a$, aud, australian dollar, 澳元
CAD  1        c$, cad, canadian dollar, 加元
KRW  1        ₩, krw, korean won, 韩元
INR  1        ₹, inr, rupee, 卢比
m    1        m, metre, meter, 米, 公尺
m    1000     km, kilometre, kilometer, 公里, 千米
m    0.01     cm, centimetre, centimeter, 厘米, 公分
m    0.001    mm, millimetre, millimeter, 毫米
m    1e-9     nm, nanometre, nanometer, 纳米
m    1609.344 mile, 英里
m    0.3048   ft, foot, feet, 英尺
m    0.0254   inch, inches, 英寸
m/s  0.277778 km/h, kph, kilometres per hour, kilometers per hour, 公里/小时, 公里每小时
m/s  0.44704  mph, miles per hour
m2   1        m2, m², square metre, square meter, 平方米, 平方公尺
m2   1e6      km2, km², sq km, square km, square kilometre, square kilometer, 平方公里, 平方千米
m2   2589988  square mile, 平方英里
m2   1e4      hectare, 公顷
m2   4046.86  acre, 英亩
m2   666.667  亩
m3   1        m3, m³, cubic metre, cubic meter, 立方米
m3   0.001    litre, liter, 升, 公升
m3   1e-6     ml, 毫升
kg   1        kg, kilogram, kilo, 公斤, 千克
kg   0.5      斤
kg   0.001    gram, 克
kg   1e-6     mg, milligram, 毫克
kg   1e-9     µg, μg, mcg, microgram, 微克
kg   1000     ton, tonne, metric ton, 吨, 公吨
W    1e3      kw, kilowatt, 千瓦
W    1e6      mw, megawatt, 兆瓦
W    1e9      gw, gigawatt, 吉瓦
Wh   1e3      kwh, kilowatt-hour, kilowatt hour, 千瓦时
Wh   1e6      mwh, megawatt-hour, 兆瓦时
Wh   1e9      gwh, gigawatt-hour, 吉瓦时
Wh   1e12     twh, terawatt-hour, 太瓦时
°C   1        °c, ℃, degrees celsius, 摄氏度
°F   1        °f, ℉, degrees fahrenheit, 华氏度
s    1        second, sec, 秒, 秒钟
s    60       minute, min, 分钟
s    3600     hour, hr, 小时, 个小时
s    86400    day, 天
s    604800   week, 周, 星期, 个星期
year 1        year, 年, 岁, 周岁, 周年
year 0.083333 month, 个月
year 10       decade
"""

UNITS = {
    spelling: (unit, float(size))
    for unit, size, spellings in (line.split(None, 2) for line in _TABLE.strip().splitlines())
    for spelling in spellings.split(", ")
}
CURRENCIES = {unit for unit, _ in UNITS.values() if unit.isupper() and len(unit) == 3}
CURRENCIES |= {"¥", "kr", "peso"}  # each stands for several
# The spellings that stand before a number, longest first.
CURRENCY_SIGNS = sorted(
    (
        spelling
        for spelling, (unit, _) in UNITS.items()
        if unit in CURRENCIES
        if spelling in (unit.lower(), "rmb", "人民币", "新台币", "港币")
        or not spelling[-1].isalpha()
    ),
    key=lambda spelling: (-len(spelling), spelling),
)
_POUND_KG = 0.45359237
_EITHER = [
    {spelled, meant}
    for spelled, meanings in {
        "¥": ("CNY", "JPY"),
        "kr": ("DKK", "NOK", "SEK"),
        "peso": ("MXN",),
        "lb": ("GBP",),
    }.items()
    for meant in meanings
]


def unit_of(spelling: str) -> tuple[str, float]:
    """The unit that a spelling is compared in, and its size in that unit. "" if it is unknown."""
    spelling = spelling.lower()
    return UNITS.get(spelling) or UNITS.get(spelling.removesuffix("s"), ("", 1.0))


def is_measured(unit: str) -> bool:
    """Whether it is a length, a weight or the like, which is shown as it was written."""
    return unit not in {*CURRENCIES, "%", "pp", "x", "rank", ""}


def conversion(unit: str, into: str) -> float | None:
    """What to multiply by, or None where the two cannot stand for the same quantity."""
    (unit, size), (into, other_size) = (
        unit_of(one) if unit_of(one)[0] else (one, 1.0) for one in (unit, into)
    )
    pair, factor = {unit, into}, size / other_size
    if pair == {"lb", "kg"}:
        return factor * (_POUND_KG if unit == "lb" else 1 / _POUND_KG)
    return factor if len(pair) == 1 or pair in _EITHER else None
