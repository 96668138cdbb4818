"""Benchmark results as the sections of docs/benchmarks.md."""

import os
import platform
import re
from itertools import groupby

import psutil


def section(name, description, rows):
    """The description's first line is the title, and the rest is the method."""
    title, _, method = description.strip().partition("\n")
    tables = [_table(columns, list(same)) for columns, same in groupby(rows, key=list)]
    parts = [f"## {title.rstrip('.')} (`{name}`)", method.strip(), *tables]
    return "\n\n".join(parts) + "\n"


def with_section(page, new):
    """The page with this section in place of the one of its name, if it has one."""
    name = re.search(r"\(`\w+`\)\n", new)[0]
    parts = [new if name in part else part for part in re.split(r"\n(?=## )", page)]
    return re.sub(r"(?m)^Measured on .*", hardware(), "\n".join(parts), count=1)


def _table(columns, rows):
    columns = [column for column in columns if any(row[column] for row in rows)]
    lines = [columns, ["---"] * len(columns), *(map(row.get, columns) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def hardware():
    import torch

    processor = torch.cpu.get_capabilities()
    has_bfloat16 = processor.get("avx512_bf16") or processor.get("amx_bf16")
    gpu = torch.cuda.get_device_name() if torch.cuda.is_available() else "no GPU"
    return (
        f"Measured on {os.cpu_count()} cores of {processor['cpu_name']} "
        f"{'with' if has_bfloat16 else 'without'} native bfloat16, {gpu}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB of memory, {platform.system()}, "
        f"Python {platform.python_version()}."
    )
