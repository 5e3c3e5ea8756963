"""Check our arguments and our log reader against the real model CLIs.

Run it with `python3 scripts/models`. It needs Linux, npm, git, `unshare` and `ip`, and no API key.
It installs the CLIs into .cache/, and runs them in a network namespace that has only loopback.
"""

import argparse
import os
import socket
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import check_claude
import check_codex
import check_local
from job import ROOT, Checks

# The Claude action's pin, a later release, and the examples' Codex.
DEFAULT_CLIS = ["claude@2.1.240", "claude@2.1.358", "codex@0.177.4"]
# Each CLI's package, and where below node_modules its native binary lands.
PACKAGES = {
    "claude": ("@anthropic-ai/claude-code", "@anthropic-ai/claude-code-linux-*/claude"),
    "codex": ("@openai/codex", "@openai/codex-linux-*/vendor/*/bin/codex"),
}
GROUPS: dict[str, list[Callable[[Path], Checks]]] = {
    "claude": [
        check_claude.two_passes,
        check_claude.lockdown,
        check_claude.coverage,
        check_local.with_claude,
    ],
    "codex": [check_codex.two_passes, check_codex.lockdown, check_local.with_codex],
}


def folder(cli: str) -> Path:
    """Return where a CLI is installed."""
    return ROOT / ".cache/models" / cli


def install(cli: str) -> None:
    """Fetch a CLI. Its install scripts do not run, since they would have the network."""
    name, _, version = cli.partition("@")
    if name not in PACKAGES or not version:
        sys.exit(f"'{cli}' is neither claude@VERSION nor codex@VERSION")
    npm = ["npm", "install", "--ignore-scripts", "--loglevel", "error", "--prefix"]
    subprocess.run([*npm, folder(cli), f"{PACKAGES[name][0]}@{version}"], check=True)


def check(cli: str, verbose: bool) -> bool:
    """Run every check of one CLI, and return whether all held."""
    name = cli.partition("@")[0]
    binary = min((folder(cli) / "node_modules").glob(PACKAGES[name][1]))
    passed = True
    for group in GROUPS[name]:
        checks = list(group(binary))
        held = sum(ok for _, ok in checks)
        print(f"{cli} {group.__name__}: {held} of {len(checks)}", flush=True)
        for what, ok in checks:
            if verbose or not ok:
                print(f"  {'ok' if ok else 'FAILED'}: {what}", flush=True)
        passed &= held == len(checks)
    return passed


def main() -> None:
    """Install and build, then start again without a network."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clis", nargs="*", default=DEFAULT_CLIS, metavar="NAME@VERSION")
    parser.add_argument("--verbose", action="store_true", help="list every check")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.isolated:
        for cli in options.clis:
            install(cli)
        targets = ["--bin", "review-action", "--example", "scripted-job"]
        subprocess.run(["cargo", "build", *targets], cwd=ROOT, check=True)
        as_root = ["--map-root-user"] if os.geteuid() else []
        again = [sys.executable, "-B", *sys.argv, "--isolated"]
        os.execvp("unshare", ["unshare", "--net", *as_root, *again])
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("This network namespace has more than loopback, so no CLI is run.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    results = [check(cli, options.verbose) for cli in options.clis]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
