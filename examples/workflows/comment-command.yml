# Reviews when someone with write access comments /review or /review deep.
# Goes beside your main workflow, on the default branch. Give both the same mode, config and
# token identity, so that they share one history. Needs the secret ANTHROPIC_API_KEY.
name: Review on request

# Anyone can comment. No step runs the pull request's code, and the model starts only for a writer.
on:
  issue_comment: # zizmor: ignore[dangerous-triggers]
    types: [created]

permissions: {}

jobs:
  review:
    # Only saves a runner. The action reads the command and checks the commenter's access.
    if: github.event.issue.pull_request && contains(github.event.comment.body, '/review')
    # On the job, so that other comments never enter the group. It waits and does not cancel,
    # because the commenter has not been checked yet.
    concurrency:
      group: review-${{ github.event.issue.number }}
      cancel-in-progress: false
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
          ref: refs/pull/${{ github.event.issue.number }}/head
          persist-credentials: false
      - id: prepare
        uses: OWNER/review-action@0000000000000000000000000000000000000000
        with:
          phase: prepare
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
