"""Office's equations on one line, with their exponents and fraction bars."""

import re

from core.reading.ooxml.package import Element, attribute

_SIMPLE = re.compile(r"[-−+]?[\w.]*")


def equation_text(element: Element) -> str:
    def part(name: str) -> str:
        text = "".join(map(equation_text, element.iterfind(name)))
        return text if _SIMPLE.fullmatch(text) else f"({text})"

    def sign(path: str, default: str) -> str:
        given = attribute(element.find(path))
        return default if given is None else given

    def scripts() -> str:
        marks = (("_", part("sub")), ("^", part("sup")))
        return "".join(mark + text for mark, text in marks if text)

    match element.tag:
        case "t":
            return element.text or ""
        case "del":
            return ""
        case "f":
            return f" {part('num')}/{part('den')} "
        case "sSup" | "sSub" | "sSubSup":
            return f"{part('e')}{scripts()} "
        case "nary":
            return f"{sign('naryPr/chr', '∫')}{scripts()} {part('e')}"
        case "rad":
            return f" {part('e')}^(1/{part('deg')}) " if part("deg") else f"√{part('e')} "
        case "d":
            inside = sign("dPr/sepChr", "|").join(map(equation_text, element.iterfind("e")))
            return sign("dPr/begChr", "(") + inside.strip() + sign("dPr/endChr", ")")
        case "m" | "eqArr" | "mr" | "limLow" | "limUpp" | "sPre" | "func":
            separator = {"m": "; ", "eqArr": "; ", "mr": ", "}.get(str(element.tag), " ")
            return separator.join(filter(None, map(equation_text, element)))
    return re.sub(" +", " ", "".join(map(equation_text, element))).strip()
