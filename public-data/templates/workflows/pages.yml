# Scores the public splits and deploys the site. The private boards are taken as they were
# published, so it needs no secret.
name: Deploy the site

on:
  push:
    branches: [main]
  workflow_call:
  workflow_dispatch:

permissions: {}

jobs:
  build:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          # The branch's tip, which has what the scoring workflow has just pushed.
          ref: ${{ github.ref }}
          persist-credentials: false
      - run: bash .github/scripts/install.sh
      - run: voxtally leaderboard .
      - run: voxtally site . --out "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@7b1f4a764d45c48632c6b24a0339c27f5614fb0b # v4.0.0
        with:
          path: ${{ runner.temp }}/site

  deploy:
    needs: build
    runs-on: ubuntu-24.04
    concurrency:
      group: pages
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@d6db90164ac5ed86f2b6aed7e0febac5b3c0c03e # v4.0.5
