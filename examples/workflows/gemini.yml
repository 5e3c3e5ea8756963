# One pass with Gemini. Needs the secret GEMINI_API_KEY.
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
      pull-requests: write
      actions: read
      checks: read
      issues: read
      statuses: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          persist-credentials: false
          # Gemini CLI takes settings and instructions from these, and a pull request can change them.
          sparse-checkout-cone-mode: false
          sparse-checkout: |
            /*
            !/.agents
            !/.env
            !/.gemini
            !/gemini-artifacts
            !GEMINI.md
      - id: prepare
        uses: OWNER/review-action@0000000000000000000000000000000000000000
        with:
          phase: prepare
      - id: model
        if: steps.prepare.outputs.should_review == 'true'
        continue-on-error: true
        timeout-minutes: 25
        uses: google-github-actions/run-gemini-cli@f77273f4c914e4bf38440cf36a0369cb64a37489 # v0.1.22
        env:
          GEMINI_CLI_TRUST_WORKSPACE: "true"
        with:
          gemini_api_key: ${{ secrets.GEMINI_API_KEY }}
          gemini_cli_version: 0.72.0
          gemini_model: gemini-3.1-pro-preview
          prompt: ${{ steps.prepare.outputs.prompt }}
          # This action approves every tool call, so tools.core is the only limit.
          # Ignore files are off so that they cannot hide .review-action/ from the model.
          settings: |
            {
              "tools": { "core": ["read_file", "grep_search", "glob", "list_directory"] },
              "context": { "fileFiltering": { "respectGitIgnore": false, "respectGeminiIgnore": false } }
            }
      # Also after a skip or a failure: post reports failures and keeps the verdict current.
      - id: post
        if: ${{ !cancelled() }}
        uses: OWNER/review-action@0000000000000000000000000000000000000000
        with:
          phase: post
          answer_file: gemini-artifacts/stdout.log
