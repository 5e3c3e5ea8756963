#!/usr/bin/env bash
# Tests the site and builds it into dist/. Test output is kept in logs/.
set -eu

cd "$(dirname "$0")/.."
rm -rf dist logs
mkdir logs

echo "Testing"
npm test 2>&1 | tee logs/test.log

echo "Building"
npm run build

if [[ ! -s dist/index.html ]]; then
  echo "The build wrote no index page" >&2
  exit 1
fi
