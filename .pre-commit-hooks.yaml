- id: review-action
  name: review-action
  description: Reviews the commits that are being pushed, and stops the push on a blocking finding.
  entry: review-action local --committed
  language: rust
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
