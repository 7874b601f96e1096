#!/usr/bin/env bash
# Prints the version of the system and of each program that Vantage runs or watches.
version() {
  if command -v "$1" >/dev/null; then echo "$1: $("$@" 2>&1 | head -n 1)"; else echo "$1: not on the PATH"; fi
}
echo "Vantage: $(git describe --always --dirty 2>&1)"
uname -srm
[ "$(uname)" != Darwin ] || sw_vers
# shellcheck disable=SC2016
/bin/sh -c 'echo "/bin/sh: ${BASH_VERSION:-not bash}"'
version ssh -V
version tmux -V
for program in bash node git sqlite3 tailscale claude codex amplifier gemini opencode; do version "$program" --version; done
