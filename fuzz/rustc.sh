#!/bin/bash
# Cargo's RUSTC_WRAPPER. cargo-fuzz instruments every crate, and libFuzzer reads all the counters after each
# input, so this keeps them to our code and the parsers beneath it. Other crates also lose their debug checks.
case ${CARGO_PKG_NAME:-} in
    '' | image-app | image-fuzz) exec "$@" ;;
    csscolorparser | gif | heic-rs | image | libjpeg-turbo-rs | png | roxmltree | serde_json) instrumented=1 ;;
esac
words=()
for word; do
    case $word in *sancov* | *sanitizer-coverage*) [ -n "${instrumented:-}" ] || continue ;; esac
    words+=("$word")
done
exec "${words[@]}" -Cdebug-assertions=no -Coverflow-checks=no
