#!/bin/bash
# usage: run.sh SECONDS TARGET...   Runs each target on one core, going on past findings.
set -u
cd "$(dirname "$0")"
binary=$(echo "$PWD"/target/*/debug/parsers) seconds=$1
shift
export RAYON_NUM_THREADS=1 FUZZ_TARGET
for FUZZ_TARGET; do
    work=work/$FUZZ_TARGET dictionary=
    case $FUZZ_TARGET in values | words | render | recipe | session | cube) dictionary=-dict=work/words.dict ;; esac
    "$binary" "$work/corpus" $dictionary -artifact_prefix="$work/" -max_total_time="$seconds" -max_len=4096 \
        -rss_limit_mb=1000 -timeout=5 -fork=1 -ignore_crashes=1 -ignore_ooms=1 -ignore_timeouts=1 > "$work/log" 2>&1
    echo "$FUZZ_TARGET $(grep '^#[0-9]*: cov' "$work/log" | tail -1)"
done
