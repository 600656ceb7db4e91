#!/usr/bin/env bash
# Puts the release that .github/evaluator.env pins on the PATH of the later steps.
set -euo pipefail
# shellcheck source=/dev/null
source .github/evaluator.env
: "${VOXTALLY_URL:?Set it in .github/evaluator.env.}"
: "${VOXTALLY_SHA256:?Set it in .github/evaluator.env.}"

archive=$RUNNER_TEMP/voxtally.tar.gz
curl --fail --silent --show-error --location --retry 3 --output "$archive" "$VOXTALLY_URL"
echo "$VOXTALLY_SHA256  $archive" | sha256sum --check --quiet
mkdir "$RUNNER_TEMP/voxtally"
tar --extract --gzip --file "$archive" --directory "$RUNNER_TEMP/voxtally" --strip-components 1
echo "$RUNNER_TEMP/voxtally/bin" >>"$GITHUB_PATH"
