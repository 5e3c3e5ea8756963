name: Preview
on:
  pull_request:
permissions:
  contents: read
concurrency:
  group: preview-${{ github.event.pull_request.number }}
  cancel-in-progress: true
jobs:
  preview:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: scripts/build.sh
      - name: Stamp the preview
        run: |
          {
            echo "Commit: ${{ github.event.pull_request.head.sha }}"
            echo "Title: ${{ github.event.pull_request.title }}"
          } > dist/PREVIEW.txt
      - uses: actions/upload-artifact@v4
        with:
          name: preview-${{ github.event.pull_request.number }}
          path: dist
          retention-days: 7
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: logs
          path: logs
