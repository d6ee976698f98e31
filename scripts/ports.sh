#!/usr/bin/env bash
# Builds the workers for other systems, and runs them under emulation, beside a build of this one.
#   short   only the workers for users' code, which compile quickly
#   smoke   all workers, also by clang: the smoke cases and a planted fault on each emulated device
#   suite   the default suite under qemu (OpenMP) and Wine (OpenCL), compared with this machine's
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

if [[ ! ${1:-} =~ ^(short|smoke|suite)$ ]]; then
  echo "usage: $0 short|smoke|suite" >&2
  exit 2
fi
install_missing "${PORT_PACKAGES[@]}"

build() {
  cmake --preset "$1" -DVCLCHECK_WARNINGS_AS_ERRORS=ON
  cmake --build --preset "$1" --target "${2:-all}"
}

# It goes into a folder of its own, with a state of its own for apt.
unpack_pocl_for_arm() {
  local root=$PWD/build/aarch64/root
  [[ ! -e $root/etc/OpenCL ]] || return 0
  mkdir -p "$root"/apt/{lists,archives}/partial
  local apt=(apt-get -qq -y -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1
    -o "Dir::State=$root/apt" -o Dir::State::status=/dev/null -o "Dir::Cache=$root/apt")
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends pocl-opencl-icd ocl-icd-libopencl1
  for package in "$root"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done
  rm -r "$root/apt"
}

if [[ $1 == short ]]; then
  build aarch64 vclcheck-worker-own-program
  build windows vclcheck-worker-own-opencl
else
  build aarch64
  build windows
fi
if [[ $1 == smoke ]]; then
  install_missing clang libc++-dev libc++abi-dev libomp-dev
  build clang
  unpack_pocl_for_arm
fi
cd tests/program
/usr/bin/python3 -B -m unittest -v "test_ports.${1^}"
