# shellcheck shell=bash
# Debian 12 packages by purpose, and a way to install those that are missing. To be sourced.
# shellcheck disable=SC2034

BUILD_PACKAGES=(g++ cmake ninja-build ccache libviennacl-dev libboost-dev ocl-icd-opencl-dev
  pocl-opencl-icd libtomlplusplus-dev nlohmann-json3-dev libcli11-dev libfmt-dev libclblast-dev
  zlib1g-dev libminizip-dev libdlpack-dev oclgrind)
TEST_PACKAGES=(libgtest-dev libgmock-dev libeigen3-dev git python3 python3-numpy python3-scipy python3-selenium
  chromium chromium-driver slurmctld slurmd slurm-client munge groff-base openssh-server openssh-client python3-dev python3-venv python3-pytest pybind11-dev
  libblas3 liblapack3 libopenblas0-pthread libopenblas64-0-pthread libblis4-pthread)
PORT_PACKAGES=(g++-aarch64-linux-gnu qemu-user-static g++-mingw-w64-x86-64-posix wine wine64)
LINT_PACKAGES=(clang-format clang-tidy-22 shellcheck mypy python3-venv)

install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This is no Debian, so nothing is installed. The equivalents of these are needed: $*"
    return
  fi
  local missing=() as_root=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# NVIDIA's installer leaves nvcc off the PATH.
PATH=$PATH:/usr/local/cuda/bin
# One compiler for each core: ViennaCL takes too much memory for more.
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
