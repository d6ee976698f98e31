#!/usr/bin/env bash
# Installs what is missing, builds, and runs the shipped cases on every device.
# Arguments go to `vclcheck run`.
set -euo pipefail
root=$(dirname "$(realpath "$0")")/..
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

install_missing "${BUILD_PACKAGES[@]}"
(cd "$root" && cmake --preset default && cmake --build --preset default)
exec "$root/build/bin/vclcheck" run "$@"
