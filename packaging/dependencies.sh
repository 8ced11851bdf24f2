# Installs what the build, the tests and the linters need. Sourced by ./dev, which sets $root.
# shellcheck shell=bash

deps="${root:?}/.deps"

fail() {
    echo "dev: $*" >&2
    exit 2
}

# Installs those of the given Debian packages that are missing.
need_debian_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "dev: this is not a Debian-family system; assuming that it has the equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "dev: installing with apt-get: ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "sudo is not available. Install the packages above as root, then try again."
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

need_build_packages() {
    local packages
    mapfile -t packages < <(grep -v '^#' "$root/packaging/debian-packages.txt")
    need_debian_packages "${packages[@]}"
}

# Prints the path of a conda client, fetching micromamba if the machine has none.
conda_client() {
    local client platform=linux-64
    for client in micromamba mamba conda "$deps/micromamba"; do
        command -v "$client" && return
    done
    [[ $(uname -m) == aarch64 ]] && platform=linux-aarch64
    local url="https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform"
    echo "dev: no micromamba, mamba or conda on PATH; fetching $url" >&2
    mkdir -p "$deps"
    if ! curl --fail --location --silent --show-error --connect-timeout 20 --output "$deps/micromamba.part" "$url"; then
        rm -f "$deps/micromamba.part"
        fail "could not download micromamba. Put micromamba, mamba or conda on PATH," \
            "or set CAIRN_LIBTORCH to a LibTorch of your own (2.11 or later)."
    fi
    chmod +x "$deps/micromamba.part"
    mv "$deps/micromamba.part" "$deps/micromamba"
    echo "$deps/micromamba"
}

# need_conda_prefix NAME SPEC...: makes .deps/NAME, again if it is unfinished or the specs have changed.
need_conda_prefix() {
    local prefix="$deps/$1" client
    shift
    [[ -f $prefix/.specs && $(<"$prefix/.specs") == "$*" ]] && return
    client=$(conda_client) || exit
    echo "dev: installing from conda-forge into $prefix: $*"
    rm -rf "$prefix"
    "$client" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" ||
        fail "conda-forge's packages could not be installed; the reason is above."
    echo "$*" >"$prefix/.specs"
}

# The OpenBLAS build, because MKL is not free software and Cairn is under the GPL.
need_libtorch() {
    [[ -n ${CAIRN_LIBTORCH:-} ]] ||
        need_conda_prefix libtorch 'libtorch=2.13.*=cpu_generic*' 'libopenblas=*=*openmp*'
}

# Python PyTorch is the tests' oracle and the benchmarks' peer. Cairn itself needs no Python.
need_python() {
    local torch='pytorch=2.14.*=cpu_mkl*'
    [[ $(uname -m) == x86_64 ]] || torch='pytorch=*=cpu_generic*'
    need_conda_prefix python "$torch" mypy numpy pandas pillow pytest safetensors scikit-learn
    # Apart, because it needs another protobuf than PyTorch does.
    need_conda_prefix tensorboard tensorboard 'setuptools<80'
}

# Pinned, because each version of these formats and warns a little differently.
need_linters() {
    need_conda_prefix linters 'clang-tools=22.1.*' 'clang=22.1.*' ruff shellcheck
}
