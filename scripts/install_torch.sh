#!/bin/sh
# Install the locked version of torch, built for the CPU, into the Python given as the argument.
set -eu
python=$1
pin=$(grep '^torch==' "$(dirname "$0")/../requirements.lock")

# PyPI's build is for the CPU on macOS, but on Linux it brings gigabytes of CUDA.
if [ "$(uname -s)" != Linux ]; then
    exec "$python" -m pip install --no-deps "$pin"
fi
# First any wheel that pip is configured to find on disk.
"$python" -m pip install --no-deps --no-index "$pin+cpu" 2>/dev/null ||
    "$python" -m pip install --no-deps --index-url https://download.pytorch.org/whl/cpu "$pin+cpu"
