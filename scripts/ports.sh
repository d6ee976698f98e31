#!/usr/bin/env bash
# Builds the workers for other systems, and runs them under emulation, beside a build of this one.
#   short    only the workers for users' code, which compile quickly
#   smoke    all workers, also by clang: the smoke cases and a planted fault on each emulated device
#   suite    the default suite under qemu (OpenMP) and Wine (OpenCL), compared with this machine's
#   harness  the harness under qemu: its unit tests, and its inputs and verdicts beside those of the strict preset
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

if [[ ! ${1:-} =~ ^(short|smoke|suite|harness)$ ]]; then
  echo "usage: $0 short|smoke|suite|harness" >&2
  exit 2
fi
install_missing "${PORT_PACKAGES[@]}"

build() {
  cmake --preset "$1" -DVCLCHECK_WARNINGS_AS_ERRORS=ON
  cmake --build --preset "$1" --target "${2:-all}" "${@:3}"
}

# unpack_for_arm PRESET ARGUMENT...: what apt-get fetches with these goes into a folder of that build, with a state of its own for apt.
unpack_for_arm() (
  root=$PWD/build/$1/root
  [[ ! -e $root/usr || -e $root/apt ]] || return 0
  mkdir -p "$root"/apt/{lists,archives}/partial
  cd "$root/apt/archives"
  apt=(apt-get -qq -y -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1
    -o "Dir::State=$root/apt" -o Dir::State::status=/dev/null -o "Dir::Cache=$root/apt")
  "${apt[@]}" update
  "${apt[@]}" "${@:2}"
  for package in *.deb; do dpkg-deb --extract "$package" "$root"; done
  rm -r "$root/apt"
)

if [[ $1 == short ]]; then
  build aarch64 vclcheck-worker-own-program
  build windows vclcheck-worker-own-opencl
elif [[ $1 == harness ]]; then
  # Without their dependencies, as the cross compiler has its own C library.
  unpack_for_arm aarch64-harness download libboost1.74-dev libfmt-dev libfmt9 nlohmann-json3-dev libcli11-dev \
    libtomlplusplus-dev zlib1g-dev libminizip-dev libgtest-dev libgmock-dev
  build aarch64-harness vclcheck unit_tests
else
  build aarch64
  build windows
fi
if [[ $1 == smoke ]]; then
  install_missing clang libc++-dev libc++abi-dev libomp-dev
  build clang
  unpack_for_arm aarch64 install --download-only --no-install-recommends pocl-opencl-icd ocl-icd-libopencl1
fi
cd tests/program
/usr/bin/python3 -B -m unittest -v "test_ports.${1^}"
