#!/usr/bin/env bash
# Validates the packages in a folder, and trains the demo in each one's window: as an ordinary user, with an empty
# environment, under Xvfb. Run as root, it also hides the checkout.
set -euo pipefail

packages=$(realpath "${1:?usage: packaging/check_packages.sh FOLDER}")
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/an archive" "$scratch/home"
tar -xf "$packages"/cairn-*.tar.xz -C "$scratch/an archive" --strip-components 1
dpkg-deb -x "$packages"/cairn_*.deb "$scratch/deb"

share=$scratch/deb/usr/share
desktop-file-validate "$share"/applications/*.desktop
appstreamcli validate --no-net "$share"/metainfo/*.xml
XDG_DATA_DIRS=$share update-mime-database "$share/mime"

as_user=()
if ((EUID == 0)); then
    chmod 755 "$scratch"
    chown nobody "$scratch/home"
    # shellcheck disable=SC2016 # The inner shell expands its own arguments.
    as_user=(unshare --mount sh -c 'mount -t tmpfs hidden "$0" && exec "$@"' "$root"
        setpriv --reuid nobody --regid nogroup --clear-groups)
fi
cd "$scratch/home"
for prefix in "$scratch/an archive" "$scratch/deb/usr"; do
    run=${prefix##*/}
    "${as_user[@]}" env -i PATH=/usr/bin:/bin HOME="$PWD" xvfb-run -a \
        "$prefix/bin/cairn" --train --out "$run" --screenshot "$run.png" --quit
    test -s "$run.png"
    "${as_user[@]}" env -i "$prefix/bin/cairn-cli" verify "$run"
done
du -h "$packages"/cairn*.{deb,tar.xz}
