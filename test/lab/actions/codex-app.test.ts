// The real Codex, driven over stdio as its desktop app and editors drive it. The app itself and the model are scripted.
import { expect, onTestFinished, test } from 'vitest'
import { codexCli } from '../agent-lab/codex.ts'
import { otherMakers } from '../agent-lab/retry.ts'
import { done, startActingLab } from './acting-lab.ts'

const app = `
const server = require('child_process').spawn(process.argv[2], ['app-server', '--analytics-default-enabled'])
const send = (message) => server.stdin.write(JSON.stringify(message) + '\\n')
send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'Codex Desktop', version: '1' } } })
require('readline').createInterface(server.stdout).on('line', (line) => {
  const { id, result } = JSON.parse(line)
  if (id === 1) send({ method: 'initialized' }), send({ id: 2, method: 'thread/start', params: { cwd: process.cwd() } })
  if (id === 2)
    send({ id: 3, method: 'turn/start', params: { threadId: result.thread.id, input: [{ type: 'text', text: 'Say hello' }] } })
})
server.stderr.resume()`

test('a session of the desktop app takes a reply through its queue', otherMakers, async () => {
  const lab = await startActingLab(codexCli)
  onTestFinished(() => lab.close())
  lab.model.script('Say hello', [{ text: 'Hello.' }])
  lab.model.script('exit', [{ text: 'Still here.' }])
  lab.write('app.cjs', app)
  await lab.run('sh', '-c', 'node ~/app.cjs "$0" >/dev/null 2>&1 &', lab.program)
  await lab.heard('Say hello')
  const { sessionId } = await lab.row({ state: 'idle' })

  expect(await lab.vantage('reply', sessionId, '--compact')).toEqual({
    code: 1,
    said: expect.stringContaining('only in the app or editor that runs it'),
  })
  expect(await lab.vantage('reply', sessionId, 'exit')).toEqual(done('Sent.'))
  await lab.heard('"text":"exit"')
  await lab.row({ state: 'idle' })
})
