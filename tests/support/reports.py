"""Two small made-up reports and a sheet, as the readers would give them."""

from core.study.study import study_of
from core.types import Document

_PAGES = [
    """# Harbour Works, Inc.

(Exact name of registrant as specified in its charter)

For the fiscal year ended June 30, 2024

Harbour Works employed 3,150 people at June 30, 2024.
We expect revenue of $1.5 billion in fiscal 2025.
""",
    """## Dredging Segment

| (In millions) | 2024 | 2023 |
| --- | --- | --- |
| Net sales | $400.0 | $380.0 |
| Operating income | 31.0 | 35.0 |

## Net sales by region

| (In millions) | 2024 | 2023 | % Change |
| --- | --- | --- | --- |
| Europe | $750.0 | $640.0 | 17.2% |
| Asia | 500.0 | 360.0 | 38.9 |
| Total | $1,250.0 | $1,000.0 | 25.0 |
""",
    """## Consolidated Statements of Income

Years ended June 30

| (In millions, except per share amounts) | 2024 | 2023 | 2022 |
| --- | --- | --- | --- |
| Net sales | $1,250.0 | $1,000.0 | $1,100.0 |
| Cost of sales | (750.0) | (650.0) | (700.0) |
| Research and development | (62.5) | (55.0) | (50.0) |
| Operating income (loss) | 150.0 | (20.0) | 90.0 |
| Net income (loss) | $120.0 | $(40.0) | $70.0 |
| Earnings per share: | | | |
| Basic | $4.62 | $(1.54) | $2.70 |
| Diluted | $4.55 | $(1.54) | $2.66 |
""",
    """## Consolidated Balance Sheets

| (In millions) | June 30, 2024 | June 30, 2023 |
| --- | --- | --- |
| Current assets: | | |
| Cash and cash equivalents | $210.0 | $150.0 |
| Inventories (Note 4) | 270.0 | 240.0 |
| Total current assets | 480.0 | 390.0 |
| Total assets | 2,000.0 | 1,800.0 |
| Total shareholders' equity | 650.0 | 550.0 |

## Consolidated Statements of Cash Flows

| (In millions) | 2024 | 2023 |
| --- | --- | --- |
| Changes in assets and liabilities: | | |
| Inventories | (30.0) | 12.0 |
| Net cash provided by operating activities | 190.0 | 60.0 |
| Investing activities: | | |
| Purchases of property and equipment | (80.0) | (75.0) |
| Cash and cash equivalents at beginning of year | 150.0 | 165.0 |
""",
]
ANNUAL = Document(
    text="\n".join(_PAGES),
    page_starts=tuple(sum(len(page) + 1 for page in _PAGES[:n]) for n in range(len(_PAGES))),
)

QUARTERLY = Document(
    text="""# 潮汐能源股份有限公司 2024年第一季度报告

1、合并资产负债表

单位：万元

| 项目 | 期末余额 | 期初余额 |
| --- | --- | --- |
| 流动资产： | | |
| 货币资金 | 4,100.50 | 3,900.00 |
| 应收票据 | | |
| 存货 | 1,210.00 | 1,100.00 |
| 资产总计 | 29,900.00 | 30,600.00 |

2、母公司资产负债表

单位：万元

| 项目 | 期末余额 | 期初余额 |
| --- | --- | --- |
| 货币资金 | 23.18 | 50.00 |

3、合并利润表

单位：万元

| 项目 | 本报告期 | 上年同期 |
| --- | --- | --- |
| 一、营业收入 | 8,000.00 | 10,000.00 |
| 其中：营业成本 | 6,000.00 | 7,000.00 |
| 归属于上市公司股东的净利润 | -465.00 | -1,550.00 |
| 基本每股收益（元/股） | -0.05 | -0.18 |
| 加权平均净资产收益率 | -2.30% | -8.00% |
"""
)

SHEET = Document(
    text="""| city | month | rainfall (mm) |
| --- | --- | --- |
| Beijing | 2023-10 | 22 |
| Beijing | 2023-11 | 8 |
| Lyon | 2023-10 | 96 |
| Lyon | 2023-11 | 84 |
| Porto | 2023-10 | 140 |
| Porto | 2023-11 | 160 |
"""
)


def figures_of(text):
    return study_of(Document(text=text)).figures
