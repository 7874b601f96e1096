# Prints when a process started, which tells it from a later one with the same pid. Prints nothing if it has ended.
stamp() {
  if [ -r /proc/self/stat ]; then
    sed 's/.*) //' "/proc/$1/stat" 2>/dev/null | awk '$1 != "Z" { print $20 }'
  else
    TZ=UTC LC_ALL=C ps -o stat= -o lstart= -p "$1" | awk '$1 !~ /Z/ { print $2, $3, $4, $5, $6 }'
  fi
}
