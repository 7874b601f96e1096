#!/usr/bin/env bash
# test-mac-report.sh APP: runs the Mac report on Linux, and with it the smoke test. The unit tier has run its tests already.
# The login shell prints a token and fails, which shows that the report masks and goes on.
source "$(dirname "$0")/setup.sh"
need_modules
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
home=$scratch/private-name
report=$scratch/report.md
mkdir -p "$home/.config/vantage" "$home/.claude/sessions"
echo '{ "tailscale": { "enabled": false }, "actions": { "local": true } }' >"$home/.config/vantage/config.jsonc"

token=ghp_$(printf 'aB3d%.0s' 1 2 3 4 5 6 7 8 9)
printf '#!/bin/sh\necho "%s is in %s/notes of private-name"; exit 3\n' "$token" "$home" >"$scratch/shell"
chmod +x "$scratch/shell"

# A stand-in for Claude Code, with a prompt on its command line, runs the report.
cat >"$scratch/claude" <<'SCRIPT'
const [{ pid, env }, at] = [process, Date.now()]
const session = { pid, sessionId: crypto.randomUUID(), cwd: env.HOME, status: 'busy', updatedAt: at, statusUpdatedAt: at }
require('fs').writeFileSync(`${env.HOME}/.claude/sessions/${pid}.json`, JSON.stringify(session))
const args = ['build/mac-report.sh', '--app', env.APP, '--out', env.REPORT, '--skip', 'unit']
process.exit(require('child_process').spawnSync('bash', args, { stdio: ['ignore', 'inherit', 'inherit'] }).status)
SCRIPT
status=0
isolated env HOME="$home" SHELL="$scratch/shell" APP="${1:?usage: test-mac-report.sh APP}" REPORT="$report" \
  PATH="$(dirname "$(command -v node)"):/usr/bin:/bin" node "$scratch/claude" -p private-prompt || status=$?

wrong() { fail "$(cat "$report")"$'\n'"Failed: $1"; }
[ "$status" = 1 ] || wrong "the report ended with status $status"
[ "$(grep '^- FAILED' "$report")" = '- FAILED: Login shell (it ended with status 3)' ] || wrong 'only the login shell should fail'
[ "$(grep -c '^- passed: Smoke test' "$report")" = 5 ] || wrong 'not every smoke step ran'
for wanted in '[masked] is in ~/notes of [user]' '[node claude -p …]' 'runs a Claude Code session (working' \
  ' answered: Linux' '127.0.0.1 answered' 'skipped: Questions (there is no terminal'; do
  grep -qF "$wanted" "$report" || wrong "the report lacks: $wanted"
done
! grep -qE "$token|private-(name|prompt)" "$report" || wrong 'the report shows something private'
note 'Passed: the smoke test, and a report that masks and goes on after a failure'
