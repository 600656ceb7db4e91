#!/usr/bin/env bash
# Checks the submissions that a pull request changes. HEAD is its merge with the base branch.
set -euo pipefail

declare -A changed=()
git diff --name-only --no-renames -z HEAD^1 HEAD >"$RUNNER_TEMP/changed"
while IFS= read -r -d '' path; do
  if [[ ! $path =~ ^(submissions/[A-Za-z0-9][A-Za-z0-9._-]*)(/|$) ]]; then
    printf 'A submission may change only submissions/ID, not %q.\n' "$path" >&2
    echo "An id has letters, digits, '.', '_' and '-'." >&2
    exit 1
  fi
  changed[${BASH_REMATCH[1]}]=1
done <"$RUNNER_TEMP/changed"

status=0
for submission in "${!changed[@]}"; do
  if [[ -e $submission || -L $submission ]]; then
    voxtally check . "$submission" || status=1
  fi
done
exit $status
