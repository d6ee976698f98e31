"""Inverts a matrix, or a stack of them, with NumPy."""

import sys
from pathlib import Path

import numpy

folder = Path(sys.argv[-1])
numpy.save(folder / "result.npy", numpy.linalg.inv(numpy.load(folder / "a.npy")))
