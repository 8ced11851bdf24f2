#!/usr/bin/env bash
# Fuzzes the readers of checkpoints, or of Python source, on one core, under AddressSanitizer and UndefinedBehaviorSanitizer.
# Needs Clang 19 or later as $CXX, with its runtime (Debian: clang-19, libclang-rt-19-dev), and
# what `./dev test` has set up.
set -euo pipefail

reader=${1:-}
seconds=${2:?usage: tests/fuzz/run.sh checkpoint|source SECONDS [LIBFUZZER OPTION...]}
shift 2
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build-fuzz

flags="-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all"
flags+=" -D_GLIBCXX_ASSERTIONS -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
cmake -S "$root" -B "$build" -G Ninja -DCMAKE_CXX_COMPILER="${CXX:-clang++-19}" -DCMAKE_CXX_FLAGS="$flags"
cmake --build "$build" --parallel "$(nproc)" --target "${reader}_fuzzer"

seeds=$build/$reader/seeds
mkdir -p "$build/$reader/corpus" "$seeds"
if [[ $reader == checkpoint ]]; then
    "$root/.deps/python/bin/python" -B "$root/tests/checkpoint/oracle.py" seeds "$seeds"
else
    cat "$root/tests/bench/networks.py" "$root"/resources/presets/*.py | csplit -sz -f "$seeds/" - '/^class /' '{*}'
fi
exec "$build/bin/${reader}_fuzzer" -max_total_time="$seconds" -max_len=8192 -timeout=10 -print_final_stats=1 \
    -artifact_prefix="$build/" "$@" "$build/$reader/corpus" "$seeds"
