#!/bin/sh
# Starts the user's login shell as an action does, and says which programs it finds.
# shellcheck source=../../electron/actions/login-exports.sh
. electron/actions/login-exports.sh
echo "The login shell is ${SHELL:-not set}."
in_login_shell 'echo It starts.' || exit
PATH=/usr/bin:/bin
take_login_exports
for program in git ssh tmux node claude codex amplifier gemini opencode; do
  echo "$program: $(command -v "$program" || echo 'not found')"
done
