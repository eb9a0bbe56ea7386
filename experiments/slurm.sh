#!/bin/sh
# Plays an experiment as a Slurm job array, a shard to a task, and then merges the shards.
#
#   experiments/slurm.sh FILE SHARDS [SBATCH_OPTION...]
#   experiments/slurm.sh big.toml 16 --cpus-per-task=8 --time=2:00:00
#
# Run it on the login node, in a folder that the compute nodes share. Running it again resumes.
# PLYLAB names the program (default: plylab), and OUT the results (default: results/<FILE's stem>).
# To grade a class, FILE is the rubric, and ENTRIES, ROSTER and COLUMN are what `plylab grade` takes.
set -eu

fail() {
    echo "error: $1" >&2
    exit 2
}

# The jobs run this same script, with the stage first: STAGE PLYLAB FILE SHARDS OUT, and
# then, to grade, ENTRIES ROSTER COLUMN.
case "${1-}" in
--play)
    shard=$SLURM_ARRAY_TASK_ID/$4 out=$5-shards/$SLURM_ARRAY_TASK_ID-of-$4
    [ -n "${6-}" ] || exec "$2" run "$3" --shard "$shard" --out "$out"
    exec "$2" grade "$6" --rubric "$3" ${7:+--roster "$7"} ${8:+--column "$8"} --shard "$shard" --out "$out"
    ;;
--merge)
    plylab=$2 shards=$4 out=$5
    set --
    while [ $# -lt "$shards" ]; do
        set -- "$@" "$out-shards/$(($# + 1))-of-$shards"
    done
    exec "$plylab" merge "$@" --out "$out"
    ;;
esac

[ $# -ge 2 ] || fail "usage: $0 FILE SHARDS [SBATCH_OPTION...]"
file=$1 shards=$2
shift 2
[ -f "$file" ] || fail "there is no file $file"
case $shards in
'' | 0* | *[!0-9]*) fail "SHARDS must be a whole number from 1, not $shards" ;;
esac
plylab=$(command -v "${PLYLAB:-plylab}") || fail "cannot find plylab; set PLYLAB to its path"
command -v sbatch >/dev/null || fail "cannot find sbatch; run this where Slurm is installed"
name=$(basename "$file")
name=${name%.*}
out=${OUT:-results/$name}
out=${out%/}
mkdir -p "$out-shards"

# On a federation, --parsable gives "ID;CLUSTER".
array=$(sbatch --parsable --job-name="$name" --output="$out-shards/%a-of-$shards.log" "$@" \
    --array="1-$shards" "$0" --play "$plylab" "$file" "$shards" "$out" \
    ${ENTRIES:+"$ENTRIES" "${ROSTER-}" "${COLUMN-}"})
array=${array%%;*}
# afterany, not afterok: a shard in which a player forfeits is complete, but exits with 1.
merge=$(sbatch --parsable --job-name="$name-merge" --output="$out-shards/merge.log" "$@" \
    --dependency="afterany:$array" "$0" --merge "$plylab" "$file" "$shards" "$out")

echo "Job $array plays $shards shards, and job ${merge%%;*} then merges them into $out."
echo "The logs are in $out-shards."
