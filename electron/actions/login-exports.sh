#!/bin/sh
# csh and tcsh take -l only as their sole option. The blank lines are for a login script that reads some input.
in_login_shell() {
  case ${SHELL:-} in
  *csh) printf '\n\n\n\n%s\n' "$1" | "$SHELL" -l ;;
  *) "${SHELL:-/bin/sh}" -l -i -c "$1" </dev/null ;;
  esac
}

# Takes over what the user's interactive login shell exports. Version managers and agents' folders are set only there.
take_login_exports() {
  list="exec /bin/sh -c 'echo; echo vantage-from; export -p; echo vantage-to'"
  exports=$(in_login_shell "$list" 2>/dev/null | sed -n '/^vantage-from$/,/^vantage-to$/p' | sed '1d;$d')
  command eval "$exports" 2>/dev/null
}
