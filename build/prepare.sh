#!/usr/bin/env bash
# npm runs this before it packs the CLI or installs it from git.
set -euo pipefail
npm run --silent build:cli

# For a global install from git, npm 11 first runs an inner install that links its temporary clone into the global
# folder. It then unpacks the package through that link and deletes the clone. A real folder in its place is kept.
# The link also displaces any dependency that npm had unpacked there, which is why package.json bundles keytar.
installed=${npm_config_global_prefix:-}/lib/node_modules/vantage
if [[ $PWD == */tmp/git-clone* && -z ${_PACOTE_NO_PREPARE_:-} && -L $installed && $installed -ef $PWD ]]; then
  rm "$installed"
  mkdir "$installed"
fi
