#!/usr/bin/env bash
# Scores one shard's cases into the cache.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=common.sh
source .github/scripts/common.sh

open_private
voxtally leaderboard . --private "$private" --cache "$private/cache" --shard "$SHARD/$SHARDS"
