# shellcheck shell=bash
# What the jobs of the scoring workflow share. Decrypted files never enter the checkout.

private=$RUNNER_TEMP/private
sealed=$RUNNER_TEMP/sealed

die() {
  echo "$1" >&2
  exit 1
}

commit() {
  export GIT_AUTHOR_NAME='github-actions[bot]' GIT_COMMITTER_NAME='github-actions[bot]'
  export GIT_AUTHOR_EMAIL='41898282+github-actions[bot]@users.noreply.github.com'
  export GIT_COMMITTER_EMAIL=$GIT_AUTHOR_EMAIL
  git diff --cached --quiet || git commit --quiet --message "$1"
}

need_age() {
  : "${AGE_KEY:?Add this secret to the environment test-set.}"
  command -v age >/dev/null || { sudo apt-get -qq update && sudo apt-get -qq install age; }
  mkdir -p "$private" "$sealed"
}

# The messages of age and tar may name private files, so they are dropped.
decrypt() {
  age --decrypt --identity <(printenv AGE_KEY) "$1" 2>/dev/null
}

unpack() {
  decrypt "$1" | tar --extract --directory "$private" 2>/dev/null
}

# The entries' present predictions, and the copies of those that were admitted.
open_predictions() {
  local file
  need_age
  shopt -s nullglob
  for file in {submissions,admitted}/*/*.zip.age; do
    # A link could name a file of the runner's. voxtally refuses such an entry.
    [[ -f $file && ! -L $file ]] || continue
    mkdir -p "$private/${file%/*}"
    # What cannot be decrypted is left empty, and fails like any broken submission.
    decrypt "$file" >"$private/${file%.age}" || : >"$private/${file%.age}"
  done
}

open_private() {
  local file
  [[ $RECORDED_ATTEMPT == "$GITHUB_RUN_ATTEMPT" ]] ||
    die "The ledger has no entry for this attempt. Re-run all jobs."
  open_predictions
  unpack private.tar.age || die "private.tar.age cannot be opened with AGE_KEY."
  for file in "$sealed"/shard-*.tar.age; do
    unpack "$file" || echo "A stored shard cannot be opened, and is scored again." >&2
  done
}
