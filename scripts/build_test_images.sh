#!/bin/sh
# Build the Dockerfile, whole and slim, with buildah: that needs neither a Docker engine nor an image registry.
set -eu
cd "$(dirname "$0")/.."
[ "$(id -u)" = 0 ] || { echo "Building and running the image needs root. Use sudo." >&2; exit 2; }
if ! command -v buildah >/dev/null || ! command -v mmdebstrap >/dev/null || ! command -v ip >/dev/null; then
    apt-get update && apt-get install -y buildah mmdebstrap debian-archive-keyring iproute2
fi

base=localhost/chatbot-evaluator-base
if ! buildah inspect --type image "$base" >/dev/null 2>&1; then
    work=$(mktemp -d)
    mmdebstrap --variant=minbase --mode=root --include=ca-certificates bookworm "$work/base.tar"
    container=$(buildah from scratch)
    buildah add --quiet "$container" "$work/base.tar" /
    buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
    # The build reaches the package indexes as this machine does, perhaps through a mirror with its own certificate.
    if [ -n "${SSL_CERT_FILE:-}" ]; then
        buildah copy --quiet "$container" "$SSL_CERT_FILE" /etc/mirror.crt
        buildah config --env SSL_CERT_FILE=/etc/mirror.crt --env PIP_CERT=/etc/mirror.crt "$container"
    fi
    env | grep -E '^(HF_HUB_(DISABLE_XET|.*_TIMEOUT)|PIP_(FIND_LINKS|DEFAULT_TIMEOUT))=' | while read -r setting; do
        buildah config --env "$setting" "$container"
    done
    buildah commit --quiet --rm "$container" "$base"
    rm -r "$work"
fi

set -- --layers --isolation chroot --pull-never --build-arg BASE="$base"
if [ -d "${PIP_FIND_LINKS:-}" ]; then
    set -- "$@" --volume "$PIP_FIND_LINKS:$PIP_FIND_LINKS:ro" --build-arg TORCH=local
fi
buildah bud "$@" --tag chatbot-evaluator:test .
buildah bud "$@" --tag chatbot-evaluator:test-slim --build-arg SLIM=true .
for tag in test test-slim; do
    layers=$(mktemp -d)
    buildah push --quiet --compression-format gzip "chatbot-evaluator:$tag" "oci:$layers"
    unpacked=$(buildah images --format '{{.Size}}' "localhost/chatbot-evaluator:$tag")
    echo "chatbot-evaluator:$tag has $unpacked, and $(du -s --block-size=MB "$layers" | cut -f1) compressed"
    rm -r "$layers"
done
