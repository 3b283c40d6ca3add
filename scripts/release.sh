#!/bin/sh
# Publish the image, and tag a commit whose action.yml runs it by digest; the same for the slim image.
# The branch keeps building the Dockerfile.
set -eu
version=$(sed -n 's/^__version__ = "\(.*\)"$/\1/p' evaluator/__init__.py)
tag=v$version
image=ghcr.io/$(printf %s "$GITHUB_REPOSITORY" | tr '[:upper:]' '[:lower:]')
if [ -n "$(git ls-remote --tags origin "refs/tags/$tag")" ]; then
    echo "$tag has been released. Raise __version__ in evaluator/__init__.py." >&2
    exit 2
fi

label=org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
docker build --label "$label" --tag "$image:$version" .
docker build --label "$label" --tag "$image:$version-slim" --build-arg SLIM=true .
docker run --rm --network none --volume "$PWD/examples:/examples:ro" --entrypoint python "$image:$version" \
    /examples/demo.py /tmp/reports

printf %s "$GH_TOKEN" | docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin
docker push "$image:$version"
docker push "$image:$version-slim"
docker logout ghcr.io

source=$(git rev-parse HEAD)
set --
for kind in -slim ""; do
    pinned=$(docker inspect --format '{{index .RepoDigests 0}}' "$image:$version$kind")
    # The runner pulls an action's image without credentials.
    if ! docker manifest inspect "$pinned" >/dev/null; then
        echo "Nobody else can pull $image. Make the package public in its settings, and run this again." >&2
        exit 2
    fi
    git switch --quiet --detach "$source"
    git show HEAD:action.yml | sed "s|^  image: Dockerfile|  image: docker://$pinned|" > action.yml
    git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
        commit --quiet --message "Release $version$kind" action.yml
    commit=$(git rev-parse HEAD)
    set -- "$@" "$commit:refs/tags/$tag$kind" "+$commit:refs/tags/${tag%%.*}$kind"
done
gh auth setup-git
git push --quiet --atomic origin "$@"
gh release create "$tag" --verify-tag --generate-notes
