# shellcheck shell=sh disable=SC2086,SC2154
# The part of probe.sh that reads repositories. It is sent with it, and uses its functions and variables.

git_found='' git_folders='' ref_paths=''

has_git() {
  [ -z "$git_found" ] || return 0
  has git || return
  # Without the developer tools, Apple's git only opens a dialog that offers them.
  [ "$os" != Darwin ] || [ "$(command -v git)" != /usr/bin/git ] || xcode-select -p >/dev/null || return
  git_found=1
}

# Arguments: seconds, folder, then git's own. The options keep it from taking a lock, fetching, writing the trees of a
# sparse index, and running a program that the repository names. Before 2.35, git would run "false" as the monitor.
git_in() {
  allowed=$1; shift
  bounded "$allowed" env GIT_OPTIONAL_LOCKS=0 GIT_NO_LAZY_FETCH=1 GIT_ALLOW_PROTOCOL=none git --no-pager \
    -c core.fsmonitor= -c core.hooksPath=/dev/null -c log.showSignature=false -c index.sparse=false -C "$@"
}

# Arguments: most bytes, then as for git_in. The output is followed by a NUL, the exit status and any complaint.
git_reply() {
  has_git || return 5
  most=$1; shift
  {
    # Without exec, bash keeps a copy of the pipe, which the timer of bounded would hold open for a second.
    complaint=$(exec 2>&1 >&5 5>&-; git_in "$@")
    printf '\000%s %.1000s' $? "$complaint"
  } 5>&1 | head -c "$most"
}

# Arguments: folder, size in blocks, then paths. Counts the lines of smaller files, and follows no link.
count_lines() (
  cd "$1" || exit 2
  blocks=$2; shift 2
  bounded 10 find "$@" -prune -type f -size "-$blocks" -exec grep -I -c '' /dev/null {} +
)

# Arguments: path, most bytes. Returns 6 for a link, of which it prints the target.
untracked_file() {
  if [ -L "$1" ]; then readlink "$1"; return 6; fi
  readable -f "$1" || return
  head -c "$2" "$1"
}

# git moves a ref by renaming a file over it, which shows in the time of its folder. So the refs need no reading.
ref_places() {
  IFS=$nl; set -- $git_folders; IFS=$blank
  {
    for folder; do
      for name in HEAD FETCH_HEAD packed-refs refs reftable worktrees; do printf '%s\n' "$folder/$name"; done
      find "$folder/refs/heads" "$folder/refs/remotes" -type d
    done
    for folder; do find "$folder/worktrees" -maxdepth 2 \( -name HEAD -o -name FETCH_HEAD -o -name reftable \); done
  } | head -n 3000
}

stat_refs() {
  IFS=$nl; set -- $ref_paths; IFS=$blank
  refs_now=
  [ $# = 0 ] || refs_now=$(exec stat -L "$stat_flag" "$stat_format" -- "$@" 2>/dev/null)
}

send_refs() {
  ref_paths=$(ref_places 2>/dev/null)
  stat_refs
  publish refs "$refs_now"
}

scan_refs() {
  stat_refs
  [ "$refs_now" = "$sent_refs" ] || send_refs
}

watch_refs() { git_folders=$1; send_refs; }
