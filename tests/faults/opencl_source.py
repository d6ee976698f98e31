"""Takes OpenCL programs apart into their functions."""

import re
from dataclasses import dataclass

COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)


@dataclass(frozen=True)
class Function:
    name: str
    start: int
    body: int  # Where its first brace stands.
    end: int
    is_kernel: bool


class Program:
    def __init__(self, source: str) -> None:
        self.text = COMMENT.sub(" ", source)
        self.functions: dict[str, Function] = {}
        depth = start = body = 0
        for mark in re.finditer(r"(?m)^[ \t]*#(?:.*\\\n)*.*$|[{};]", self.text):
            if mark[0] == "{":
                body = body if depth else mark.start()
                depth += 1
                continue
            depth -= mark[0] == "}"
            if depth == 0:
                head = self.text[start:body] if mark[0] == "}" else ""
                if names := re.findall(r"(\w+)\s*\(", re.sub(r"__attribute__\s*\(\(.*?\)\)\)?", "", head)):
                    self.functions[names[0]] = Function(names[0], start, body, mark.end(), "KERNEL" in head.upper().split(names[0].upper())[0])
                start = mark.end()

    def kernels(self) -> list[str]:
        return [name for name, function in self.functions.items() if function.is_kernel]

    def needed_by(self, names: set[str]) -> set[str]:
        """Those functions, and all that they call, also through a macro."""
        needed = set(names) & set(self.functions)
        outside = self.only(set())
        while True:
            words = set(re.findall(r"\w+", outside + "".join(self.text[f.body : f.end] for f in map(self.functions.__getitem__, needed))))
            more = (words & set(self.functions)) - needed
            if not more:
                return needed
            needed |= more

    def only(self, names: set[str]) -> str:
        """The text without any other function."""
        parts, at = [], 0
        for function in self.functions.values():
            if function.name not in names:
                parts.append(self.text[at : function.start])
                at = function.end
        return "".join(parts) + self.text[at:]

    def cut_down_to(self, kernels: set[str]) -> str:
        return self.only(self.needed_by(kernels))
