#!/bin/bash
# usage: run.sh SECONDS TARGET...   Runs each target on one core, going on past a few findings.
set -u
cd "$(dirname "$0")"
binary=${FUZZ_BINARY:-$(echo "$PWD"/target/*/debug/parsers)} seconds=$1
shift
export FUZZ_TARGET
TIMEFORMAT='cpu %U %S'
for FUZZ_TARGET; do
    work=$PWD/work/$FUZZ_TARGET dictionary= end=$((SECONDS + seconds))
    case $FUZZ_TARGET in
        values | words | render | region | recipe | session | cube | rules) dictionary=-dict=work/words.dict ;;
        *) [ ! -f "work/$FUZZ_TARGET.dict" ] || dictionary=-dict=work/$FUZZ_TARGET.dict ;;
    esac
    for _ in 1 2 3 4; do
        ((SECONDS < end)) || break
        { time "$binary" "$work/corpus" $dictionary -artifact_prefix="$work/" -max_total_time=$((end - SECONDS)) \
            -max_len=6000 -rss_limit_mb=1000 -timeout=10 -print_final_stats=1; } >> "$work/log" 2>&1
    done
    # The totals of every run so far.
    awk -v target="$FUZZ_TARGET" '/^cpu / { cpu += $2 + $3 } /^stat::number_of_executed/ { runs += $2 }
        /^#.* cov: / { edges = $4 } /^SUMMARY/ { findings++ }
        END { printf "%s: %d CPU seconds, %d inputs, %d edges, %d findings\n", target, cpu, runs, edges, findings }' "$work/log"
done
