# The linters. Sourced by ./dev, which sets $root and $deps and has built the tree.
# shellcheck shell=bash

tracked() {
    git ls-files -z --cached --others --exclude-standard -- "$@"
}

# Prints the C++ sources that were compiled again since clang-tidy last passed them.
untidied_sources() {
    local source stamp
    tracked '*.cpp' | while IFS= read -r -d '' source; do
        stamp="build/tidy/$source"
        [[ $stamp -nt $source && $stamp -nt .clang-tidy &&
            -z $(find build -path "*.dir/*${source##*/}.o" -newer "$stamp" -print -quit) ]] ||
            printf '%s\0' "$source"
    done
}

format_sources() {
    tracked '*.cpp' '*.h' | xargs -0 "${deps:?}/linters/bin/clang-format" -i
    "$deps/linters/bin/ruff" format --quiet .
}

lint_sources() {
    local tools="${deps:?}/linters/bin"
    tracked '*.cpp' '*.h' | xargs -0 "$tools/clang-format" --dry-run --Werror
    tracked '*.sh' dev .ci/run | xargs -0 "$tools/shellcheck" --external-sources
    "$tools/ruff" check --quiet .
    "$tools/ruff" format --quiet --check .
    tracked '*.py' ':!tests/' | xargs -0 -r "$deps/python/bin/mypy" --strict
    # shellcheck disable=SC2016 # The inner shell expands its own arguments.
    untidied_sources | xargs -0 -r -n 1 -P "$(nproc)" sh -c \
        '"$0" -p build --quiet "$1" && mkdir -p "build/tidy/${1%/*}" && touch "build/tidy/$1"' "$tools/clang-tidy"
    echo "dev: lint is clean"
}
