# Reviews this repository's pull requests with the code that they propose.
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
    uses: $/.github/workflows/review.yml
    permissions:
      contents: write
      pull-requests: write
      actions: read
      checks: read
      issues: read
      statuses: read
    secrets:
      anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
