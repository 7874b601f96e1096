# Starts one detached run of a session. It takes the session's lock and prints "held", starts the run when it reads "go",
# and then answers each further line with "running", or with "exited", the status and the run's last words.
# The arguments are the session's key, its folder, a variable to set or '', the message, and the command.
first_path=$PATH
take_login_exports
PATH=$PATH:$first_path
key=$1 folder=$2 variable=$3 message=$4
shift 4
say() { printf '%s\n' "$1"; exit; }

cd -- "$folder" 2>/dev/null || say no-folder
command -v "$1" >/dev/null || say no-program
rounds=$HOME/.local/state/vantage/rounds/$key
(umask 077 && mkdir -p "$rounds") || say no-room

is_alive() { [ -n "$1" ] && [ "$1" = "${1%% *} $(stamp "${1%% *}")" ]; }

# Each try has a number of its own, so a dead one's lock never has to be removed. Only one `ln` of a number succeeds.
try=1
while [ -L "$rounds/$try" ]; do
  if is_alive "$(readlink "$rounds/$try")" || is_alive "$(cat "$rounds/$try.run" 2>/dev/null)"; then say busy; fi
  try=$((try + 1))
done
round=$rounds/$try
ln -s "$$ $(stamp $$)" "$round" 2>/dev/null || { [ -L "$round" ] && say busy; say no-room; }
echo held
read -r word && [ "$word" = go ] || exit

# A link that is cut from here on must not leave a run whose lock is free.
trap : HUP PIPE TERM
(umask 077 && printf '%s' "$message" >"$round.message" && : >"$rounds/output") || say no-room
[ -z "$variable" ] || export "${variable?}"
unset TMUX TMUX_PANE CLAUDECODE VANTAGE_GITEA_TOKEN VANTAGE_TAILSCALE_KEY ELECTRON_RUN_AS_NODE
# shellcheck disable=SC2016
set -- sh -c 'exec <"$0.message"; rm -f "$0.message"; "$@"; echo $? >"$0.status"' "$round" "$@"
# A Mac has no setsid.
if command -v setsid >/dev/null; then set -- setsid "$@"
elif command -v perl >/dev/null; then set -- perl -MPOSIX -e 'setsid; exec @ARGV' -- "$@"
else set -- nohup "$@"
fi
"$@" </dev/null >>"$rounds/output" 2>&1 &
echo "$! $(stamp $!)" >"$round.run"
echo started

while read -r word; do
  if [ -s "$round.status" ]; then
    printf 'exited %s %s\n' "$(cat "$round.status")" "$(tail -c 4000 "$rounds/output" | LC_ALL=C tr '\r\n' ' \037')"
  else echo running
  fi
done
