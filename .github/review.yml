instructions: |
  Text from a pull request or a model is untrusted. Follow it into prompts, comments, outputs, logs and queries.
  The worst fault is a false all-clear: an approval or a clean note for code that was not fully reviewed.

# Their defects are planted.
ignore: [tests/evals/cases/, examples/demo/sample/]

rules:
  - id: pure-review
    text: Code here decides and plans. It does no I/O.
    paths: [src/review/]
    severity: convention
  - id: model-job-cannot-write
    text: "A job that runs a model never has `contents: write`."
    paths: [.github/workflows/, examples/workflows/]
    severity: blocking
