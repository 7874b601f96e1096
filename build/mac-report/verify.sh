#!/usr/bin/env bash
# Runs `vantage verify` in a scratch repository whose check opens a loopback socket and a Unix socket.
source "$(dirname "$0")/../setup.sh"
npm run --silent build:cli
vantage=$PWD/out/cli/vantage.mjs
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

echo '{ "checks": "node sockets.mjs" }' >.vantage.jsonc
cat >sockets.mjs <<'SCRIPT'
import { once } from 'node:events'
import net from 'node:net'
import os from 'node:os'

// macOS allows a Unix socket's path only 104 bytes.
for (const place of [{ host: '127.0.0.1', port: 0 }, { path: `${os.tmpdir()}/check.sock` }]) {
  const server = net.createServer((socket) => socket.end('answered')).listen(place)
  await once(server, 'listening')
  const [reply] = await once(net.connect({ ...place, port: server.address().port }), 'data')
  console.log(`${place.host ?? 'The Unix socket'} ${reply}`)
  server.close()
}
SCRIPT
isolated sh -ec 'git init --quiet; git add .; git -c user.name=Vantage -c user.email=vantage@example.com commit --quiet -m Start'
isolated node "$vantage" verify
