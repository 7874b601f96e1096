# Serves the tmux pane on one terminal: each line of stdin is a call of look, renew, press or paste. A line that a cut link
# left unfinished is not run.
socket=$1 pid=$2 tty=$3 patience=$4 pane='' seen='' since=0
PATH=$PATH:/opt/homebrew/bin:/usr/local/bin:/opt/local/bin:$HOME/.local/bin
exec 2>/dev/null

# Only for use in a subshell.
t() { exec tmux -u ${socket:+-S "$socket"} "$@"; }

# An agent that has exited or was suspended leaves its last screen to a shell, which would run the text.
in_front() {
  if [ -r "/proc/$pid/stat" ]; then
    set -- $(sed 's/.*) //' "/proc/$pid/stat")
    case $1 in [TtZ]) false ;; *) [ "$3" = "$6" ] ;; esac
  else
    case $(ps -o stat= -p "$pid") in *[TZ]*) false ;; *+*) true ;; *) false ;; esac
  fi
}

look() {
  command -v tmux >/dev/null || { echo no-tmux; return; }
  in_front || { echo not-in-front; return; }
  # Before 3.0, tmux has neither the patterns nor the comparison in `guard`, and would take its test as passed.
  [ -n "$pane" ] || pane=$(t list-panes -a -F '#{pane_tty} #{pane_id} #{m/r:^a+$,aa}' |
    awk -v tty="$tty" '$1 == tty { print ($3 == 1 ? $2 : "old"); exit }')
  [ "$pane" != old ] || { echo old-tmux; return; }
  [ -n "$pane" ] && seen=$(t capture-pane -p -e -t "$pane") || { echo no-pane; return; }
  printf '%s\n' "$seen" | LC_ALL=C sed 's/^/|/'
  renew
}

renew() {
  since=$(date +%s)
  echo seen
}

# Prints what stands in the way, and fails, unless the lines $1 are as the last look found them. The format $2 finds those
# lines on the screen, and $3 is the number of seconds after the look that a key may take. Sets $holds, the format
# with which tmux asks both again: it reads no output of the pane between a test of a format and the command that follows.
guard() {
  format="#{pane_tty} #{pane_in_mode} #{pane_input_off}#{pane_synchronized} #{m:*sh,#{pane_current_command}} $2"
  now=$(t display-message -p -t "$pane" "$format" \; capture-pane -p -e -t "$pane")
  in_front || { echo not-in-front; return 1; }
  case $now in
    "$tty 0 00 "*) ;;
    "$tty 0 "*) echo input-off; return 1 ;;
    "$tty "*) echo copy-mode; return 1 ;;
    *) echo no-pane; return 1 ;;
  esac
  [ "$(printf '%s\n' "$seen" | sed -n "$1p")" = "$(printf '%s\n' "$now" | sed 1d | sed -n "$1p")" ] || { echo changed; return 1; }
  holds="#{?#{>:#{T;l:%s},$((since + $3))},0,#{==:$format,$(printf '%s\n' "$now" | sed -n 1p)}}"
}

press() {
  guard "$1" "$2" "$3" || return
  shift 3
  verdict=$(t if-shell -F -t "$pane" "$holds" "send-keys -t '$pane' $* ; display-message -p sent" 'display-message -p missed')
  echo "${verdict:-no-pane}"
}

paste() {
  guard "$1" "$2" "$3" || return
  verdict=$(printf %b "$4" | t load-buffer -b "vantage-$$" - \; \
    if-shell -F -t "$pane" "$holds" "paste-buffer -p -b vantage-$$ -t '$pane' ; display-message -p sent" 'display-message -p missed' \; \
    delete-buffer -b "vantage-$$")
  echo "${verdict:-no-pane}"
}

# A stopped tmux server holds on to its client's output, so ending the client would not end the wait.
while IFS= read -r call; do
  { sleep "$patience" >/dev/null && echo no-answer && kill $$; } </dev/null &
  watchdog=$!
  eval "$call" </dev/null
  kill $watchdog
done
