"""The ways in which blind.py changes a kernel. Each finds all places where it applies."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from opencl_source import Program


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    new: str

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]

    def shown_in(self, text: str) -> str:
        before = text[text.rfind("\n", 0, self.start) + 1 : self.start][-110:]
        after = text[self.end :].partition("\n")[0][:110]
        return " ".join(f"{before}«{text[self.start:self.end]} → {self.new}»{after}".split())


Operator = Callable[[str], Iterator[Edit]]
TOKEN = re.compile(r"[A-Za-z_]\w*|\d[\w.]*(?:[+-]\d+\w*)?|<<=|>>=|<<|>>|\+\+|--|->|&&|\|\||[-+*/%<>=!&|^]=|\S")
TYPE = r"(?:const|volatile|unsigned|u?int\d*|u?long|u?short|bool|size_t|float\d*|double\d*|__local|__global|[A-Z][A-Z_]+(?= +\**\w))\b"


def swapping(pairs: dict[str, str]) -> Operator:
    def edits(text: str) -> Iterator[Edit]:
        return (Edit(*token.span(), pairs[token[0]]) for token in TOKEN.finditer(text) if token[0] in pairs)

    return edits


def constants(text: str) -> Iterator[Edit]:
    for token in TOKEN.finditer(text):
        if whole := re.fullmatch(r"(\d+)([uUlL]*|\.\d*f?)", token[0]):
            yield Edit(*token.span(), f"{int(whole[1]) + 1}{whole[2]}")


def siblings(kind: str) -> Operator:
    """A name becomes another of the kernel that differs in one character, as size1 and size2 do."""

    def edits(text: str) -> Iterator[Edit]:
        uses = [use for use in re.finditer(r"\b[A-Za-z_]\w*(?:\.[xyzw]\b)?", text) if re.search(kind, use[0])]
        names = sorted({use[0] for use in uses if not use[0].startswith("get_")})
        for use in uses:
            for name in names:
                if len(name) == len(use[0]) and sum(a != b for a, b in zip(name, use[0])) == 1:
                    yield Edit(*use.span(), name)

    return edits


def statements(text: str) -> Iterator[Edit]:
    """Those that assign, count, call or jump, but declare nothing."""
    depth, start = 0, 0
    tokens = list(TOKEN.finditer(text))
    for index, token in enumerate(tokens):
        depth += (token[0] == "(") - (token[0] == ")")
        if depth > 0:
            continue
        first = tokens[start]
        if token[0] == ";" and index > start and not re.match(f"{TYPE}|barrier|BARRIER|#", text[first.start() :]):
            yield Edit(first.start(), token.end(), ";")
        if token[0] in (";", "{", "}", "else") or (token[0] == ")" and first[0] in ("if", "for", "while")):
            start = min(index + 1, len(tokens) - 1)


def barriers(text: str) -> Iterator[Edit]:
    return (Edit(*call.span(), ";") for call in re.finditer(r"(?i)\bbarrier\b\s*(\([^;]*\))?\s*;", text))


OPERATORS: dict[str, Operator] = {
    "comparison": swapping({"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "&&": "||", "||": "&&"}),
    "arithmetic": swapping({"+": "-", "-": "+", "*": "/", "/": "*", "%": "/", "+=": "-=", "-=": "+=", "*=": "/=", "/=": "*="}),
    "constant": constants,
    "size": siblings(r"size(?!\w*\.[xy])|num|rows|cols|_ld"),
    "stride or offset": siblings(r"start|inc|stride|offset|(size|layout)\w*\.[xy]"),
    "statement": statements,
    "barrier": barriers,
    "grid": swapping({"get_global_id": "get_local_id", "get_global_size": "get_local_size", "get_local_id": "get_global_id",
                      "get_local_size": "get_global_size", "get_group_id": "get_local_id", "get_num_groups": "get_local_size"}),
}


def edits_of(text: str) -> dict[str, list[Edit]]:
    """Those inside the bodies of the functions, for each operator that has any."""
    bodies = [(function.body, function.end) for function in Program(text).functions.values()]
    found = {name: [edit for edit in operator(text) if any(start < edit.start < end for start, end in bodies)]
             for name, operator in OPERATORS.items()}
    return {name: edits for name, edits in found.items() if edits}
