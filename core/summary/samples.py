"""Small invented documents, so that the app can be tried with no network."""

from core.types import Document

_ENGLISH = (
    "What did the tidal power pilot cost, and how did it affect wildlife?",
    {
        "Sample: Harbour tidal pilot, annual report": """\
## Cost

The tidal power pilot cost $48 million to build, 12% more than its budget. Most of the overrun \
came from replacing a damaged undersea cable. Running costs were $1.9 million in 2025.

## Output

Four turbines were installed in March 2024. They generated 21 GWh in 2025, enough for about \
6,000 homes.

| Year | Output (GWh) | Cost per MWh |
|---|---|---|
| 2024 | 14 | $310 |
| 2025 | 21 | $240 |

## Visitors

The visitor centre opens from April to October and has a café.""",
        "Sample: Estuary wildlife survey": """\
## Seals and fish

Sonar recorded no collisions between seals and the tidal turbines in 18 months of monitoring. \
Seals stayed about 200 metres further from the channel while the blades were turning. Salmon \
numbers upstream did not change.

## Birds

The pilot's effect on wildlife was clearest among diving birds, whose numbers fell by 9% during \
construction and recovered within a year.

## Method

Volunteers counted from three points on the shore, twice a week.""",
        "Sample: Town newsletter": """\
## Council

Councillors questioned the cost of the tidal pilot on Tuesday. Its power is still about three \
times as dear as offshore wind, the treasurer said, although the price is falling.

## Notices

The library reopens on Monday after its roof repair. The spring fair needs more stalls.""",
    },
)

_CHINESE = (
    "潮汐发电试点花了多少钱，对野生动物有什么影响？",
    {
        "示例：海湾潮汐发电试点年报": """\
## 成本

潮汐发电试点的建设总投资为3.4亿元，比预算高出12%。超支主要来自更换受损的海底电缆。2025年的运营费用为1350万元。

## 发电量

四台机组于2024年3月安装完成，2025年共发电2100万千瓦时，可供约6000户家庭使用。

| 年份 | 发电量（万千瓦时） | 度电成本（元） |
|---|---|---|
| 2024 | 1400 | 2.2 |
| 2025 | 2100 | 1.7 |

## 参观

游客中心每年4月至10月开放，设有咖啡厅。""",
        "示例：河口野生动物调查": """\
## 海豹与鱼类

在18个月的声呐监测中，没有记录到海豹与潮汐机组相撞。叶片转动时，海豹与水道的距离平均增加约200米。上游鲑鱼数量没有变化。

## 鸟类

试点对野生动物的影响在潜水鸟类中最明显：施工期间其数量下降了9%，一年内即恢复。

## 方法

志愿者每周两次在岸边的三个观测点计数。""",
        "示例：小镇通讯": """\
## 议事

代表们周二就潮汐发电试点的成本提出质询。财务负责人表示，其电价虽在下降，但仍约为海上风电的三倍。

## 通知

图书馆屋顶维修完毕，周一恢复开放。春季集市正在招募摊主。""",
    },
)


def samples(chinese: bool) -> tuple[str, list[Document]]:
    """A request and the documents that answer it."""
    request, texts = _CHINESE if chinese else _ENGLISH
    return request, [Document(title=title, text=text) for title, text in texts.items()]


def example(chinese: bool) -> tuple[str, list[Document]]:
    """The app's example, which first asks for a figure that only a table has."""
    request, documents = samples(chinese)
    figure = "2024年的度电成本是多少？" if chinese else "What was the cost per MWh in 2024? "
    return figure + request, documents
