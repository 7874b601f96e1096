#!/usr/bin/env bash
# Runs one of the project's tools on a Node that is new enough, with the npm packages installed.
source "$(dirname "$0")/setup.sh"
need_modules
exec "$@"
