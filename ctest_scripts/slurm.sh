#!/usr/bin/env bash
# Runs vclcheck on each of some Slurm nodes as one job array, and merges the results.
#
#   slurm.sh FOLDER NODELIST [ARGUMENT OF vclcheck run]...
#   slurm.sh FOLDER NODELIST soak [ARGUMENT OF vclcheck soak]...
#   SBATCH_PARTITION=gpu SBATCH_GRES=gpu:4 slurm.sh driver-580 'node[01-12]' --require cuda
#
# FOLDER must be new, and like vclcheck it must be visible to the nodes. sbatch's own SBATCH_*
# variables choose the partition, the GPUs and the time limit. Nodes that have not finished after
# VCLCHECK_SLURM_WAIT seconds (default 7200) are cancelled, and count as failures.
set -euo pipefail

if [[ ${1:-} == --task ]]; then
  program=$2 folder=$3
  shift 3
  command=run
  # A case folder may have that name too.
  if [[ ${1:-} == soak && ! -e soak ]]; then command=$1 && shift; fi
  exec "$program" "$command" --out "$folder/nodes/$SLURMD_NODENAME" --expect-devices 1 "$@"
fi

if (($# < 2)); then
  sed -n '2,10s/^# \?//p' "$0" >&2
  exit 2
fi
program=$(dirname "$(realpath "$0")")/../../../bin/vclcheck
[[ -x $program ]] || program=$(command -v vclcheck) || { echo "vclcheck is not on the PATH" >&2 && exit 2; }
# Old results would stand in for a node that never answers.
mkdir -- "$1" || exit 2
folder=$(realpath -- "$1")
mkdir "$folder/nodes"
mapfile -t nodes < <(scontrol show hostnames "$2")
shift 2

# An array cannot name a node for each task, so it is held while they are assigned.
job=$(sbatch --parsable --hold --exclusive --nodes=1 --job-name=vclcheck --array="0-$((${#nodes[@]} - 1))" \
  --output="${folder//%/%%}/%N.log" "$0" --task "$program" "$folder" "$@") || exit 2
job=${job%%;*}
trap 'scancel --quiet "$job"' EXIT
for task in "${!nodes[@]}"; do
  scontrol update JobId="${job}_$task" ReqNodeList="${nodes[task]}"
done
# A task that cannot start would hold up the others.
unavailable=$(sinfo --noheader --Node --states=down,drain --format=%N)
for task in "${!nodes[@]}"; do
  if grep -qxF -- "${nodes[task]}" <<<"$unavailable"; then scancel "${job}_$task"; fi
done
scontrol release "$job" || true
while ((SECONDS < ${VCLCHECK_SLURM_WAIT:-7200})) && [[ -n $(squeue --noheader --jobs="$job") ]]; do
  sleep 2
done

status=0
# The report cannot count the nodes that left nothing, so the last line is made here.
"$program" report "$folder/nodes" --json "$folder/results.json" --junit "$folder/junit.xml" \
  --html "$folder/report.html" | sed -E '${/^[0-9]+ of [0-9]+ nodes OK/d}' || status=$?
bad=()
for node in "${nodes[@]}"; do
  code=0
  "$program" report "$folder/nodes/$node" >/dev/null 2>&1 || code=$?
  if ((code > 0)); then bad+=("$node"); fi
  if ((code > 1)); then
    echo "FAILED: $node checked nothing; see $folder/$node.log" >&2
    status=1
  fi
done
echo "$((${#nodes[@]} - ${#bad[@]})) of ${#nodes[@]} nodes OK${bad:+; not OK: ${bad[*]}}"
exit "$status"
