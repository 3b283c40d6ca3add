#!/bin/sh
# install_torch.sh PYTHON [index|local]: install the locked version of torch, built for the CPU.
# It comes from PyTorch's index, or from a wheel that pip is configured to find on disk; by default from either.
set -eu
python=$1
pin=$(grep '^torch==' "$(dirname "$0")/../requirements.lock")

# PyPI's build is for the CPU on macOS, but on Linux it brings gigabytes of CUDA.
if [ "$(uname -s)" != Linux ]; then
    exec "$python" -m pip install --no-deps "$pin"
fi
from_disk() { "$python" -m pip install --no-deps --no-index "$pin+cpu"; }
from_index() { "$python" -m pip install --no-deps --index-url https://download.pytorch.org/whl/cpu "$pin+cpu"; }

case ${2:-} in
    index) from_index ;;
    local) from_disk ;;
    "") from_disk 2>/dev/null || from_index ;;
    *) echo "Torch cannot come from '$2'. Say index or local." >&2; exit 2 ;;
esac
