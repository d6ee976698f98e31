"""Evaluates the formulas of these tests as the Python that they are."""

import ast
from typing import Any

import numpy as np
import scipy.linalg
import scipy.special
from served import Values

NAMES = {name: getattr(np, name) for name in "abs sqrt exp log tanh maximum minimum where sum mean max min tril ones_like inf pi".split()}


def solution(a: Values, b: Values) -> Values:
    """In the arrays' own type, which numpy.linalg would widen."""
    return np.asarray(scipy.linalg.get_lapack_funcs("gesv", (a, b))(a, b)[2])


NAMES |= {"erf": scipy.special.erf, "solve": solution, "inv": lambda a: solution(a, np.eye(len(a), dtype=a.dtype))}


def evaluated(formula: str, case: dict[str, Any], operands: dict[str, Values], kind: type[Any] = np.float32) -> Values:
    """One matrix of a batch at a time."""
    stacks = [len(values) for values in operands.values() if values.ndim == 3]
    if stacks:
        return np.stack([evaluated(formula, case, {k: v[i] if v.ndim == 3 else v for k, v in operands.items()}, kind) for i in range(stacks[0])])
    *steps, last = ast.parse(formula).body
    assert isinstance(last, ast.Expr)
    names = NAMES | case | {name: values.astype(kind, copy=False) for name, values in operands.items()}
    with np.errstate(all="ignore"):
        exec(compile(ast.Module(steps, []), "formula", "exec"), names)
        return np.asarray(eval(compile(ast.Expression(last.value), "formula", "eval"), names)).astype(kind, copy=False)
