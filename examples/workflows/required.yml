# The organisation's required workflow. It lives in one central repository, and ../ruleset.json
# runs it in the others. Needs the organisation secret ANTHROPIC_API_KEY.
name: Required review

# A ruleset ignores filters, and never fires on ready_for_review or labeled.
on:
  pull_request:
  merge_group: # Skipped, and passes. Without it a merge queue would wait for ever.

permissions: {}

concurrency:
  group: review-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: false # GitHub advises against cancelling a ruleset's runs.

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
      - id: prepare
        uses: OWNER/review-action@0000000000000000000000000000000000000000
        with:
          phase: prepare
          # Forks and Dependabot get no secrets, so they are skipped and pass.
          # To hold them back, use: blocking, unreviewed
          fail_on: blocking
          # These win over each repository's .github/review.yml.
          # Nothing runs when a draft is marked ready, so drafts are reviewed too.
          config: |
            drafts: true
            max_reviews: 30
      - id: model
        if: steps.prepare.outputs.should_review == 'true'
        continue-on-error: true
        timeout-minutes: 25
        uses: anthropics/claude-code-action@24dcd50c0568f0fc9e9211213a4fd2d9eb15c4e0 # v1.0.200
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          github_token: ${{ github.token }}
          prompt: ${{ steps.prepare.outputs.prompt }}
          claude_args: ${{ steps.prepare.outputs.claude_args }} --model claude-opus-5
          settings: ${{ steps.prepare.outputs.claude_settings }}
          allowed_bots: ${{ steps.prepare.outputs.allowed_bots }}
      # Also after a skip or a failure: post reports failures and keeps the verdict current.
      - id: post
        if: ${{ !cancelled() }}
        uses: OWNER/review-action@0000000000000000000000000000000000000000
        with:
          phase: post
          answer_file: ${{ steps.model.outputs.execution_file }}
      - if: ${{ !cancelled() && steps.post.outputs.usage_file != '' }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: review-usage
          path: ${{ steps.post.outputs.usage_file }}
          include-hidden-files: true
          if-no-files-found: warn
          overwrite: true
          retention-days: 14
