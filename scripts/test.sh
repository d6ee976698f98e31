#!/usr/bin/env bash
# Installs what is missing, and runs the project's tests, the shipped cases, and the harness's tests
# again under ASan and UBSan.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

install_missing "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
cmake --preset strict
cmake --build --preset strict

# A driver compiles its kernels on one core, so the next build starts on those that are left.
cmake --preset sanitize
nice -n 19 cmake --build --preset sanitize >/dev/null 2>&1 &
trap wait EXIT
VCLCHECK_REQUIRE=opencl,openmp ctest --preset default --parallel "$(nproc)"
wait

# This shows the errors, if that build had any.
cmake --build --preset sanitize
ctest --preset sanitize --parallel "$(nproc)"
