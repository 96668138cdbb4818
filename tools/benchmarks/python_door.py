"""Does the jobs that arrive as lines of JSON, as a user's script would. It imports little else."""

import asyncio
import json
import sys

from core import Workbench


async def perform(desk, job, arguments):
    if job == "audit":
        plan = desk.plan(" ".join(arguments["sentences"]))
        return await desk.audit(plan, evidence=arguments["evidence"])
    return await getattr(desk, job)(**arguments)


async def main():
    async with Workbench() as desk:
        for line in sys.stdin:
            print(bool(await perform(desk, *json.loads(line))), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
