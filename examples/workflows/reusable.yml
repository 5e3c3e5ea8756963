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
    uses: OWNER/review-action/.github/workflows/review.yml@0000000000000000000000000000000000000000
    # Only the posting job, which runs no model, gets the two writes.
    permissions: { contents: write, pull-requests: write, actions: read, checks: read, issues: read, statuses: read }
    secrets:
      anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
