#!/usr/bin/env bash
# Checks every GPU of the job's nodes, compares the nodes and writes a page. It drains nothing. See docs/cluster.md.
# Usage: sbatch --nodes=N survey.sbatch FOLDER [CHECK_OPTION...]
# Every node must reach FOLDER and the program, which is `slotbench` or the one named in SLOTBENCH.
#SBATCH --job-name=slotbench-survey
#SBATCH --exclusive
#SBATCH --no-kill
#SBATCH --time=30
#SBATCH --output=slotbench-survey-%j.out
set -uo pipefail

if [[ -z ${SLURM_JOB_ID:-} || ${1:--} == -* ]]; then
    echo "Usage: sbatch --nodes=N survey.sbatch FOLDER [CHECK_OPTION...]" >&2
    exit 2
fi
slotbench=${SLOTBENCH:-slotbench}
folder=$(realpath -m -- "$1")
shift
logs=$folder/job-$SLURM_JOB_ID
mkdir -p "$logs" || exit 2

# Prints each node with its count of GPUs, from lines such as "node1 gpu:h100:4(S:0),gpu:l4:2,shard:8".
count_gpus() {
    sinfo --all --noheader --Node --nodes="$SLURM_JOB_NODELIST" --format='%N %G' | uniq |
        awk '{ gsub(/\([^)]*\)/, ""); gpus = 0; split($2, kinds, ",")
               for (i in kinds) if (sub(/^gpu:(.*:)?/, "", kinds[i])) gpus += kinds[i]
               print $1, gpus }'
}

# A step gets only the GPUs that it asks for, so each node has a step that asks for all of its own.
unset SLURM_GPUS SLURM_GPUS_PER_NODE SLURM_GPUS_PER_TASK
declare -A steps
while read -r node gpus; do
    options=(--nodes=1 --ntasks=1 --nodelist="$node")
    ((gpus == 0)) || options+=(--gres="gpu:$gpus")
    srun "${options[@]}" "$slotbench" check --machine="$node" --output="$logs/$node.json" "$@" \
        </dev/null >"$logs/$node.txt" 2>"$logs/$node.log" &
    steps[$node]=$!
done < <(count_gpus)

passed=0 faulty=0 inconclusive=0 failed=0 lines=()
for node in $(scontrol show hostnames "$SLURM_JOB_NODELIST"); do
    wait "${steps[$node]:-}"
    status=$?
    line=$(tail -n 1 "$logs/$node.txt")
    case $status in
        0) ((++passed)) ;;
        4) ((++faulty)) ;;
        5) ((++inconclusive)) ;;
        *)
            ((++failed))
            line="NOT CHECKED: $(grep -v 'Exited with exit code' "$logs/$node.log" | tail -n 1) (exit $status)"
            ;;
    esac
    lines+=("$node  $line")
done

# It takes three nodes to tell the odd one out.
compared=0
if ((SLURM_JOB_NUM_NODES >= 3)); then
    "$slotbench" compare "$logs" --outliers
    compared=$?
    echo
fi
printf '%s\n' "${lines[@]}"
echo "Nodes: $passed passed, $faulty at fault, $inconclusive inconclusive, $failed not checked."
"$slotbench" report "$logs" --output="$logs/report.html"

if ((faulty > 0 || compared == 4)); then
    exit 4
elif ((failed > 0)); then
    exit 1
elif ((inconclusive > 0)); then
    exit 5
fi
