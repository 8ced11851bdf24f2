#!/usr/bin/env bash
# Copies libraries, with their licences, into an installed Cairn.
#   bundle.sh libtorch LIBTORCH PREFIX      LibTorch, and what it needs from its own folder
#   bundle.sh system QT_PLUGINS PREFIX      Qt, and what else the programs need from this system
set -euo pipefail

what=$1 from=$2 prefix=$3
libraries=$prefix/lib/cairn
engine=$prefix/lib/cairn-engine/libcairn_engine.so
licences=$prefix/share/doc/cairn/licences
mkdir -p "$libraries" "$licences"

# Prints the path of every library that these files load.
needs() {
    ldd "$@" | sed -n 's/.* => \(.*\) (0x.*/\1/p' | sort -u
}

bundle_libtorch() {
    local library record package name
    local -A copied
    while IFS= read -r library; do
        [[ $library == "$from"/* ]] || continue
        cp -L "$library" "$libraries/"
        copied[$(realpath "$library")]=${library##*/}
        while IFS= read -r record; do
            package=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$record")
            [[ ! -d $package/info/licenses ]] || cp -rT "$package/info/licenses" "$licences/$(basename "$record" .json)"
        done < <(grep -lsF "\"lib/$(basename "$(realpath "$library")")\"" "$from"/conda-meta/*.json)
    done < <(echo "$from/lib/libtorch_cpu.so" && needs "$from"/lib/libtorch_{cpu,cuda}*.so 2>/dev/null)
    # One library can be asked for by several names, as OpenBLAS and OpenMP are, and must be loaded only once.
    for name in $(find "$libraries" "$engine" "$prefix"/bin/cairn* -type f -exec patchelf --print-needed {} \; | sort -u); do
        [[ -e $libraries/$name || ! -e $from/lib/$name ]] ||
            ln -s "${copied[$(realpath "$from/lib/$name")]}" "$libraries/$name"
    done
    # GCC's libraries keep their licence in the prefix, and LibTorch's own builds beside lib/.
    [[ ! -d $from/share/licenses ]] || cp -r "$from/share/licenses/." "$licences/"
    find "$from" -maxdepth 1 \( -name 'LICENSE*' -o -name 'NOTICE*' \) -exec cp {} "$licences/" \;
}

# Every desktop has these, and they must match its drivers and its configuration.
belongs_to_the_host='/(ld-linux|lib(c|m|dl|rt|pthread|resolv|GL|GLX|EGL|OpenGL|GLdispatch|X11|X11-xcb|xcb|Xau|Xdmcp|wayland-client|fontconfig|freetype|expat|dbus-1|systemd)\.so)'

bundle_system() {
    local plugin library package
    for plugin in platforms/libq{xcb,offscreen,wayland-generic}.so imageformats/libq{gif,svg,tiff,webp}.so iconengines/libqsvgicon.so \
        platforminputcontexts/libcomposeplatforminputcontextplugin.so wayland-shell-integration/libxdg-shell.so; do
        install -D -m 644 "$from/$plugin" "$libraries/plugins/$plugin"
        # shellcheck disable=SC2016 # The loader expands it.
        patchelf --set-rpath '$ORIGIN/../..' "$libraries/plugins/$plugin"
    done
    printf '[Paths]\nPlugins = ../lib/cairn/plugins\n' >"$prefix/bin/qt.conf"
    while IFS= read -r library; do
        [[ ! -e $libraries/${library##*/} ]] || continue
        cp -L "$library" "$libraries/"
        # shellcheck disable=SC2016
        patchelf --set-rpath '$ORIGIN' "$libraries/${library##*/}"
        package=$(dpkg-query -S "*/$(basename "$(realpath "$library")")" | sed -n '1s/:.*//p')
        install -D -m 644 "/usr/share/doc/$package/copyright" "$licences/$package/copyright"
    done < <(needs "$prefix"/bin/cairn* "$engine" "$libraries"/plugins/*/*.so | grep -vE "$belongs_to_the_host")
    cp -rL /usr/share/common-licenses "$licences/"
}

"bundle_$what"
