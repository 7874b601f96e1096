#!/usr/bin/env bash
# Tries Vantage on this machine and writes one masked report. See build/mac-report/main.ts.
source "$(dirname "$0")/setup.sh"
need_modules
MAC_BUILDS=$mac_builds exec node build/mac-report/main.ts "$@"
