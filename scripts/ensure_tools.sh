#!/bin/sh
# Put actionlint and Node.js, which the tests need and PyPI lacks, into the folder given, unless PATH has them.
set -eu
prefix=$(pwd)/$1
wanted=
command -v actionlint >/dev/null || wanted="actionlint=1.7.12"
command -v npm >/dev/null || wanted="$wanted nodejs"
[ -n "$wanted" ] || exit 0

for installer in micromamba mamba conda; do
    if command -v "$installer" >/dev/null; then
        # shellcheck disable=SC2086
        exec "$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge $wanted
    fi
done
echo "The tests need: $wanted. Install that, or micromamba, which can then fetch it." >&2
exit 2
