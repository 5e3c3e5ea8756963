# Approves or requests changes as a GitHub App. The model's job sees neither the App's key nor a write token.
# Needs the variable REVIEW_APP_CLIENT_ID, and the secrets REVIEW_APP_PRIVATE_KEY and ANTHROPIC_API_KEY.
# Forks and Dependabot get no secrets. There github.token stands in, and the review is skipped.
name: Review

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review]

permissions: {}

concurrency:
  group: review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  prepare:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: read
      actions: read
      checks: read
      issues: read
      statuses: read
    env:
      HAS_APP_KEY: ${{ secrets.REVIEW_APP_PRIVATE_KEY != '' }}
    outputs:
      should_review: ${{ steps.prepare.outputs.should_review }}
      head_sha: ${{ steps.prepare.outputs.head_sha }}
      shards: ${{ steps.prepare.outputs.shards }}
    steps:
      # Earlier reviews are recognised by their author, so prepare reads as the App too.
      - id: app
        if: env.HAS_APP_KEY == 'true'
        uses: actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3 # v3.1.1
        with:
          client-id: ${{ vars.REVIEW_APP_CLIENT_ID }}
          private-key: ${{ secrets.REVIEW_APP_PRIVATE_KEY }}
          permission-contents: read
          permission-pull-requests: read
          permission-actions: read
          permission-checks: read
          permission-issues: read
          permission-statuses: read
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          persist-credentials: false
      - id: prepare
        uses: OWNER/review-action@0000000000000000000000000000000000000000
        with:
          phase: prepare
          github_token: ${{ steps.app.outputs.token || github.token }}
          mode: verdict
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: review-state
          path: .review-action
          include-hidden-files: true
          if-no-files-found: error
          overwrite: true
          retention-days: 3

  review:
    needs: prepare
    if: needs.prepare.outputs.should_review == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    permissions:
      contents: read
      pull-requests: read
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.prepare.outputs.shards) }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ needs.prepare.outputs.head_sha }}
          persist-credentials: false
          # The download must not land on files or links from the pull request.
          sparse-checkout-cone-mode: false
          sparse-checkout: |
            /*
            !/.review-action
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: review-state
          path: .review-action
      - id: load
        uses: OWNER/review-action@0000000000000000000000000000000000000000
        with:
          phase: load
          shard: ${{ matrix.shard }}
      - id: model
        continue-on-error: true
        timeout-minutes: 25
        uses: anthropics/claude-code-action@24dcd50c0568f0fc9e9211213a4fd2d9eb15c4e0 # v1.0.200
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          github_token: ${{ github.token }}
          prompt: ${{ steps.load.outputs.prompt }}
          claude_args: ${{ steps.load.outputs.claude_args }} --model claude-opus-5
          settings: ${{ steps.load.outputs.claude_settings }}
          allowed_bots: ${{ steps.load.outputs.allowed_bots }}
      # Fails without a usable answer, so that "Re-run failed jobs" tries this shard again.
      - id: collect
        uses: OWNER/review-action@0000000000000000000000000000000000000000
        with:
          phase: collect
          shard: ${{ matrix.shard }}
          answer_file: ${{ steps.model.outputs.execution_file }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: review-shard-${{ matrix.shard }}
          path: .review-action/answers/shard-${{ matrix.shard }}.json
          include-hidden-files: true
          if-no-files-found: ignore
          overwrite: true
          retention-days: 3

  post:
    needs: [prepare, review]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: read
      actions: read
      checks: read
      issues: read
      statuses: read
    env:
      HAS_APP_KEY: ${{ secrets.REVIEW_APP_PRIVATE_KEY != '' }}
    steps:
      # contents: write resolves fixed threads.
      - id: app
        if: env.HAS_APP_KEY == 'true'
        uses: actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3 # v3.1.1
        with:
          client-id: ${{ vars.REVIEW_APP_CLIENT_ID }}
          private-key: ${{ secrets.REVIEW_APP_PRIVATE_KEY }}
          permission-contents: write
          permission-pull-requests: write
          permission-actions: read
          permission-checks: read
          permission-issues: read
          permission-statuses: read
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: review-state
          path: .review-action
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: review-shard-*
          merge-multiple: true
          path: .review-action/answers
      - id: post
        if: ${{ !cancelled() }}
        uses: OWNER/review-action@0000000000000000000000000000000000000000
        with:
          phase: post
          github_token: ${{ steps.app.outputs.token || github.token }}
