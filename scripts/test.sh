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
VCLCHECK_REQUIRE=opencl,openmp ctest --preset default --parallel "$(nproc)"

cmake --preset sanitize
cmake --build --preset sanitize
ctest --preset sanitize --parallel "$(nproc)"
