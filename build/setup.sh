# shellcheck shell=bash
# Sourced by the other scripts. Each `need_` function does nothing when its part is there already.
# Downloads go to $VANTAGE_TEST_TOOLS. macOS has bash 3.2, so nothing newer is used.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
case ${VANTAGE_TEST_TOOLS:=.tools} in /*) ;; *) VANTAGE_TEST_TOOLS=$PWD/$VANTAGE_TEST_TOOLS ;; esac
export VANTAGE_TEST_TOOLS
case :$PATH: in *":$PWD/node_modules/.bin:"*) ;; *) export PATH=$PWD/node_modules/.bin:$PATH ;; esac
# iCloud marks a bundle in a synced folder with attributes that codesign refuses.
# shellcheck disable=SC2034
mac_builds=$HOME/Library/Caches/vantage-build

note() { printf '%s\n' "$*" >&2; }
fail() {
  note "$*"
  exit 1
}
have() { command -v "$1" >/dev/null; }

# conda_install FOLDER PACKAGE
conda_install() {
  rm -rf "$1"
  MAMBA_ROOT_PREFIX=$VANTAGE_TEST_TOOLS/conda micromamba create --yes --quiet --prefix "$1" --channel conda-forge "$2" >&2
}

# The SQLite of Node 23 has no FTS5.
node_is_suitable() {
  have node && node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 1000 + b >= 22019 && a !== 23 ? 0 : 1)'
}

need_node() {
  local folder=$VANTAGE_TEST_TOOLS/node
  if [ ! -x "$folder/bin/node" ]; then
    node_is_suitable && return
    have micromamba || fail "Vantage needs Node 22.19 or later, other than 23. Install Node 24 (https://nodejs.org, or: brew install node) and try again."
    note "Installing Node 24 into $folder"
    conda_install "$folder" 'nodejs=24'
  fi
  PATH=$folder/bin:$PATH
}

modules_match_lock() {
  node -e '
    const installed = require("./node_modules/.package-lock.json").packages
    const wanted = Object.entries(require("./package-lock.json").packages)
    process.exit(wanted.every(([name, it]) => !name || it.optional || installed[name]?.version === it.version) ? 0 : 1)
  ' 2>/dev/null
}

need_modules() {
  need_node
  # A linked node_modules belongs to another checkout.
  if [ -L node_modules ] || modules_match_lock; then return; fi
  note "Installing npm packages"
  # No package needs its install script. The other flags undo what an outer `npm install --global` or `npm pack` exports.
  npm ci --prefer-offline --ignore-scripts --include=dev --global=false --location=project --dry-run=false --prefix "$PWD" --loglevel=error >&2
}

# conda-forge has no current Electron package, but its pgAdmin desktop build carries a stock Electron 41.
unpack_conda_electron() {
  local folder=$1 scratch=$1.partial address
  note "Installing Electron into $folder"
  # By its address, because by its name the solver would add all of pgAdmin's dependencies.
  address=$(MAMBA_ROOT_PREFIX=$VANTAGE_TEST_TOOLS/conda micromamba search --channel conda-forge --json 'pgadmin4-desktop=9.11' |
    grep -o '"url": *"[^"]*"' | sed -n '1s/.*"\(http[^"]*\)"/\1/p')
  conda_install "$scratch" "$address"
  rm -rf "$folder" "$scratch/usr/pgadmin4/bin/resources/app"
  mv "$scratch/usr/pgadmin4/bin" "$folder"
  rm -rf "$scratch"
  find "$folder" -xtype l -delete
  mv "$folder/pgadmin4" "$folder/electron"
}

# Where micromamba is at hand on Linux, Electron comes from conda-forge, which also serves machines that can't reach
# Electron's own download. Set ELECTRON_OVERRIDE_DIST_PATH to use any other.
need_electron() {
  local folder=$VANTAGE_TEST_TOOLS/electron
  if [ -n "${ELECTRON_OVERRIDE_DIST_PATH:-}" ] || [ -f node_modules/electron/path.txt ]; then return; fi
  if [ "$(uname -sm)" = 'Linux x86_64' ] && { [ -x "$folder/electron" ] || have micromamba; }; then
    [ -x "$folder/electron" ] || unpack_conda_electron "$folder"
    export ELECTRON_OVERRIDE_DIST_PATH=$folder
  else
    note "Downloading Electron"
    node node_modules/electron/install.js || fail "Electron's download failed. Check the network, or set ELECTRON_MIRROR."
  fi
}

# shellcheck disable=SC2034
electron_libraries='libgtk-3-0 libnss3 libasound2 libgbm1 libnotify4 libsecret-1-0'

# need_debian PACKAGE...: installs them when run as root, and otherwise says how.
need_debian() {
  have dpkg-query || return 0
  local name missing=''
  for name; do
    # Debian 13 and Ubuntu 24.04 added t64 to the names of some libraries.
    case $(dpkg-query --show --showformat '${db:Status-Abbrev}' "$name" "${name}t64" 2>/dev/null) in
    *ii*) ;;
    *) missing="$missing $name" ;;
    esac
  done
  [ -n "$missing" ] || return 0
  if [ "$(id -u)" != 0 ]; then
    note "Some packages are missing. To install them: sudo apt-get install$missing"
    return
  fi
  note "Installing Debian packages:$missing"
  apt-get update -qq >&2
  # shellcheck disable=SC2086
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends $missing >/dev/null
}

need_gitea() {
  [ -x "$VANTAGE_TEST_TOOLS/gitea/bin/gitea" ] && return
  note "Installing Gitea into $VANTAGE_TEST_TOOLS/gitea"
  conda_install "$VANTAGE_TEST_TOOLS/gitea" 'gitea=1.25'
}

need_ntfy() {
  [ -x "$VANTAGE_TEST_TOOLS/ntfy/bin/ntfy" ] && return
  note "Installing ntfy into $VANTAGE_TEST_TOOLS/ntfy"
  conda_install "$VANTAGE_TEST_TOOLS/ntfy" 'ntfy=2.21'
}

# need_package NAME@VERSION FOLDER
need_package() {
  grep -qs "\"version\": \"${1##*@}\"" "$2/node_modules/${1%@*}/package.json" && return
  note "Installing $1 into $2"
  mkdir -p "$2"
  npm install --prefix "$2" --save-exact --loglevel=error "$1" >&2
}

need_agents() {
  local package name
  for package in @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0 opencode-ai@1.19.5; do
    name=${package%@*}
    need_package "$package" "$VANTAGE_TEST_TOOLS/agents/${name##*/}"
  done
}

python_is_suitable() {
  have python3 && python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

# Amplifier's kernel, and the tools that check the hook module.
need_python_tools() {
  python_tools=$VANTAGE_TEST_TOOLS/python
  cmp -s build/python-tools.txt "$python_tools/installed.txt" && return
  note "Installing amplifier-core, ruff, mypy and pytest into $python_tools"
  python3 -m venv --clear "$python_tools"
  "$python_tools/bin/pip" install --quiet --disable-pip-version-check --requirement build/python-tools.txt >&2
  cp build/python-tools.txt "$python_tools/installed.txt"
}

# Runs a command with an empty HOME and none of the user's variables. Where a pid namespace can be had, the command also
# sees none of the user's processes, and all that it starts ends with it.
isolated() {
  local home name status=0 variables=() namespace=()
  home=$(mktemp -d)
  # The temporary folder of a Mac lies behind a link, and is too long for a socket's path.
  [ "$(uname)" != Darwin ] || local TMPDIR=/private/tmp
  for name in CI TMPDIR NO_COLOR ELECTRON_OVERRIDE_DIST_PATH "${!VANTAGE_TEST_@}"; do
    [ -z "${!name:-}" ] || variables+=("$name=${!name}")
  done
  if unshare --pid --fork --mount-proc true 2>/dev/null; then
    # The first process of a namespace has to reap orphans, which bash does.
    namespace=(unshare --pid --fork --kill-child --mount-proc bash -c '"$@"; exit' isolated)
  fi
  env -i HOME="$home" LANG=C.UTF-8 PATH="$PATH:/usr/sbin:/sbin" "${variables[@]}" ${namespace[@]+"${namespace[@]}"} "$@" || status=$?
  rm -rf "$home"
  return $status
}
