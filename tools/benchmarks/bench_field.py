"""Misreadings.

Each case is a small file that shows one way to misread a format, with model-labelled strings that
the text must and must not hold. It is read by `Workbench.read`, as a file or from a loopback
server. Runs of spaces count as one. Where the case allows it, or asks for no text, a named problem
is right too. The cases were in view while the readers were written, so none is held out.
"""

import json
import mimetypes
import re

from core import Workbench
from tests.support.isolation import NO_MODELS
from tests.support.web import Reply, Web
from tools.benchmarks.measure import figure


async def run(data):
    folder = data / "field"
    cases = json.loads((folder / "cases.json").read_bytes())
    failures = []
    with Web() as web:
        for file in folder.glob("*.html"):
            kind = {"Content-Type": mimetypes.guess_type(file)[0]}
            web.serve(f"/{file.name}", Reply(file.read_bytes(), headers=kind))
        network = {"allowed_hosts": [web.url.removeprefix("http://")]}
        async with Workbench(network=network, **NO_MODELS) as desk:
            for case in cases:
                source = f"{web.url}/{case['file']}" if case["served"] else folder / case["file"]
                if faults := _faults(case, await desk.read([source])):
                    failures.append({"Case": case["name"], "Fault": "; ".join(faults)})
    right = f"{len(cases) - len(failures)} of {len(cases)}"
    return [figure("Cases read right", right, goal="all", met=not failures), *failures]


def _faults(case, reading):
    if reading.problems and (case["may_report"] or not case["must_contain"]):
        wanted, unwanted = [], [] if case["may_report"] else case["must_not_contain"]
    else:
        wanted, unwanted = case["must_contain"], case["must_not_contain"]
    text = re.sub(r"[^\S\n]+", " ", "\n".join(document.text for document in reading.documents))
    faults = [f"lacks `{words}`" for words in wanted if words not in text]
    faults += [f"has `{words}`" for words in unwanted if words in text]
    if faults:
        faults += [problem.message for problem in reading.problems]
    return [fault.replace("|", r"\|") for fault in faults]
