#!/usr/bin/env bash
# smoke.sh APP [STEP...]: checks a packaged app (Vantage.app, or the Linux folder) in an environment as bare as the Finder's.
# Each step has its own home folder and its own launch, so that it can run alone. The default is all of them.
app=$(cd "${1:?usage: smoke.sh APP [STEP...]}" && pwd) || exit
shift
source "$(dirname "$0")/setup.sh"
need_node
scratch=$(mktemp -d)
pid=''
trap '[ -z "$pid" ] || kill -KILL "$pid" 2>/dev/null; rm -rf "$scratch"' EXIT

steps='keychain command agent second-launch quit'
if [ "$(uname)" = Darwin ]; then
  program=("$app/Contents/MacOS/Vantage")
  resources=$app/Contents/Resources
  steps="signature $steps"
else
  program=("$app/vantage" --disable-gpu)
  [ "$(id -u)" != 0 ] || program+=(--no-sandbox)
  resources=$app/resources
fi

start_app() {
  echo '{ "tailscale": { "enabled": false } }' >"$home/vantage/config.jsonc"
  "${bare[@]}" "${program[@]}" &
  pid=$!
  for _ in $(seq 60); do
    [ ! -x "$vantage" ] || return 0
    kill -0 "$pid" 2>/dev/null || fail 'The app ended as it started.'
    sleep 1
  done
  fail 'The app did not write its vantage command within 60 s.'
}

quit_app() {
  kill "$pid"
  wait "$pid" || fail "The app quit with status $?."
  pid=''
}

# shellcheck disable=SC2086
[ $# -gt 0 ] || set -- $steps
for step; do
  home=$(mktemp -d "$scratch/XXXX")
  mkdir "$home/vantage"
  vantage=$home/vantage/bin/vantage
  bare=(env -i HOME="$home" VANTAGE_HOME="$home/vantage" PATH=/usr/bin:/bin:/usr/sbin:/sbin DISPLAY="${DISPLAY:-}" XAUTHORITY="${XAUTHORITY:-}")
  case $step in
  signature)
    echo 'The bundle is signed under its own id, and has no Dock icon'
    codesign --verify --deep --strict "$app"
    codesign --display --verbose "$app" 2>&1 | grep '^Identifier=app.vantage.menubar$'
    [ "$(plutil -extract LSUIElement raw "$app/Contents/Info.plist")" = true ] || fail 'Info.plist does not set LSUIElement.'
    ;;
  keychain)
    echo 'The keychain module loads'
    "${bare[@]}" ELECTRON_RUN_AS_NODE=1 "${program[0]}" -e 'require(process.argv[1])' "$resources/app.asar.unpacked/node_modules/@github/keytar"
    ;;
  command)
    echo 'The app starts, and its vantage command sees this machine'
    start_app
    # The status has the titles of the user's running agents, so only the machine's own part is printed.
    "${bare[@]}" "$vantage" status --json | node -e '
      const { visibility } = JSON.parse(require("fs").readFileSync(0)).machines.find(({ local }) => local)
      console.log(visibility)
      process.exit(["visible", "partial"].includes(visibility.state) ? 0 : 1)'
    ;;
  agent)
    echo 'It follows a stand-in agent for 30 s'
    start_app
    "${bare[@]}" "$(node -p process.execPath)" build/smoke-agent.ts "$vantage"
    ;;
  second-launch)
    echo 'A second launch leaves the first one running'
    start_app
    "${bare[@]}" "${program[@]}"
    kill -0 "$pid"
    ;;
  quit)
    echo 'It quits when asked'
    start_app
    # The command is written early in the start, and an app that a user quits has finished starting.
    "${bare[@]}" "$vantage" status >/dev/null
    quit_app
    ;;
  *) fail "There is no step named $step. The steps are: $steps" ;;
  esac
  # Only the step `quit` judges how the app ends.
  if [ -n "$pid" ]; then
    kill "$pid"
    wait "$pid" || true
    pid=''
  fi
done
