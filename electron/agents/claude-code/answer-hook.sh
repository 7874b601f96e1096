#!/bin/sh
# Claude Code's PermissionRequest hook, from Vantage. It leaves the request in a file and prints the answer that is put
# beside it. The usual dialog stays open meanwhile, and either can answer. It decides nothing by itself.
#
# For a sub-agent in the background, Claude Code opens no dialog until the hook has ended. Outside tmux the hook is the
# only way to answer, so it holds such a request until a key is pressed in the terminal, or for `longest_hold` seconds.
umask 077
longest_hold=600
folder=${CLAUDE_CONFIG_DIR:-$HOME/.claude}
request=$(cat)
session=$(printf '%s\n' "$request" | sed -n 's/^{"session_id":"\([0-9a-f-]*\)".*/\1/p')
# The request's own fields come before the tool's input, which can hold any text.
agent=$(printf '%s\n' "${request%%\"tool_input\"*}" | sed -n 's/.*"agent_id":"\([A-Za-z0-9_-]*\)".*/\1/p')

for pid_file in "$folder"/sessions/*.json ''; do
  [ -n "$pid_file" ] || exit 0
  pid=${pid_file##*/}
  pid=${pid%.json}
  grep -q "\"sessionId\":\"$session\"" "$pid_file" && kill -0 "$pid" && break
done 2>/dev/null

# Sets `since` to the time at which the open dialog appeared, or to nothing.
look() {
  state= since=
  { IFS= read -r state <"$pid_file"; } 2>/dev/null
  case $state in *'"status":"waiting"'*)
    since=${state#*\"statusUpdatedAt\":}
    since=${since%%[!0-9]*}
    ;;
  esac
}

# Prints when the terminal was last typed in. Linux keeps that to 8 seconds.
last_key() {
  stat -L -c %X "$terminal" 2>/dev/null || stat -L -f %a "$terminal" 2>/dev/null
}

# A worker shows no dialog, and would wait for this hook in place of being refused at once.
look
case $state in *'"entrypoint":"sdk-'*) exit 0 ;; esac

opened=
# A dialog that is open when a background sub-agent asks belongs to another request.
if ! grep -qs '"requestShape":"background"' "$folder"/projects/*/"$session/subagents/agent-$agent.meta.json"; then
  for _ in 1 2 3 4 5 6 7 8 9 10; do
    [ -z "$since" ] || break
    sleep 0.3
    look
  done
  opened=$since
fi

held=
if [ -z "$opened" ]; then
  [ -n "$agent" ] && [ -z "$TMUX_PANE" ] || exit 0
  terminal=/proc/$pid/fd/0
  [ -c "$terminal" ] || terminal=/dev/$(ps -o tty= -p "$pid" 2>/dev/null | tr -d ' ')
  [ -c "$terminal" ] && typed=$(last_key) || exit 0
  began=$(date +%s)
  held=$folder/vantage-requests/$session.$agent.held
fi

# Claude Code does not end a hook whose dialog was answered in the terminal. The file is empty while it is rewritten.
is_open() {
  if [ -n "$held" ]; then
    [ "$(last_key)" = "$typed" ] && [ $(($(date +%s) - began)) -lt "$longest_hold" ]
  else
    look
    [ "$since" = "$opened" ] || { [ -z "$state" ] && [ -e "$pid_file" ]; }
  fi
}

file=$folder/vantage-requests/$session.$$
trap 'rm -f "$file.new" "$file.json" "$file.answer" ${held:+"$held"}' EXIT
trap 'exit 0' HUP INT TERM
mkdir -p "${file%/*}" && printf '%s\n' "$request" >"$file.new" && mv "$file.new" "$file.json" || exit 0

while kill -0 "$pid" 2>/dev/null && is_open; do
  [ ! -s "$file.answer" ] || { cat "$file.answer" && break; }
  # Nothing else says that the sub-agent waits. The hook of another of its requests may have taken this file away.
  [ -z "$held" ] || [ -e "$held" ] || echo "$began" >"$held"
  sleep 0.5
done
exit 0
