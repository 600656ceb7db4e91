#!/usr/bin/env bash
# Pushes this run's entries to the ledger. It checks the predictions first, and the labels stay
# encrypted until the next job.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=common.sh
source .github/scripts/common.sh

[[ $SHARDS =~ ^[1-9][0-9]{0,2}$ && $SHARDS -le 256 ]] || die "Give from 1 to 256 shards."
read -ra ids <<<"$SUBMISSIONS"

approver=$(gh api "repos/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID/approvals" \
  --jq 'map(select(.state == "approved") | .user.login) | unique | join(", ")')
open_predictions
voxtally ledger record --approver "${approver:-$GITHUB_TRIGGERING_ACTOR (no review)}" \
  --private "$private" -- . "${ids[@]}"
git add ledger.json
[[ ! -d admitted ]] || git add admitted
commit "Record a use of the test set"
git push --quiet origin "HEAD:$GITHUB_REF"

{
  echo "attempt=$GITHUB_RUN_ATTEMPT"
  echo "commit=$(git rev-parse HEAD)"
  echo "shards=[$(seq --separator , "$SHARDS")]"
} >>"$GITHUB_OUTPUT"
