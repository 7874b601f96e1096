#!/bin/sh
# Runs the CLI that follows on stdin, and leaves nothing of it behind. $1 is the call, $2 the CLI's size in bytes, and
# $3 an ERE for the versions of Node that will do. login-exports.sh comes before it.
call=$1 size=$2 suitable=$3

plain_path=$PATH plain_node=$(command -v node || echo node)
take_login_exports
PATH=$PATH:$plain_path

found=
for node in node "$plain_node" "$HOME"/.nvm/versions/node/*/bin/node \
  "$HOME"/.local/share/fnm/node-versions/*/installation/bin/node \
  "$HOME"/.local/share/mise/installs/node/*/bin/node "$HOME"/.asdf/installs/nodejs/*/bin/node \
  "$HOME"/.volta/tools/image/node/*/bin/node /opt/homebrew/bin/node /usr/local/bin/node /usr/bin/node ''; do
  [ -n "$node" ] || { echo "{\"node\":\"$found\"}" && exit 0; }
  version=$("$node" --version </dev/null 2>/dev/null | sed -n 's/^v\([0-9.]*\).*/\1/p')
  found=${found:-$version}
  if echo "$version" | grep -Eq "$suitable"; then break; fi
done

folder=$(mktemp -d "${TMPDIR:-/tmp}/vantage-cli.XXXXXX") || exit 1
trap 'rm -rf "$folder"' EXIT
trap 'exit 1' HUP INT TERM PIPE
head -c "$size" >"$folder/vantage.mjs"
[ "$(($(wc -c <"$folder/vantage.mjs")))" = "$size" ] || { echo 'The copy of Vantage arrived cut short.' >&2 && exit 1; }
VANTAGE_REMOTE_CALL=$call "$node" "$folder/vantage.mjs" gate remote-call
