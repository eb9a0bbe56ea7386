#!/bin/sh
# Plays every shipped experiment, and keeps its standings and main chart in results/examples.
#
# PLYLAB names the program; by default a release build is made.
set -eu
cd "$(dirname "$0")/.."

if [ -z "${PLYLAB:-}" ]; then
    cargo build --release --locked
    PLYLAB="${CARGO_TARGET_DIR:-target}/release/plylab"
fi

# keep NAME CHART [TABLE]
keep() {
    mkdir -p "results/examples/$1"
    cp "results/$1/${3:-standings}.csv" "results/$1/charts/$2.svg" "results/examples/$1"
}

for file in experiments/*.toml; do
    name=$(basename "$file" .toml)
    # Games that an earlier build played would otherwise be carried over.
    "$PLYLAB" run "$file" --fresh
    if [ -f "results/$name/won_endings.csv" ]; then
        keep "$name" won-endings won_endings
    elif grep -q '^\[sweep\]' "$file"; then
        keep "$name" sweep
    else
        keep "$name" win-rates
    fi
done
"$PLYLAB" ablate champion --depth 5 --fresh --out results/champion-terms
keep champion-terms terms
