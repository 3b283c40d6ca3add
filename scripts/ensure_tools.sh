#!/bin/sh
# ensure_tools.sh FOLDER [COMMAND PACKAGE]...: install from conda-forge the commands that PATH lacks.
set -euf
prefix=$(pwd)/$1
shift
wanted=
while [ $# -gt 0 ]; do
    command -v "$1" >/dev/null || wanted="$wanted $2"
    shift 2
done
[ -n "$wanted" ] || exit 0

for installer in micromamba mamba conda; do
    if command -v "$installer" >/dev/null; then
        # shellcheck disable=SC2086
        exec "$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge $wanted
    fi
done
echo "The tests need$wanted. Install that, or micromamba, which can then fetch it." >&2
exit 2
