#!/usr/bin/env bash
# Packs a built binary and the licences into dist/review-action-TARGET.tar.gz.
# Run it from the repository's root.
set -euo pipefail

if (($# != 2)); then
  echo "usage: scripts/pack-cli.sh BINARY TARGET" >&2
  exit 2
fi

stage="$(mktemp -d)"
trap 'rm -rf "$stage"' EXIT
install -m 755 "$1" "$stage/review-action"
cp LICENSE-APACHE LICENSE-MIT "$stage"
mkdir -p dist
tar -czf "dist/review-action-$2.tar.gz" -C "$stage" review-action LICENSE-APACHE LICENSE-MIT
