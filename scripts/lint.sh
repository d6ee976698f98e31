#!/usr/bin/env bash
# Checks format and style. It needs a build of the strict preset.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

install_missing "${LINT_PACKAGES[@]}"
folders=(.ci api backends benchmarks ctest_scripts examples harness protocol reference scripts tests)
find "${folders[@]}" \( -name '*.cpp' -o -name '*.hpp' -o -name '*.h' -o -name '*.cu' -o -name '*.cl' \) -exec clang-format --dry-run --Werror {} +
find "${folders[@]}" \( -name '*.sh' -o -path .ci/run \) -exec shellcheck {} +
# Debian 12's fmt would not notice, but from fmt 11 on, only this header has `join`.
grep -rl --include='*.[ch]pp' --include='*.cu' 'fmt::join' "${folders[@]}" | while read -r file; do
  grep -q '<fmt/ranges.h>' "$file" || { echo "$file must include <fmt/ranges.h>." >&2 && exit 1; }
done
# Debian 12 has no ruff.
[[ -x build/ruff/bin/ruff ]] || { /usr/bin/python3 -m venv build/ruff && build/ruff/bin/pip install --quiet ruff==0.17.8; }
build/ruff/bin/ruff check --cache-dir=build/ruff/cache "${folders[@]}"
mypy --strict --cache-dir=build/mypy api/python/vclcheck
MYPYPATH=api/python mypy --strict --cache-dir=build/mypy benchmarks/*.py tests/faults/*.py tests/formulas/*.py tests/real_bugs/*.py tests/coverage/*.py tests/findings/*.py examples/numpy/invert.py

# The workers share their operations, so those are read once, as OpenCL compiles them.
# This version skips system headers, which makes it twice as fast as Debian's default. It takes omp.h from GCC,
# and leaves it to GCC to say what is deprecated, as it would also blame GCC's own headers.
tidy=(clang-tidy-22 -p build --quiet "--extra-arg=-idirafter$(g++ -print-file-name=include)" --extra-arg=-Wno-deprecated-declarations)
sed -n 's/^  "file": "\(.*\.\(cpp\|cxx\)\)",\?$/\1/p' build/compile_commands.json | sort -u |
  grep -Ev '/viennacl/openmp/(dense|formula|iterative|sparse|spectral|vector)\.cpp$' |
  xargs -d '\n' -n 1 -P "$(nproc)" "${tidy[@]}"
