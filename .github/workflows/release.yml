# A tag such as v0.1.0 becomes a draft release with the files of scripts/package.
name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  # Starts from no cache, and cannot write to the repository.
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
      - name: Build the release and test it outside the checkout
        run: scripts/test cli parity install python
      - name: Check that the tag is the version in CMakeLists.txt
        run: test -f "build/dist/voxtally-${GITHUB_REF_NAME#v}.tgz"
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with:
          name: dist
          path: build/dist
          if-no-files-found: error

  # Can write, and runs none of the repository's code.
  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          name: dist
      - run: sha256sum --check SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes voxtally-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
