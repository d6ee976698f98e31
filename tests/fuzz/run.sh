#!/usr/bin/env bash
# Runs every fuzzer at the same time. Usage: tests/fuzz/run.sh [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/../.."
cmake --preset fuzz
cmake --build --preset fuzz
source_dir=$PWD
cd build/fuzz

parsers=(matrix_market npy npz gzip table printed octave harwell_boeing case_file operation_file library_file expression protocol link kernel_source)
mkdir -p "${parsers[@]/#/corpus/}"
cp --backup=numbered "$source_dir"/cases/*.toml "$source_dir"/cases/*/*.toml corpus/case_file
printf '%%%%MatrixMarket matrix coordinate complex hermitian\n2 2 2\n1 1 1 0\n2 1 3 4\n' >corpus/matrix_market/sparse
printf '%%%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2\n3\n' >corpus/matrix_market/dense
printf '"a";"b"\r\n1.5;(2+3j)\r\nNaN;-4e2\r\n' >corpus/table/sheet
printf '\x93NUMPY\x01\x00\x37\x00%s%s' "{'descr': '>i2', 'fortran_order': True, 'shape': (2,2)}" abcdefgh >corpus/npy/matrix
printf '# name: A\n# type: sparse complex matrix\n# nnz: 1\n# rows: 2\n# columns: 2\n2 1 (3,4)\n' >corpus/octave/sparse
printf '# name: A\n# type: matrix\n# ndims: 3\n1 1 2\n5\n6\n' >corpus/octave/stack
printf 't\n3 1 1 1 0\nRSA 2 2 2 0\n(3I1) (3I1) (2E8.1)\n133\n12\n 1.0E+00-5.0D-01\n' >corpus/harwell_boeing/matrix
printf '[2,2]((4,1),(2,(3,4)))' >corpus/printed/ublas
printf '[[4, 1],\n [2, 3]]' >corpus/printed/brackets
printf 'ARMA_MAT_TXT_FN008\n1 2\n4 1\n' >corpus/printed/armadillo
printf 'Mat Object: 1\n type: seqaij\nrow 0: (0, 4.)  (1, 1. + 2. i)\n' >corpus/printed/petsc
gzip <corpus/table/sheet >corpus/gzip/sheet
/usr/bin/python3 -c "import scipy.sparse as s
for f in 'csr', 'coo', 'dia', 'bsr': s.save_npz(f'corpus/npz/{f}', s.eye(2, format=f), compressed=False)"
printf '(n + 3) / 4 * a.ld %% 7 - 1' >corpus/expression/size
cp "$source_dir"/cases/formulas/*.op.toml corpus/operation_file
sed -n 's/^formula = "\(.*\)"$/\1/p' "$source_dir"/cases/formulas/inline.toml | split -l 1 - corpus/operation_file/inline
cp "$source_dir"/examples/*/*.library.toml corpus/library_file
cp "$source_dir"/examples/*/*.{cl,cu} .
cp ./*.{cl,cu} corpus/kernel_source
printf 'VCLINK05\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0' >corpus/link/frame
printf '\20\0\0\0\2\0\0\0%016d' 0 >corpus/link/run

declare -A jobs
for parser in "${parsers[@]}"; do
  "tests/fuzz_$parser" "corpus/$parser" -max_total_time="${1:-600}" -max_len=4096 -timeout=60 2>"$parser.log" &
  jobs[$parser]=$!
done
status=0
for parser in "${!jobs[@]}"; do
  wait "${jobs[$parser]}" || status=1
  echo "$parser: $(tail -n 1 "$parser.log")"
done
exit "$status"
