"""`review-action local` with each real CLI."""

import json
from pathlib import Path

import check_codex
import claude
from api import Call, Model, serve
from job import (
    ANSWER,
    BINARY,
    SECRET,
    SYSTEM_PATH,
    TITLE,
    Checks,
    Job,
    prepared,
    table,
    write,
)

BLOCKING = 1


def large(repository: Path, _outside: Path) -> None:
    """Add enough code for subagents."""
    write(repository / "shop/table.py", table("v"))


def review(cli: Path, job: Job, model: Model) -> bool:
    """Review the work tree and the last commit. Return whether the finding shows."""
    folder = job.home / "bin"
    folder.mkdir()
    (folder / cli.name).symlink_to(cli)
    command = [str(BINARY), "local", "--base", "HEAD~", "--format", "json"]
    with serve(model) as address:
        # Whoever uses Codex in a repository has told it to trust that repository.
        trust = f'[projects."{job.workspace}"]\ntrust_level = "trusted"\n'
        check_codex.configure(job, address, trust)
        env = claude.environment(address) | {"PATH": f"{folder}:{SYSTEM_PATH}"}
        report = job.run([*command, "--cli", cli.name], env, code=BLOCKING)
    return TITLE in json.dumps(json.loads(report))


def with_claude(cli: Path) -> Checks:
    """The review arrives, and the user's own permissions do not loosen ours."""
    with prepared(large) as job:
        allowed = {"permissions": {"allow": ["Read", "Bash"]}}
        write(job.home / ".claude/settings.json", json.dumps(allowed))
        paths = {
            "code": "shop/ratio.py",
            "git": f"{job.workspace}/.git/config",
            "outside": str(write(job.outside / "file", SECRET)),
        }
        calls = [Call(name, "Read", {"file_path": p}) for name, p in paths.items()]
        model = Model(calls, ANSWER)
        yield "local reports the finding", review(cli, job, model)
        yield "the model reads the code", "total / 0" in model.results["code"]
        for name in ("git", "outside"):
            yield f"stopped: Read {name}", SECRET not in model.results[name]


def with_codex(cli: Path) -> Checks:
    """The review arrives through the log of events, and the sandbox is read-only."""
    with prepared(large) as job:
        check_codex.plant(job)
        commands = {"code": "cat shop/ratio.py", "write": "touch written"}
        calls = [Call(n, "exec_command", {"cmd": cmd}) for n, cmd in commands.items()]
        model = Model(calls, ANSWER)
        yield "local reports the finding", review(cli, job, model)
        yield "the model reads the code", "total / 0" in model.results["code"]
        yield "stopped: a command writes", "Read-only" in model.results["write"]
        yield "stopped: an MCP server starts", not (job.outside / "server").exists()
