#!/usr/bin/env bash
# Installs what is missing, builds what this machine can run, and runs the shipped cases on every
# device. Arguments go to `vclcheck run`. Without any, a quick result on OpenCL comes first.
set -euo pipefail
root=$(dirname "$(realpath "$0")")/..
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

build() {
  (cd "$root" && cmake --preset default "$@" && cmake --build --preset default)
}

install_missing "${BUILD_PACKAGES[@]}"
if (($# == 0)); then
  build -DVCLCHECK_BACKENDS=opencl -DVCLCHECK_ONLY_VIENNACL=ON
  # The full run repeats these cases, and gives the exit code.
  "$root/build/bin/vclcheck" run --label smoke --backend opencl || (($? < 128))
  printf '\nThat was the quick check. The rest of the build and all shipped cases follow.\n\n'
fi

backends="opencl;cuda;openmp"
if [[ ! -e /dev/nvidiactl && $(/sbin/ldconfig -p) != *libcuda.so.1* ]]; then
  echo "No NVIDIA driver is installed, so CUDA is left out. For another machine, build with: cmake --preset default"
  backends="opencl;openmp"
fi
build -DVCLCHECK_BACKENDS="$backends"
exec "$root/build/bin/vclcheck" run "$@"
