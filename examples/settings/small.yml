# The settings of review-action, in .github/review.yml. Every key is optional.
# Reviews read this file from the base branch, so a change counts once it is merged.

instructions: |
  Leave formatting and import order to the linters.

# Listed, but not reviewed. Lock files and generated files are left out already.
ignore:
  - "*.snap"

rules:
  - id: regression-test
    text: A bug fix comes with a test that fails without it.
    severity: convention
