# shellcheck shell=sh disable=SC2016,SC2086,SC3013,SC3067
# With git.sh, all that Vantage runs on a watched machine. It only reads, and uses no temporary file or here-document.
# Lists are split on purpose, with globbing off (SC2086). Every target shell has test's -ef and -O (SC3013, SC3067).
#
# In:  "+text" is part of an argument, "=text" its end, and "!id verb" runs the request. Lines stay under 512 bytes,
#      which a pipe keeps whole beside the ticks. "&id kind target" checks a heartbeat in the background.
# Out: a body, then a line of the nonce and a tag. Records in a body begin with $rs, as paths can hold newlines.
# Stderr says why the script died, so whatever may complain about a missing file or process is silenced where it runs.

has() { command -v "$1" >/dev/null; }

# The first line sets apart whatever a login script has printed since the last frame.
frame() { printf '\n%s -\n%s\n%s %s\n' "$nonce" "$2" "$nonce" "$1"; }

# Runs a command for at most $1 seconds. macOS has no timeout.
bounded() {
  if has timeout; then timeout -s KILL "$@"; return; fi
  (
    left=$1; shift
    { "$@" <&4 & } 4<&0
    job=$!
    while [ $((left -= 1)) -ge 0 ] && sleep 1 && kill -0 $job; do [ $left -gt 0 ] || kill -9 $job; done >/dev/null 2>&1 &
    wait $job
  )
}

# Sets $seconds, without a fork where that is possible.
clock() {
  if [ -r /proc/uptime ]; then IFS=. read -r seconds _ </proc/uptime; return; fi
  # shellcheck disable=SC3028
  seconds=${SECONDS:-$(date +%s)}
}

# Prints the lines of $2 as "+line", or as "=first count" for a run of lines that $1 has.
difference() {
  printf '%s\n%s\n%s\n' "$1" "$nonce" "$2" | awk -v mark="$nonce" '
    function flush() { if (count) print "=" first, count; count = 0 }
    !second { if ($0 "" == mark "") second = 1; else at[$0] = NR; next }
    !($0 in at) { flush(); print "+" $0; next }
    { if (at[$0] != first + count) flush(); if (!count++) first = at[$0] }
    END { flush() }'
}

# Sends section $1 if its text $2 has changed.
publish() {
  eval "old=\$sent_$1"
  # shellcheck disable=SC2154
  [ "$2" != "$old" ] || return 0
  frame "section $1" "$(difference "$old" "$2")"
  eval "sent_$1=\$2"
  spoke=1
}

# --- Files

describe() { stat -L "$stat_flag" "$stat_format" -- "$@"; }

# Returns 2 for a missing path, 3 for one that may not be read, and 4 for one of the wrong kind ($1 is -f or -d).
readable() {
  if [ -e "$2" ]; then
    test "$1" "$2" || return 4
    [ -r "$2" ] && { [ "$1" = -f ] || [ -x "$2" ]; } || return 3
    return 0
  fi
  above=$2
  while [ -n "$above" ] && [ ! -e "$above" ] && [ "$above" != "${above%/*}" ]; do above=${above%/*}; done
  [ -d "$above" ] && [ ! -x "$above" ] && return 3
  return 2
}

# Passes on file records, but past the limit only the newest. To be sorted, a record is put on one line.
newest() {
  SORT="sort -k3,3nr -k3,4r | head -n $most_files | tr '\036\037' '\n\036'" awk -v RS="$rs" -v us="$us" -v most="$most_files" '
    /^!/ { printf "%s%s", RS, $0 }
    /^[0-9]/ { file[++count] = $0 }
    END { for (i = 1; i <= count; i++) {
      if (count <= most) { printf "%s%s", RS, file[i]; continue }
      sub(/\n$/, "", file[i]); gsub(/\n/, RS, file[i]); print us file[i] | ENVIRON["SORT"] }
      fflush(); close(ENVIRON["SORT"]) }'
}

# Arguments: folder, depth, age in minutes or "any", then name patterns.
list() {
  readable -d "$1" || return
  folder=$1 depth=$2 age=$3
  shift 3
  for name; do shift; set -- "$@" -o -name "$name"; done
  shift
  set -- \( "$@" \)
  [ "$age" = any ] || set -- "$@" -mmin "-$age"
  {
    { find -L "$folder" -maxdepth "$depth" -type f "$@" -exec stat -L "$stat_flag" "$stat_format" {} + >&5; } 2>&1 |
      awk -v rs="$rs" '/Permission denied|not permitted/ { last = $0 } END { if (last) print rs "! " last }'
  } 5>&1 | newest
}

# The folders in which a new session or sub-agent would appear: those of the listed files $3, and all others down to
# depth $2 but for old ones named by an id, which belong to old sessions.
folders_of() {
  [ "$2" -gt 1 ] && [ -d "$1" ] || return 0
  hex='[0-9a-f][0-9a-f][0-9a-f][0-9a-f]'
  {
    find -L "$1" -mindepth 1 -maxdepth $(($2 - 1)) -type d \( -name "*$hex$hex$hex*" -mmin +240 -prune -o -print \)
    printf '%s\n' "$3"
  } | awk '!/^\// { sub(/^[^|]*\|/, ""); sub("/[^/]*$", "") } /^\// && !seen[$0]++ && ++count <= 500'
}

# Lists again each listing that has a folder among the lines of $1. "all" is every listing, and "files" too, but
# it keeps the folders that it knows.
scan_listings() {
  scope=$1 index=0 folders=
  IFS=$rs
  for listing in $listings; do
    IFS=$us
    set -- $listing
    IFS=$blank
    index=$((index + 1))
    case $scope in all | files | *"$1"*)
      text=$(list "$@" 2>/dev/null; [ $? != 3 ] || printf '%s! %s: Permission denied' "$rs" "$1")
      publish "listing$index" "$text"
      [ "$scope" = files ] || eval "folders_$index=\$(folders_of \"\$1\" \"\$2\" \"\$text\" 2>/dev/null)" ;;
    esac
    eval "folders=\$folders\$1\$nl\$folders_$index\$nl"
  done
  IFS=$blank
  while [ "$listed" -gt $index ]; do publish "listing$listed" ''; listed=$((listed - 1)); done
  listed=$index
}

# Not every tail seeks, and count=0 means something else to each dd.
slice() {
  {
    [ "$2" = 0 ] || dd bs=1 skip=$(($2 - 1)) count=1 >/dev/null
    [ "$3" = 0 ] || head -c "$3"
  } <"$1"
}

# Prints each whole row after its length, cut to $4 bytes if one of the markers $5 is in those.
clipped() {
  { slice "$@"; echo; } | tr '\000' '\001' | MARKERS=$5 awk -v keep="$4" -v rs="$rs" '
    BEGIN { count = split(ENVIRON["MARKERS"], markers, rs) }
    NR > 1 { printf "%d %s\n", size, row }
    { size = length($0) + 1; row = substr($0, 1, keep)
      for (i = 1; i <= count; i++) if (index(row, markers[i])) next
      row = $0 }'
}

between_stats() {
  readable -f "$2" || return
  describe "$2"; printf '\000'; "$@"; printf '\000'; describe "$2"
}

# Arguments: path, the same as a URI, SQL, most bytes. The rows are followed by a NUL and the exit status.
query() {
  readable -f "$1" || return
  has sqlite3 || has python3 || return 5
  real=$1
  [ ! -L "$1" ] || real=$(readlink -f "$1")
  # Even a read-only connection makes -wal and -shm files. With no log beside it, the database is whole by itself.
  if [ -e "$real-wal" ] || [ -e "$real-journal" ]; then uri="$2?mode=ro"; else uri="$2?immutable=1"; fi
  {
    if has sqlite3; then
      bounded 10 sqlite3 -batch -readonly -init /dev/null -list -noheader -newline "$rs$us" -cmd '.timeout 500' "$uri" "$3"
    else
      bounded 10 python3 -I -B -S -c 'import sqlite3, sys
try:
    database = sqlite3.connect(sys.argv[1], timeout=0.5, uri=True)
    database.text_factory = bytes
    for row in database.execute(sys.argv[2]):
        value = b"" if row[0] is None else row[0]
        sys.stdout.buffer.write((value if isinstance(value, bytes) else str(value).encode()) + b"\x1e\x1f")
except sqlite3.Error as error:
    sys.exit(str(error))' "$uri" "$3"
    fi 2>&1
    printf '\000%s' $?
  } | head -c "$4"
}

repository() {
  # A folder that macOS guards can look missing, so only git can tell.
  readable -d "$1" || [ $? != 3 ] || return 3
  has_git || return 5
  set -- git_in 3 "$1"
  if ! "$@" rev-parse --show-toplevel; then
    # While macOS waits for the user's answer, git hangs until it is killed.
    case $("$@" rev-parse 2>&1; echo "$os $?") in *'not permitted'* | *'Permission denied'* | *'Darwin 137') return 3 ;; esac
    return 2
  fi
  printf '\000'; "$@" rev-parse --git-dir
  printf '\000'; "$@" symbolic-ref -q HEAD
  printf '\000'; { "$@" remote -v; "$@" config --get-regexp '^remote\..*\.url$'; } |
    sed -e 's,\(https*://\)[^/]*@,\1,' -e 's,\(://[^/:@]*\):[^/]*@,\1@,'
  printf '\000'; "$@" log -z -n 20 --encoding=UTF-8 --format='%H %ct %B' HEAD -- | head -c 100000
}

# --- Processes. Records: P (parent, start, terminal), Starter, Name, Arguments, Reach, User, Cwd, Open file, Environment,
# Tmux socket, Inside tmux.

# Prints the P, N and A records of the wanted programs and their descendants, from the arrays that its caller fills.
choose='
  # A subshell, a wrapper or a launcher only passes on what the process above it started.
  function relays(pid) {
    if (args[pid] == args[parent[pid]]) return 1
    if (args[pid] ~ "^[^ ]*sh -l?c ") return args[pid] !~ /; do |wait$/
    return args[pid] ~ "^([^ ]*/)?(g?timeout|time|sudo|caffeinate|npm exec|node [^ ]*/codex[^ ]*) "
  }
  # Permissions often follow a long prompt, and only the breaks between words tell a flag from a word of that prompt.
  function print_words(pid,   word, count, i, line) {
    count = split(whole[pid], word, us)
    for (i = 1; i < count; i++) line = line (length(word[i]) > 500 ? "…" : word[i]) us
    if (word[count] == "" && word[count - 1] != "" && length(whole[pid]) < 99000 && length(line) < 4000) print rs "W", pid, line "."
  }
  function choose(   programs, count, pid, up, steps, i, wanted, found) {
    count = split(ENVIRON["PROGRAMS"], programs, rs)
    for (pid in start) for (i = 1; i <= count; i++) if (index(start[pid], programs[i])) wanted[pid] = 1
    for (i = 1; i <= total; i++) {
      pid = order[i]; found = steps = 0
      for (up = pid; up in parent && up != self && steps++ < 200; up = parent[up]) if (up in wanted) found = 1
      if (!found || up == self) continue
      print rs "P", pid, parent[pid], facts[pid] "\n" rs "A", pid, substr(args[pid], 1, 1000) "\n" rs more[pid]
      for (up = parent[pid]; up in parent && steps++ < 400; up = parent[up])
        if (args[up] ~ "^([^ ]*/)?tmux([ :]|$)") { print rs "I", pid; break }
      if (!(pid in wanted)) continue
      if (pid in whole) print_words(pid)
      steps = 0
      for (up = parent[pid]; up in parent && steps++ < 400 && relays(up); up = parent[up]) continue
      if (up in parent && (parent[up] in parent || parent[up] <= 1)) print rs "S", pid, up
    }
  }'

# Reads "@pid" and then its variables, a line each. Prints those asked for, and only if the HOME is that of the probe.
# macOS hides the variables of a process that has set its title, so its pane is sought on the default tmux socket.
own_variables() {
  SOCKET=$default_socket VARIABLES=$variables awk -v rs="$rs" -v us="$us" '
    function flush() { if (own) printf "%sH %s\n%s", rs, pid, kept
      if (pid && !shown) print rs "T", pid, ENVIRON["SOCKET"]
      own = shown = 0; kept = "" }
    BEGIN { split(ENVIRON["VARIABLES"], names, rs); for (i in names) wanted[names[i]] = 1 }
    /^@[0-9]+$/ { flush(); pid = substr($0, 2); next }
    { gsub(us, "\n"); name = substr($0, 1, index($0, "=") - 1) }
    name == "HOME" { shown = 1 }
    $0 == "HOME=" ENVIRON["HOME"] { own = 1 }
    name in wanted { kept = kept rs "E " pid " " $0 "\n" }
    name == "TMUX" { sub(/,[^,]*,[^,]*$/, ""); kept = kept rs "T " pid " " substr($0, 6) "\n" }
    END { flush() }'
}

# Prints what follows the letter in the records of kind $1 in text $2, or only field $3 of that.
records() {
  printf '%s\n' "$2" | awk -v kind="$rs$1" -v field="${3:-0}" '$1 == kind { $0 = substr($0, 4); if (!seen[$field]++) print $field }'
}

# A line for each process that is neither in $dull nor the probe's own.
linux_table() {
  set +f; set -- /proc/[0-9]*; set -f
  printf '%s\n' "$dull" "$@" | awk -v self=$$ '
    !/^\// { dull["/proc/" $0] = 1; next }
    $0 in dull { next }
    { file = $0 "/stat"; text = ""; while ((getline line < file) > 0) text = text line; close(file)
      if (!match(text, /\) [A-Za-z] [^)]*$/)) next
      pid = substr($0, 7); left = index(text, "("); split(substr(text, RSTART + 2), field, " ")
      if (field[1] == "Z") next
      major = int(field[5] / 256) % 4096; minor = field[5] % 256 + int(field[5] / 1048576) * 256
      tty = major >= 136 && major < 144 ? "pts/" ((major - 136) * 256 + minor) : major == 4 ? "tty" minor : "?"
      parent[pid] = field[2]; order[++total] = pid
      row[pid] = pid " " field[2] " " field[20] " " tty " " substr(text, left + 1, RSTART - left - 1) }
    END { for (i = 1; i <= total; i++) {
      steps = 0; for (up = order[i]; up in parent && up != self && steps++ < 200; up = parent[up]) continue
      if (up != self) print row[order[i]] } }'
}

linux_chosen() {
  {
    printf '%s\n' "$table"
    printf '%s\n' "$table" | awk '{ print "/proc/" $1 "/cmdline" }' | xargs head -c 100000 /dev/null | tr '\000\036\037' '\037  '
  } | PROGRAMS=$programs awk -v rs="$rs" -v us="$us" -v self=$$ "$choose"'
    /^==> \/(dev\/null|proc\/[0-9]+\/cmdline) <==$/ { split($0, part, "/"); pid = part[3]; lines = 1; next }
    lines { args[pid] = args[pid] (args[pid] == "" ? "" : " ") $0; next }
    NF { order[++total] = $1; parent[$1] = $2; facts[$1] = $4 " " $3; name = $0; sub(/^[^ ]* [^ ]* [^ ]* [^ ]* /, "", name)
      start[$1] = name; more[$1] = "N " $1 " " name }
    END { for (pid in start) { whole[pid] = args[pid]; args[pid] = substr(args[pid], 1, 1000)
        split(args[pid], word, us); start[pid] = start[pid] us word[1] us word[2] us word[3] us word[4]
        gsub(us, " ", args[pid]) }
      choose() }'
}

linux_details() {
  own='' places=''
  for pid in $pids; do
    places="$places /proc/$pid"
    if [ ! -O /proc/$pid ]; then echo "${rs}R $pid other-user"
    elif [ ! -e /proc/$pid/root/. ]; then echo "${rs}T $pid $default_socket"
    elif [ ! /proc/$pid/root -ef / ] || [ ! /proc/$pid/ns/pid -ef /proc/$$/ns/pid ]; then echo "${rs}R $pid container"
    else own="$own /proc/$pid/environ"
    fi
    cd -P /proc/$pid/cwd && printf '%sC %s %s\n' "$rs" $pid "$PWD"
  done
  cd / || return
  stat -c "${rs}U %n %U" $places | sed 's,/proc/,,'
  awk -v rs="$rs" '$1 == "btime" { print rs "B 0", $2 }' /proc/stat
  found=$(head -c 500000 /dev/null $own | tr '\000\n' '\n\037' |
    awk -v us="$us" '{ gsub(us "==> /proc/", "\n@"); gsub("/environ <==" us, "\n"); print }' | own_variables)
  printf '%s\n' "$found"
  places=
  for pid in $(records H "$found"); do places="$places /proc/$pid/fd"; done
  # shellcheck disable=SC2012
  for link in $(QUOTING_STYLE=escape ls -l /dev/null $places | OPEN=$open_files awk '
    /^\/proc\// { folder = substr($0, 1, length($0) - 1) }
    / -> \// && $0 ~ ENVIRON["OPEN"] { sub(/ -> .*/, ""); print folder "/" $NF }'); do
    pid=${link#/proc/}
    target=$(readlink "$link") && printf '%sO %s %s\n' "$rs" "${pid%%/*}" "$target"
  done
}

# In the C locale, the ps of macOS spells out every byte above 127.
wide_ps() { LC_ALL=en_US.UTF-8 ps -ww "$@"; }

bsd_table() {
  wide_ps -ax -o pid= -o ppid= -o uid= -o stat= -o tty= -o lstart= -o args= |
    PROGRAMS=$programs awk -v rs="$rs" -v self=$$ -v uid="$uid" "$choose"'
    $4 !~ /^Z/ { pid = $1; order[++total] = pid; parent[pid] = $2; facts[pid] = $5 " " $7 " " $8 " " $10 " " $9
      start[pid] = $11 " " $12 " " $13 " " $14 " " $15; more[pid] = "R " pid " " ($3 == uid ? "own" : "other-user")
      for (i = 0; i < 10; i++) sub(/^ *[^ ]+ */, ""); args[pid] = $0 }
    END { if (total) choose(); else print rs "X 0" }'
}

bsd_details() {
  set -- "$(printf '%s,' $pids)"
  wide_ps -o pid= -o user= -o comm= -p "${1%,}" |
    awk -v rs="$rs" '{ pid = $1; print rs "U", pid, $2; sub(/^ *[^ ]+ +[^ ]+ +(.*\/)?/, ""); print rs "N", pid, $0 }'
  found=$(wide_ps -E -o pid= -o command= -p "${1%,}" |
    awk '{ print "@" $1; gsub(/ [A-Za-z_][A-Za-z0-9_]*=/, "\n&"); gsub(/\n /, "\n"); sub(/^[^\n]*/, ""); print }' | own_variables)
  printf '%s\n' "$found"
  has lsof || echo "${rs}M 0 lsof"
  bounded 5 lsof -w -n -P -Fpfn -p "${1%,}" | OWN=$(records H "$found") OPEN=$open_files awk -v rs="$rs" '
    BEGIN { split(ENVIRON["OWN"], pids, "\n"); for (i in pids) own[pids[i]] = 1 }
    /^p/ { pid = substr($0, 2) }
    /^f/ { file = $0 }
    /^n\// { if (file == "fcwd") print rs "c", pid, substr($0, 2)
      else if (pid in own && $0 ~ ENVIRON["OPEN"]) print rs "o", pid, substr($0, 2) }'
}

# Whether processes may have come or gone, judged without a fork. What this misses waits a few ticks.
processes_stirred() {
  [ -z "$stirred$young" ] || return 0
  if [ "$family" != linux ]; then [ $((ticks % 4)) = 0 ]; return; fi
  for pid in $pids; do [ -d /proc/$pid ] || return 0; done
  set +f; set -- /proc/[0-9]*; set -f
  before=$census census=$#
  [ "$before" != $# ] || [ $((ticks % 10)) = 0 ]
}

# With $1 = all, no process is taken as already known.
scan_processes() {
  [ "$1" != all ] || dull=
  before=$table stirred=
  table=$("${family}_table" 2>/dev/null)
  [ "$1" = all ] || [ "$table" != "$before" ] || [ -n "$young" ] || return 0
  if [ "$family" = linux ]; then text=$(linux_chosen 2>/dev/null); else text=$table; fi
  # Where something that no agent started came or went, the details still hold.
  [ "$1" = all ] || [ "$text" != "$chosen" ] || [ -n "$young" ] || return 0
  # A process that has just started may not have opened its files yet, so it gets a second look.
  if [ "$text" = "$chosen" ]; then young=; else chosen=$text young=1; fi
  pids=$(records P "$chosen" 1)
  if [ "$1" = all ] && [ "$family" = linux ]; then
    # What started an agent is told from the processes above it, so they stay in the table too.
    dull=$(printf '%s\n' "$pids" "$table" | awk 'NF == 1 { chosen[$1] = 1 } NF > 1 { parent[$1] = $2 }
      END { for (pid in chosen) for (up = pid; up in parent && !(up in kept); up = parent[up]) kept[up] = 1
        for (pid in parent) if (!(pid in kept)) print pid }')
  fi
  [ -z "$pids" ] || text=$text$nl$("${family}_details" 2>/dev/null)
  sockets=$(records T "$text" | cut -d ' ' -f 2- | awk '!seen[$0]++')
  terminals=$(records P "$chosen" 3 | sed 's,.*,/dev/& ,')
  publish processes "$text"
}

# A stopped tmux server holds on to its client's output, so the reader needs a limit too.
panes() {
  IFS=$nl
  for socket in $sockets; do
    [ -S "$socket" ] || continue
    {
      bounded 1 tmux -u -S "$socket" list-panes -a -F '#{pane_tty} #{pane_id} #{session_name}:#{socket_path}	#{pane_title}' 5>&-
      [ $? -le 128 ] || printf 'silent %s\n' "$socket" >&5
    } | bounded 1 grep -F -e "$terminals" 5>&-
  done 5>&1
}

# --- Heartbeats. Each prints one short line: a code, then the words of the tool.

heartbeat() {
  case $1 in
  process)
    all=$(COLUMNS=10000 ps -A -o pid= -o stat= -o args=) || { echo no-tool ps; return; }
    for test in 'index($0, ENVIRON["WANTED"])' '$0 ~ ENVIRON["WANTED"]'; do
      pid=$(printf '%s\n' "$all" | WANTED=$2 awk '$2 !~ /^Z/ { pid = $1; sub(/^ *[^ ]+ +[^ ]+ +/, ""); if ('"$test"') { print pid; exit } }')
      [ -z "$pid" ] || break
    done
    echo "process $pid" ;;
  systemd)
    has systemctl || { echo no-tool systemctl; return; }
    for scope in --user --system; do
      printf 'scope=%s ' $scope
      XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-/run/user/$uid} bounded 4 systemctl $scope show -p LoadState -p ActiveState -p SubState -p Result -- "$2"
    done ;;
  launchd)
    has launchctl || { echo no-tool launchctl; return; }
    for domain in "gui/$uid" "user/$uid" system; do
      text=$(bounded 3 launchctl print "$domain/$2")
      status=$?
      [ $status != 0 ] || break
    done
    echo "status=$status;"
    printf '%s\n' "$text" | sed -n -e 's/^	\(state = .*\)/\1;/p' -e 's/^	\(last exit code = .*\)/\1;/p' ;;
  url)
    # The address may hold a token, so it stays off the command line where it can.
    if has curl; then printf 'url = "%s"\n' "$2" | curl -q -g -s -S -m 8 -o /dev/null -w 'HTTP/1 %{http_code}' -K - 2>&1
    elif has wget; then bounded 8 wget -q -S -O /dev/null "$2" 2>&1 | grep -e '^ *HTTP/' -e 'wget:' | tail -n 1
    else echo no-tool curl or wget
    fi ;;
  esac
}

# --- The loop

stat_live() {
  IFS=$rs; set -- $live; IFS=$blank
  live_now=
  [ $# = 0 ] || live_now=$(exec stat -L "$stat_flag" "$stat_format" -- "$@" 2>/dev/null)
}

stat_folders() {
  IFS=$nl; set -- $folders; IFS=$blank
  before=$folders_now
  [ $# = 0 ] || folders_now=$(exec stat -L "$stat_flag" "$folder_format" -- "$@" 2>/dev/null)
  [ "$folders_now" = "$before" ] || changed=$(difference "$before" "$folders_now" | grep '^+')
}

# $1 is live, wide (folders and new processes too), or files or all as for scan_listings. Processes come before files,
# so that an agent's last words are never reported later than its exit.
look() {
  spoke='' changed=''
  stat_live
  # shellcheck disable=SC2154
  [ "$live_now" = "$sent_live" ] || stirred=1
  [ "$1" = live ] || stat_folders
  case $1 in all) changed=all ;; files) if [ -n "$changed" ]; then changed=all; else changed=files; fi ;; esac
  if [ -n "$changed" ]; then
    scan_processes all
    scan_listings "$changed"
  elif [ "$1" = wide ] && processes_stirred; then
    scan_processes new
  fi
  [ -z "$spoke" ] || stat_live
  publish live "$live_now"
  [ "$1" = live ] || scan_refs
  if [ -z "$sockets" ]; then publish panes ''; elif [ "$1" != live ]; then publish panes "$(panes 2>/dev/null)"; fi
}

tick() {
  [ $((silence += 1)) -le "$patience" ] || [ "$patience" = 0 ] || exit 0
  # Ticks that piled up behind slow work are dropped, so that requests get their turn.
  [ $((skip -= 1)) -lt 0 ] && [ -n "$planned" ] || return 0
  clock; began=$seconds
  # After a slow look the wider ones rest for as long. The live files are still checked, unless that is slow too.
  if [ $((rest -= 1)) -ge 0 ]; then look live
  elif [ $(((ticks += 1) % 600)) = 0 ]; then look all
  elif [ $((ticks % 30)) = 0 ]; then look files
  elif [ $((ticks % 2)) = 0 ]; then look wide
  else look live
  fi
  [ -z "$spoke" ] || frame look ''
  clock; skip=$((pace - 1))
  took=$((seconds - began))
  [ "$took" -ge 2 ] || return 0
  skip=$((skip + (rest < 0 ? 1 : 2) * took)) rest=$took
}

answer() {
  verb=$1; shift
  case $verb in
  plan)
    programs=$1 variables=$2 open_files=$3 listings=$4 planned=1
    publish environment "$(VARIABLES=$variables awk -v rs="$rs" 'BEGIN { count = split(ENVIRON["VARIABLES"], names, rs)
      for (i = 1; i <= count; i++) if (names[i] in ENVIRON) print rs names[i] "=" ENVIRON[names[i]] }')" ;;
  live) live=$1; look "$2" ;;
  look) look "$1" ;;
  refs) watch_refs "$1" ;;
  pace) pace=$1 skip=0 ;;
  low) verb=$1; shift; (lower_priority; fetch "$@") 2>/dev/null ;;
  *) fetch "$@" 2>/dev/null ;;
  esac
}

# Of the subshell that calls it, whose pid only a child can tell. The idle class of ionice could wait for ever, and
# live status waits behind each request.
lower_priority() { sh -c 'renice 19 -p $PPID; exec ionice -c 2 -n 7 -p $PPID' >/dev/null; }

fetch() {
  case $verb in
  list) list "$@" ;;
  stat) readable -f "$1"; status=$?; [ -f "$1" ] || return $status; describe "$1" ;;
  read) between_stats slice "$@" ;;
  clipped) between_stats clipped "$@" ;;
  extract) readable -f "$1" || return; head -c "$3" "$1" | grep -a -o -E -e "$2" | head -c "$3" ;;
  query) query "$@" ;;
  screen) [ -S "$1" ] || return 2; bounded 1 tmux -u -S "$1" capture-pane -p -J -t "$2" | bounded 1 tail -c 32000 ;;
  repository) repository "$1" ;;
  git) git_reply "$@" ;;
  lines) count_lines "$@" ;;
  untracked) untracked_file "$@" ;;
  esac
}

# bash 3.2 frees memory twice, and crashes, if a script that it reads from stdin copies stdin to another descriptor
# and redirects from that copy. So this loop reads its own stdin, and what it calls gets /dev/null.
serve() {
  argument=
  while IFS= read -r line; do
    case $line in
    tick) tick </dev/null ;;
    +*) argument=$argument${line#?} ;;
    =*)
      argument=$argument${line#?}
      case $argument in *\\*) argument=$(printf '%b.' "$argument"); argument=${argument%.} ;; esac
      set -- "$@" "$argument"
      argument= ;;
    !*)
      silence=0 request=${line#?}
      if [ "${request#* }" = ping ]; then frame "${request% *} 0" "$(date +%s.%N)"; continue; fi
      printf '\n%s -\n' "$nonce"
      answer "${request#* }" "$@" </dev/null
      printf '\n%s %s %s\n' "$nonce" "${request% *}" $?
      set -- ;;
    \>*) line=${line#?}; frame "${line%% *} 0" "${line#* }" ;;
    quit) exit 0 ;;
    esac
  done
}

relay() {
  while IFS= read -r line; do
    case $line in
    \&*)
      line=${line#?}; target=${line#* }
      printf '>%s %.400s\n' "${line%% *}" "$(heartbeat "${target%% *}" "${target#* }" </dev/null 2>/dev/null | tr '\r\n' '  ')" & ;;
    *) printf '%s\n' "$line" ;;
    esac
    # Lets the shell forget the checks that have ended.
    case $line in !*) jobs >/dev/null ;; esac
  done
  echo quit
}

# Arguments: the nonce, the seconds of silence after which to leave (0 for never), and the most files in a listing.
main() {
  nonce=$1 patience=$2 most_files=$3
  LC_ALL=C TZ=UTC0 PATH=$PATH:/usr/sbin:/usr/local/bin:/opt/homebrew/bin
  export LC_ALL TZ PATH
  unset CDPATH COLUMNS GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_LITERAL_PATHSPECS GIT_DIFF_OPTS QUOTING_STYLE
  set -f +eu
  cd / || exit
  for tool in awk cut date dd find grep head id sed sleep sort stat tr uname xargs; do
    has $tool || { frame missing $tool; exit; }
  done
  # What a login script wrote to stderr ends here.
  echo "$nonce" >&2
  rs=$(printf '\036') us=$(printf '\037') nl='
'
  blank=" $nl" IFS=" $nl" os=$(uname -s) uid=$(id -u)
  default_socket=${TMUX_TMPDIR:-/tmp}/tmux-$uid/default
  if [ "$os" = Linux ]; then family=linux; else family=bsd; fi
  if stat -c %i / >/dev/null 2>&1; then stat_flag=-c stat_format="$rs%s %i %y|%n" folder_format='%y %n'
  else stat_flag=-f stat_format="$rs%z %i %Fm|%N" folder_format='%Fm %N'
  fi
  planned='' live='' folders='' folders_now='' table='' chosen='' dull='' stirred='' young='' pids='' sockets=''
  listed=0 census=0 silence=0 skip=0 rest=0 ticks=0 pace=1
  boot=$(exec 2>/dev/null; head -n 1 /proc/sys/kernel/random/boot_id || sysctl -n kern.bootsessionuuid)
  frame ready "$(id -un 2>/dev/null || echo "$uid")$rs$HOME$rs$(uname -n)$rs$os$rs$boot"
  {
    relay <&3 &
    # When the reader has gone, the write fails, and the relay must not wait on a dead link.
    trap '' PIPE
    while sleep 1 && echo tick 2>/dev/null; do :; done
    kill $! 2>/dev/null
  } 3<&0 | serve
}
