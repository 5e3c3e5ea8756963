# A two-pass review with Claude, in shards, for pull_request and merge_group events.
# examples/workflows/reusable.yml calls it. The caller sets the concurrency group.
#
#   prepare -> review (one job per shard) -> gate -> judge -> post
#
# Only review and judge run a model, and only post can write.
# `$/` is this repository at this file's commit, whoever owns it and whoever calls.
name: Reusable review

on:
  workflow_call:
    inputs:
      model:
        description: The Claude model, for both passes.
        type: string
        default: claude-opus-5
      mode:
        description: advisory (the default) or verdict.
        type: string
        default: ""
      config:
        description: YAML laid over the base branch's .github/review.yml.
        type: string
        default: ""
      fail_on:
        description: A comma list of blocking and unreviewed, for a required check.
        type: string
        default: ""
      debounce_seconds:
        description: How long to wait after a push for another one. The default is 60.
        type: string
        default: ""
      dry_run:
        description: Write only the job summary.
        type: boolean
        default: false
      app_client_id:
        description: The client ID of a GitHub App to review as. Goes with app_private_key.
        type: string
        default: ""
      runs_on:
        description: The label of a Linux runner with Docker.
        type: string
        default: ubuntu-24.04
    # None is required, because runs for forks and Dependabot have no secrets.
    secrets:
      anthropic_api_key:
        description: The key for the model steps.
        required: false
      app_private_key:
        description: The private key of the App that app_client_id names.
        required: false
    outputs:
      result:
        description: findings, clean, partial, skipped, superseded or failed.
        value: ${{ jobs.post.outputs.result }}
      verdict:
        description: approve, request_changes or none.
        value: ${{ jobs.post.outputs.verdict }}
      review_url:
        description: The address of the review.
        value: ${{ jobs.post.outputs.review_url }}

permissions: {}

jobs:
  prepare:
    runs-on: ${{ inputs.runs_on }}
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: read
      actions: read
      checks: read
      issues: read
      statuses: read
    env:
      HAS_APP_KEY: ${{ secrets.app_private_key != '' }}
    outputs:
      should_review: ${{ steps.prepare.outputs.should_review }}
      head_sha: ${{ steps.prepare.outputs.head_sha }}
      shards: ${{ steps.prepare.outputs.shards }}
    steps:
      - id: app
        if: env.HAS_APP_KEY == 'true'
        uses: actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3 # v3.1.1
        with:
          client-id: ${{ inputs.app_client_id }}
          private-key: ${{ secrets.app_private_key }}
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
        uses: $/.github/actions/review
        with:
          phase: prepare
          github_token: ${{ steps.app.outputs.token || github.token }}
          passes: 2
          mode: ${{ inputs.mode }}
          config: ${{ inputs.config }}
          fail_on: ${{ inputs.fail_on }}
          debounce_seconds: ${{ inputs.debounce_seconds }}
          dry_run: ${{ inputs.dry_run }}
      # Also after a failure, which post reports.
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
    runs-on: ${{ inputs.runs_on }}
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
        uses: $/.github/actions/review
        with:
          phase: load
          shard: ${{ matrix.shard }}
      - id: model
        continue-on-error: true
        timeout-minutes: 25
        uses: anthropics/claude-code-action@24dcd50c0568f0fc9e9211213a4fd2d9eb15c4e0 # v1.0.200
        with:
          anthropic_api_key: ${{ secrets.anthropic_api_key }}
          github_token: ${{ github.token }}
          prompt: ${{ steps.load.outputs.prompt }}
          claude_args: ${{ steps.load.outputs.claude_args }} --model ${{ inputs.model }}
          settings: ${{ steps.load.outputs.claude_settings }}
          allowed_bots: ${{ steps.load.outputs.allowed_bots }}
      # Fails without a usable answer, so that "Re-run failed jobs" tries this shard again.
      - id: collect
        uses: $/.github/actions/review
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

  # Runs when a shard has failed too. The review is then partial.
  gate:
    needs: [prepare, review]
    if: ${{ !cancelled() && needs.prepare.outputs.should_review == 'true' }}
    runs-on: ${{ inputs.runs_on }}
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: read
      actions: read
      checks: read
      issues: read
      statuses: read
    env:
      HAS_APP_KEY: ${{ secrets.app_private_key != '' }}
    outputs:
      should_review: ${{ steps.gate.outputs.should_review }}
      upload: ${{ steps.upload.outcome }}
    steps:
      - id: app
        if: env.HAS_APP_KEY == 'true'
        uses: actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3 # v3.1.1
        with:
          client-id: ${{ inputs.app_client_id }}
          private-key: ${{ secrets.app_private_key }}
          permission-contents: read
          permission-pull-requests: read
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
      - id: gate
        uses: $/.github/actions/review
        with:
          phase: gate
          github_token: ${{ steps.app.outputs.token || github.token }}
      # Under a new name, so that a shard that is run again starts from what prepare wrote.
      - id: upload
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: review-gate
          path: .review-action
          include-hidden-files: true
          if-no-files-found: error
          overwrite: true
          retention-days: 3

  judge:
    needs: [prepare, gate]
    if: ${{ !cancelled() && needs.gate.outputs.should_review == 'true' }}
    runs-on: ${{ inputs.runs_on }}
    timeout-minutes: 25
    permissions:
      contents: read
      pull-requests: read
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
          name: review-gate
          path: .review-action
      - id: load
        uses: $/.github/actions/review
        with:
          phase: load
      - id: model
        continue-on-error: true
        timeout-minutes: 10
        uses: anthropics/claude-code-action@24dcd50c0568f0fc9e9211213a4fd2d9eb15c4e0 # v1.0.200
        with:
          anthropic_api_key: ${{ secrets.anthropic_api_key }}
          github_token: ${{ github.token }}
          prompt: ${{ steps.load.outputs.prompt }}
          claude_args: ${{ steps.load.outputs.claude_args }} --model ${{ inputs.model }}
          settings: ${{ steps.load.outputs.claude_settings }}
          allowed_bots: ${{ steps.load.outputs.allowed_bots }}
      - id: collect
        uses: $/.github/actions/review
        with:
          phase: collect
          answer_file: ${{ steps.model.outputs.execution_file }}
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: review-judge
          path: .review-action/answers/gate.json
          include-hidden-files: true
          if-no-files-found: error
          overwrite: true
          retention-days: 3

  # Runs after a skip or a failure too: it reports failures and keeps the verdict current.
  post:
    needs: [prepare, review, gate, judge]
    if: ${{ !cancelled() }}
    runs-on: ${{ inputs.runs_on }}
    timeout-minutes: 20
    permissions:
      contents: write # Resolves fixed threads.
      pull-requests: write
      actions: read
      checks: read
      issues: read
      statuses: read
    env:
      HAS_APP_KEY: ${{ secrets.app_private_key != '' }}
    outputs:
      result: ${{ steps.post.outputs.result }}
      verdict: ${{ steps.post.outputs.verdict }}
      review_url: ${{ steps.post.outputs.review_url }}
    steps:
      - id: app
        if: env.HAS_APP_KEY == 'true'
        uses: actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3 # v3.1.1
        with:
          client-id: ${{ inputs.app_client_id }}
          private-key: ${{ secrets.app_private_key }}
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
      # Artifacts outlive an attempt. The conditions keep an earlier attempt's out.
      - if: needs.gate.outputs.upload == 'success'
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: review-gate
          path: .review-action
      - if: needs.judge.result == 'success'
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: review-judge
          path: .review-action/answers
      - id: post
        if: ${{ !cancelled() }}
        uses: $/.github/actions/review
        with:
          phase: post
          github_token: ${{ steps.app.outputs.token || github.token }}
      - if: ${{ !cancelled() && steps.post.outputs.usage_file != '' }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: review-usage
          path: ${{ steps.post.outputs.usage_file }}
          include-hidden-files: true
          if-no-files-found: warn
          overwrite: true
          retention-days: 14
