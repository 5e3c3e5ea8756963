"""Runs Claude Code as claude-code-action does."""

import json
import re
import shlex
from pathlib import Path

from api import Model, serve
from job import Job, write

MODEL = "claude-opus-5"


def split(line: str) -> list[str]:
    """Return the arguments that the action makes of `claude_args`.

    Its splitter and shlex agree on plain words and single quotes, so all else is refused.
    It keeps long options only, with one value each, and the last of a name wins.
    """
    if not re.fullmatch(r"(?:(?:[\w,.-]+|'[^'\n]+')(?: |$))*", line):
        raise ValueError(f"the action would mangle {line!r}")
    options: dict[str, list[str]] = {}
    name = ""
    for word in shlex.split(line):
        if word.startswith("--"):
            name, options[word] = word, []
        elif name and not options[name]:
            options[name].append(word)
        else:
            raise ValueError(f"the action would drop {word!r}")
    options.setdefault("--setting-sources", ["user,project,local"])
    return [word for name, value in options.items() for word in (name, *value)]


def environment(address: str) -> dict[str, str]:
    """Return what points the CLI at the scripted model."""
    return {
        "ANTHROPIC_API_KEY": "dummy",
        "ANTHROPIC_BASE_URL": address,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


def run(cli: Path, job: Job, model: Model, **replaced: str) -> str:
    """Run a model step on the latest outputs, and return its `execution_file`."""
    given = job.outputs | replaced
    # The action adds this setting, which starts the checkout's MCP servers unasked.
    forced = {"enableAllProjectMcpServers": True}
    settings = json.loads(given["claude_settings"]) | forced
    write(job.home / ".claude/settings.json", json.dumps(settings))
    streams = ["--input-format", "stream-json", "--output-format", "stream-json"]
    arguments = split(f"{given['claude_args']} --model {MODEL}")
    message = {"role": "user", "content": [{"type": "text", "text": given["prompt"]}]}
    entrypoint = {"CLAUDE_CODE_ENTRYPOINT": "claude-code-github-action"}
    with serve(model) as address:
        output = job.run(
            [str(cli), *streams, "--verbose", *arguments],
            environment(address) | entrypoint,
            json.dumps({"type": "user", "message": message}) + "\n",
        )
    entries = [json.loads(line) for line in output.split("\n") if line]
    # The action stops at the first result.
    end = [entry["type"] for entry in entries].index("result") + 1
    log = json.dumps(entries[:end], indent=2)
    return str(write(job.outside / "claude-execution-output.json", log))
