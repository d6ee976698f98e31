#!/usr/bin/env bash
# Builds a wheel of the current commit from its git URL, installs it afresh, and uses it with no compiler on the PATH.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

install_missing "${BUILD_PACKAGES[@]}" git python3-dev python3-venv
folder=$PWD/build/wheel
rm -rf "$folder"
mkdir -p "$folder/tmp"
/usr/bin/python3 -m venv "$folder/venv"

# pip clones into a new folder each time, which ccache must not see.
TMPDIR=$folder/tmp CCACHE_BASEDIR=$folder/tmp CCACHE_NOHASHDIR=1 CMAKE_CXX_COMPILER_LAUNCHER=ccache SKBUILD_BUILD_DIR=build \
  "$folder/venv/bin/pip" wheel --verbose --no-deps --wheel-dir "$folder" "git+file://$PWD@$(git rev-parse HEAD)"
"$folder/venv/bin/pip" install "$folder"/vclcheck-*.whl pytest

cd tests/program
"$folder/venv/bin/python" -B -m unittest -v test_wheel
