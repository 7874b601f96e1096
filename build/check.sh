#!/usr/bin/env bash
# Runs every static check, and fails at the end if any of them did.
source "$(dirname "$0")/setup.sh"
need_modules
need_debian shellcheck python3-venv

failed=''
check() {
  note "== $1"
  "${@:2}" || failed="$failed $1"
}

check format prettier --check --log-level warn .
check types tsc
check lint npm run --silent lint
check import-direction depcruise electron shared renderer
check unused-code knip --no-progress
if have shellcheck; then
  check shell shellcheck --external-sources --source-path=SCRIPTDIR .ci/run build/*.sh build/*/*.sh electron/probe/*.sh
else
  note "The shell scripts were not checked: shellcheck is not installed."
fi
if python_is_suitable; then
  need_python_tools
  check python-format "$python_tools/bin/ruff" format --check --quiet
  check python-lint "$python_tools/bin/ruff" check --quiet
  check python-types "$python_tools/bin/mypy"
else
  note "Amplifier's hook was not checked: it needs Python 3.11 or later, with venv."
  [ -z "${CI:-}" ] || failed="$failed python"
fi
[ -z "$failed" ] || fail "Failed:$failed"
