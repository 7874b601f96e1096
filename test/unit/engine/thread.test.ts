// The real engine's thread runs in the end-to-end tests. These are the ways in which a thread can end.
import fs from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import type { EngineOptions } from '../../../electron/engine/contract.ts'
import { startEngineThread } from '../../../electron/engine/thread/host.ts'
import { scratchFolder } from '../../support/scratch.ts'

function threadOf(calls: string) {
  const entry = path.join(scratchFolder(), 'engine.mjs')
  fs.writeFileSync(
    entry,
    `import { parentPort } from 'node:worker_threads'
    import { connect } from ${JSON.stringify(path.resolve('electron/engine/thread/calls.ts'))}
    connect(parentPort, { start: () => ({ snapshot: { agents: [], machines: [], work: [] } }), stop() {}, ${calls} })`,
  )
  const onLost = vi.fn()
  return { onLost, starting: startEngineThread(entry, { environment: {} } as EngineOptions, onLost) }
}

test('a thread that can’t load fails the start with its cause', async () => {
  const { starting, onLost } = threadOf('x: missingName')
  await expect(starting).rejects.toThrow('missingName is not defined')
  expect(onLost).not.toHaveBeenCalled()
})

test('a thread that ends by itself is reported, and leaves no request waiting', async () => {
  const { starting, onLost } = threadOf('diagnose: () => process.exit(3)')
  await expect((await starting).diagnose()).rejects.toThrow('has ended')
  expect(onLost).toHaveBeenCalledOnce()
})

test('a stopped thread is not reported as lost, and can still be told of a closing window', async () => {
  const { starting, onLost } = threadOf('')
  const engine = await starting
  await engine.stop()
  engine.setAttended(false)
  await expect(engine.diagnose()).rejects.toThrow('closed')
  expect(onLost).not.toHaveBeenCalled()
})
