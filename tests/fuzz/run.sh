#!/usr/bin/env bash
# Runs every fuzzer at the same time. Usage: tests/fuzz/run.sh [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/../.."
cmake --preset fuzz
cmake --build --preset fuzz
source_dir=$PWD
cd build/fuzz

mkdir -p corpus/{matrix_market,npy,table,case_file,protocol}
cp --backup=numbered "$source_dir"/cases/*.toml "$source_dir"/cases/*/*.toml corpus/case_file
printf '%%%%MatrixMarket matrix coordinate complex hermitian\n2 2 2\n1 1 1 0\n2 1 3 4\n' >corpus/matrix_market/sparse
printf '%%%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2\n3\n' >corpus/matrix_market/dense
printf '"a";"b"\r\n1.5;(2+3j)\r\nNaN;-4e2\r\n' >corpus/table/sheet
printf '\x93NUMPY\x01\x00\x37\x00%s%s' "{'descr': '>i2', 'fortran_order': True, 'shape': (2,2)}" abcdefgh >corpus/npy/matrix

declare -A jobs
for parser in matrix_market npy table case_file protocol; do
  "tests/fuzz_$parser" "corpus/$parser" -max_total_time="${1:-600}" -max_len=4096 -timeout=60 2>"$parser.log" &
  jobs[$parser]=$!
done
status=0
for parser in "${!jobs[@]}"; do
  wait "${jobs[$parser]}" || status=1
  echo "$parser: $(tail -n 1 "$parser.log")"
done
exit "$status"
