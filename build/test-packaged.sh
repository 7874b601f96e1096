#!/usr/bin/env bash
# Runs the end-to-end tests against a packaged Linux build. Playwright needs the inspect fuse, which only this build keeps.
source "$(dirname "$0")/setup.sh"
[ "$(uname)" = Linux ] || fail "This runs only on Linux. On a Mac, run 'npm run mac-report'."
bash build/test-mac-start.sh
bash build/package.sh --config.directories.output=dist/test --config.electronFuses.enableNodeCliInspectArguments=true
# shellcheck disable=SC2046
VANTAGE_TEST_APP=$(echo "$PWD"/dist/test/linux*-unpacked/vantage) bash build/test.sh e2e $(grep -L 'scripted: true' test/e2e/*.test.ts)

# The smoke test gets the build that users get.
bash build/package.sh
need_debian xauth
bash build/test-mac-report.sh dist/linux*-unpacked
