# Scores submissions on the private splits. The environment `test-set` holds the secret AGE_KEY,
# and its required reviewers approve each job.
name: Score on the test set

on:
  workflow_dispatch:
    inputs:
      submissions:
        description: The ids to admit, with spaces between them. Leave it empty to rebuild.
        type: string
      shards:
        description: How many jobs share the cases.
        type: string
        default: "1"

permissions: {}

concurrency:
  group: test-set

jobs:
  record:
    runs-on: ubuntu-24.04
    environment: test-set
    permissions:
      actions: read
      contents: write
    outputs:
      attempt: ${{ steps.record.outputs.attempt }}
      commit: ${{ steps.record.outputs.commit }}
      shards: ${{ steps.record.outputs.shards }}
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          # The branch's tip, so that a second attempt sees the first one's entries.
          ref: ${{ github.ref }}
      - run: bash .github/scripts/install.sh
      - id: record
        run: bash .github/scripts/record.sh
        env:
          AGE_KEY: ${{ secrets.AGE_KEY }}
          GH_TOKEN: ${{ github.token }}
          SHARDS: ${{ inputs.shards }}
          SUBMISSIONS: ${{ inputs.submissions }}

  score:
    needs: record
    runs-on: ubuntu-24.04
    environment: test-set
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.record.outputs.shards) }}
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          ref: ${{ needs.record.outputs.commit }}
          persist-credentials: false
      - run: bash .github/scripts/install.sh
      - uses: actions/cache/restore@5a3ec84eff668545956fd18022155c47e93e2684 # v4.2.3
        with:
          path: ${{ runner.temp }}/sealed
          key: tables-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: tables-${{ matrix.shard }}-
      - run: bash .github/scripts/score.sh
        # Under the job's six hours, so that what was scored is kept for the next run.
        timeout-minutes: 330
        env:
          AGE_KEY: ${{ secrets.AGE_KEY }}
          RECORDED_ATTEMPT: ${{ needs.record.outputs.attempt }}
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ inputs.shards }}
      - run: bash .github/scripts/seal.sh "shard-$SHARD" cache problems.txt
        if: always()
        env:
          AGE_KEY: ${{ secrets.AGE_KEY }}
          SHARD: ${{ matrix.shard }}
      - uses: actions/cache/save@5a3ec84eff668545956fd18022155c47e93e2684 # v4.2.3
        if: always()
        with:
          path: ${{ runner.temp }}/sealed
          key: tables-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/sealed/shard-${{ matrix.shard }}.tar.age
          overwrite: true
          retention-days: 30

  publish:
    needs: [record, score]
    runs-on: ubuntu-24.04
    environment: test-set
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          ref: ${{ needs.record.outputs.commit }}
      - run: bash .github/scripts/install.sh
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          pattern: shard-*
          merge-multiple: true
          path: ${{ runner.temp }}/sealed
      - run: bash .github/scripts/publish.sh
        env:
          AGE_KEY: ${{ secrets.AGE_KEY }}
          RECORDED_ATTEMPT: ${{ needs.record.outputs.attempt }}
      - run: bash .github/scripts/seal.sh problems problems.txt
        if: always()
        env:
          AGE_KEY: ${{ secrets.AGE_KEY }}
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        if: always()
        with:
          name: problems
          path: ${{ runner.temp }}/sealed/problems.tar.age
          overwrite: true
          retention-days: 30

  # A push with the workflow's own token starts no other workflow.
  pages:
    needs: publish
    uses: ./.github/workflows/pages.yml
    permissions:
      contents: read
      id-token: write
      pages: write
