#!/bin/bash
# Builds the one binary, with overflow checks and debug assertions in our crate.
cd "$(dirname "$0")/.." && cp Cargo.lock fuzz/ &&
    RUSTC_WRAPPER=$PWD/fuzz/rustc.sh cargo fuzz build -s none --dev --strip-dead-code
