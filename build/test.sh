#!/usr/bin/env bash
# test.sh [unit] [hook] [lab] [e2e] [VITEST ARGUMENT...]: installs what those tiers need and runs them. The default is all four.
source "$(dirname "$0")/setup.sh"
source build/toolchains.sh

tiers=''
while [[ ${1:-} =~ ^(unit|hook|lab|e2e|screenshots)$ ]]; do
  tiers="$tiers $1"
  shift
done

# Prints why the tiers with real servers can't run here, if they can't.
obstacle() {
  if [ "$(uname)" != Linux ] || ! have apt-get; then
    echo 'it needs Debian or a Linux like it'
  elif ! unshare --pid --net --fork --mount-proc true 2>/dev/null; then
    echo 'it needs root, to give each test host its own namespaces'
  elif ! have micromamba && [ ! -x "$VANTAGE_TEST_TOOLS/gitea/bin/gitea" ]; then
    echo 'it needs micromamba, to install Gitea'
  fi
}

need_modules
need_debian git openssh-client procps lsof tmux busybox dash fish tcsh original-awk sqlite3 zstd

projects=()
skipped=''
hook=''
# Arguments for vitest choose among its own tests.
[ -n "$tiers" ] || [ $# = 0 ] || tiers='unit lab e2e'
for tier in ${tiers:-unit hook lab e2e}; do
  if [ "$tier" = hook ]; then
    need_debian python3-venv
    if python_is_suitable; then
      need_python_tools
      hook=yes
    else
      skipped="${skipped}The hook tier did not run: it needs Python 3.11 or later, with venv."$'\n'
    fi
    continue
  fi
  if [ "$tier" != unit ]; then
    why=$(obstacle)
    if [ -n "$why" ]; then
      skipped="${skipped}The $tier tier did not run: $why."$'\n'
      continue
    fi
    need_debian openssh-server iproute2 nftables curl openssl python3 git-lfs make prometheus
    need_gitea
    need_ntfy
    need_agents
  fi
  if [ "$tier" = lab ]; then
    for language in python go rust maven; do
      "need_$language" || skipped="${skipped}The test of a $language project did not run: its toolchain could not be set up."$'\n'
    done
  fi
  if [ "$tier" = e2e ] || [ "$tier" = screenshots ]; then
    # shellcheck disable=SC2086
    need_debian $electron_libraries xvfb x11-utils dbus openbox trayer dunst gnome-keyring libsecret-tools xdotool imagemagick fonts-inter
    need_electron
  fi
  projects+=(--project "$tier")
done

if [ -n "$skipped" ] && { [ -n "${CI:-}" ] || [ "${#projects[@]}$hook" = 0 ]; }; then fail "$skipped"; fi
have tmux || skipped="${skipped}The tests of tmux panes did not run: tmux is not installed."$'\n'
[ -z "${VANTAGE_TEST_SEED:-}" ] || note "Property tests use VANTAGE_TEST_SEED=$VANTAGE_TEST_SEED"
npm run --silent build:cli
status=0
[ -z "$hook" ] || isolated "$python_tools/bin/python" -B -m pytest --quiet || status=$?
[ ${#projects[@]} = 0 ] || isolated vitest run "${projects[@]}" "$@" || status=$?
printf '%s' "$skipped" >&2
exit $status
