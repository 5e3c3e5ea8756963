# Written by scripts/manifests.py from the action.yml at the root.
name: review-action
description: Everything in an AI pull-request review except the thinking. Runs before and after your model step.
branding:
  icon: eye
  color: purple

# An empty input takes the binary's default. What prepare was given holds for the later phases.
inputs:
  phase:
    description: prepare, gate or post. Across jobs, also load and collect.
    required: true
    default: ""
  github_token:
    description: The token for GitHub's API. Give prepare, gate and post the same identity, since earlier reviews are recognised by it.
    default: ${{ github.token }}
  mode:
    description: advisory (the default) only comments. verdict approves or requests changes.
    default: ""
  passes:
    description: 1 (the default), or 2 when a gate follows the first model step.
    default: ""
  config:
    description: YAML laid over the base branch's .github/review.yml. Instructions and rules add up, and other keys replace.
    default: ""
  answer_file:
    description: A file with the model's answer, as JSON, JSON in a code fence, or an execution log.
    default: ""
  answer:
    description: The model's answer as text, for a model step that writes no file.
    default: ""
  debounce_seconds:
    description: How long prepare waits after a push for another one, less the time already gone. The default is 60.
    default: ""
  fail_on:
    description: A comma list of what makes post exit 1, from blocking (a blocking finding is outstanding) and unreviewed (this head is not fully reviewed). The default is neither.
    default: ""
  pr_number:
    description: The pull request to review, for events that name none.
    default: ""
  force:
    description: true reviews a patch that was already reviewed.
    default: ""
  dry_run:
    description: true writes the job summary and nothing to the pull request.
    default: ""
  shard:
    description: For load and collect, one number from prepare's shards. Leave it empty for the gate's model step.
    default: ""

outputs:
  should_review:
    description: true when the next model step is needed. From prepare and gate.
  skip_reason:
    description: Why the next model step is not needed. From prepare and gate.
  prompt:
    description: The prompt for the model step. From prepare, gate and load.
  prompt_file:
    description: The path of a file that holds the prompt. From prepare, gate and load.
  schema:
    description: The JSON Schema of the answer. From prepare, gate and load.
  schema_file:
    description: The path of a file that holds the schema. From prepare, gate and load.
  claude_args:
    description: For claude-code-action's claude_args, with read-only tools, the schema and the subagents. Append --model. From prepare, gate and load.
  claude_settings:
    description: For claude-code-action's settings. From prepare, gate and load.
  codex_args:
    description: For codex-action's codex-args, as a JSON array. From prepare, gate and load.
  allowed_bots:
    description: The bots that the model step should accept as its actor, as a comma list. From prepare, gate and load.
  context_dir:
    description: The folder with what the model may read beyond the prompt. From prepare.
  since_diff_file:
    description: The path of the changes since the last review. From prepare.
  depth:
    description: standard, deep or bounded. From prepare.
  review_cycle:
    description: Which review of the pull request this is, counting from 1. From prepare.
  head_sha:
    description: The commit under review. From prepare.
  shards:
    description: The shards as a JSON array for a job matrix, such as [1,2,3], or [] on a skip. From prepare.
  candidates_file:
    description: The path of the findings that the second model step judges. From gate.
  result:
    description: findings, clean, partial, skipped, superseded or failed. From post.
  verdict:
    description: approve, request_changes or none. From post.
  review_url:
    description: The address of the review. From post.
  findings_file:
    description: The path of the findings as JSON. From post.
  usage_file:
    description: The path of the usage record, which holds counts and cost and no transcript. From post.

runs:
  using: docker
  image: ../../../Dockerfile # zizmor: ignore[unpinned-images]
