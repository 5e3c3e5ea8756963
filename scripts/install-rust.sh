#!/usr/bin/env bash
# Makes the rust-version of Cargo.toml the toolchain of this checkout. Needs rustup.
set -euo pipefail
cd "$(dirname "$0")/.."

version="$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)"
rustup toolchain install "${version:?Cargo.toml has no rust-version}" \
  --profile minimal --component clippy,rustfmt --no-self-update
rustup override set "$version"
