#!/usr/bin/env bash
# Installs the CLI of the last commit outside the checkout, from `npm pack` and from a git URL, and runs it.
source "$(dirname "$0")/setup.sh"
need_node
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
checkout=$PWD
git clone --quiet . "$scratch/clone"
# What is installed must work without this checkout's tools.
PATH=${PATH//$checkout\/node_modules\/.bin:/}
cd "$scratch"

# expect_json DESCRIPTION CONDITION COMMAND...: the condition is JavaScript, about the command's output as `it`.
expect_json() {
  isolated "${@:3}" | node -e "const it = JSON.parse(require('fs').readFileSync(0)); process.exit($2 ? 0 : 1)" || fail "Failed: $1"
  note "Passed: $1"
}

try_install() {
  local prefix=$scratch/$1
  npm install --global --prefix "$prefix" --loglevel=error "$2"
  [ -z "$(find "$prefix" -name 'electron*')" ] || fail "Failed: the install from $1 holds Electron"
  expect_json "status, installed from $1" 'it.machines.some((machine) => machine.local)' "$prefix/bin/vantage" status --json
  expect_json "audit, installed from $1" 'it.sessions.some((session) => session.claims.length > 0)' \
    "$prefix/bin/vantage" audit "$checkout/test/fixtures/claude-code" --json
}

(cd clone && npm pack --loglevel=error --pack-destination "$scratch")
try_install pack "$scratch"/vantage-*.tgz
try_install git "git+file://$scratch/clone"
