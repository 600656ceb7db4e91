#!/usr/bin/env bash
# Builds the leaderboard from the shards' tables, and pushes it with its receipts.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=common.sh
source .github/scripts/common.sh

open_private
voxtally leaderboard . --private "$private" --cache "$private/cache"
git add leaderboard.json
[[ ! -d receipts ]] || git add receipts
commit "Rebuild the leaderboard"
git pull --quiet --rebase origin "$GITHUB_REF"
git push --quiet origin "HEAD:$GITHUB_REF"
