#!/usr/bin/env bash
# Installs what is missing, builds and runs the app. With no display, it runs `vantage watch`.
source "$(dirname "$0")/setup.sh"
need_modules

if [ "$(uname)" != Darwin ] && [ -z "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
  note "There is no display, so this runs 'vantage watch' in place of the app. Ctrl-C stops it."
  npm run --silent build:cli
  exec node out/cli/vantage.mjs watch "$@"
fi

need_electron
if [ "$(uname)" = Darwin ]; then
  # macOS shows no notifications for the bare Electron binary, so this runs a signed bundle.
  bash build/package.sh --dir
  note "Vantage is in the menu bar. Ctrl-C stops it."
  exec "dist/mac$([ "$(node -p process.arch)" = x64 ] || echo -arm64)/Vantage.app/Contents/MacOS/Vantage" "$@"
fi

# shellcheck disable=SC2086
need_debian $electron_libraries
npm run --silent build
# Chromium refuses to start as root with its sandbox on.
[ "$(id -u)" != 0 ] || set -- --no-sandbox "$@"
note "Vantage is in the tray, and Control+Alt+V opens it. Ctrl-C stops it."
exec electron . "$@"
