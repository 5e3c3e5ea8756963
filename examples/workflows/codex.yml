# One pass with Codex. Needs the secret OPENAI_API_KEY.
# Codex's action takes Docker away from the rest of its job, so post has a job of its own.
name: Review

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review]

permissions: {}

concurrency:
  group: review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    permissions:
      contents: read
      pull-requests: read
      actions: read
      checks: read
      issues: read
      statuses: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          persist-credentials: false
      - id: prepare
        uses: OWNER/review-action@0000000000000000000000000000000000000000
        with:
          phase: prepare
      # A failure fails this job, so that "Re-run failed jobs" asks the model again.
      - id: model
        if: steps.prepare.outputs.should_review == 'true'
        timeout-minutes: 25
        uses: openai/codex-action@e0fdf01220eb9a88167c4898839d273e3f2609d1 # v1.8
        with:
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
          codex-version: 0.177.4
          model: gpt-5.6-sol
          sandbox: read-only
          prompt-file: ${{ steps.prepare.outputs.prompt_file }}
          output-schema-file: ${{ steps.prepare.outputs.schema_file }}
          codex-args: ${{ steps.prepare.outputs.codex_args }}
          allow-bot-users: ${{ steps.prepare.outputs.allowed_bots }}
          # prepare has just emptied this folder, so the pull request cannot have put an answer here.
          output-file: .review-action/codex-answer.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: review-state
          path: .review-action
          include-hidden-files: true
          if-no-files-found: error
          overwrite: true
          retention-days: 3

  # No model runs here, so this job may have contents: write, which resolves fixed threads.
  post:
    needs: review
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
      pull-requests: write
      actions: read
      checks: read
      issues: read
      statuses: read
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: review-state
          path: .review-action
      - id: post
        if: ${{ !cancelled() }}
        uses: OWNER/review-action@0000000000000000000000000000000000000000
        with:
          phase: post
          answer_file: .review-action/codex-answer.json
