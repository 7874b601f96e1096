#!/usr/bin/env bash
# bench.sh [ROW...]: measures those rows, or all. A row is a file test/bench/ROW.bench.ts.
source "$(dirname "$0")/setup.sh"

rows=$(cd test/bench && printf '%s\n' *.bench.ts | sed 's/\.bench\.ts$//')
files=()
# shellcheck disable=SC2086
[ $# -gt 0 ] || set -- $rows
for row; do
  [ -f "test/bench/$row.bench.ts" ] || fail "There is no row named $row. The rows are: ${rows//$'\n'/ }"
  files+=("test/bench/$row.bench.ts")
done
[ "$(uname)" = Linux ] || fail 'The benchmarks need Linux: they read /proc and make namespaces.'

need_modules
need_debian time git openssh-client procps
if [[ ${files[*]} =~ /(audit|status)\. ]]; then need_package ccusage@20.0.24 "$VANTAGE_TEST_TOOLS/ccusage"; fi
if grep -qE 'ssh-host|desktop|app\.ts' "${files[@]}"; then
  # shellcheck disable=SC2086
  need_debian openssh-server iproute2 $electron_libraries xvfb x11-utils dbus openbox trayer dunst gnome-keyring xdotool
  need_electron
fi
isolated vitest run --config test/bench/vitest.config.ts "${files[@]}"
