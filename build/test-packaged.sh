#!/usr/bin/env bash
# Runs the end-to-end tests against a packaged Linux build. Playwright needs the inspect fuse, which only this build keeps.
source "$(dirname "$0")/setup.sh"
[ "$(uname)" = Linux ] || fail "This runs only on Linux. On a Mac, run build/smoke.sh after 'npm run package'."
bash build/package.sh --config.directories.output=dist/test --config.electronFuses.enableNodeCliInspectArguments=true
VANTAGE_TEST_APP=$(echo "$PWD"/dist/test/linux*-unpacked/vantage) exec bash build/test.sh e2e "$@"
