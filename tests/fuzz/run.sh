#!/usr/bin/env bash
# Fuzzes the checkpoint readers on one core, under AddressSanitizer and UndefinedBehaviorSanitizer.
# Needs Clang with its runtime (Debian: clang, libclang-rt-dev), and what `./dev test` has set up.
set -euo pipefail

seconds=${1:?usage: tests/fuzz/run.sh SECONDS [LIBFUZZER OPTION...]}
shift
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build-fuzz

flags="-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all"
flags+=" -D_GLIBCXX_ASSERTIONS -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
cmake -S "$root" -B "$build" -G Ninja -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_FLAGS="$flags"
cmake --build "$build" --parallel "$(nproc)" --target checkpoint_fuzzer

mkdir -p "$build/corpus" "$build/seeds"
"$root/.deps/python/bin/python" -B "$root/tests/checkpoint/oracle.py" seeds "$build/seeds"
exec "$build/bin/checkpoint_fuzzer" -max_total_time="$seconds" -max_len=8192 -timeout=10 -print_final_stats=1 \
    -artifact_prefix="$build/" "$@" "$build/corpus" "$build/seeds"
