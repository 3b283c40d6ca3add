name: Release
on: workflow_dispatch
permissions: {}
concurrency: release
jobs:
  release:
    runs-on: ubuntu-latest
    permissions:
      contents: write # the tags and the release
      packages: write # the image
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: sh scripts/release.sh
        env:
          GH_TOKEN: ${{ github.token }}
