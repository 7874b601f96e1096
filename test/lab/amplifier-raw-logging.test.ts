import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { amplifier } from '../../electron/agents/amplifier/amplifier.ts'
import { writeRawSession } from '../support/raw-session.ts'
import { fixtures, readOn, sourcesIn } from '../support/session-events.ts'
import { startSshLab } from '../support/ssh-host.ts'
import { recordedProbe } from '../support/ssh-probe.ts'

test.each(['jan-unverified', 'later-unverified', 'later-ci-only'])(
  'under 5% of %s with raw requests crosses ssh',
  async (name) => {
    const ssh = await startSshLab()
    onTestFinished(() => ssh.stop())
    const host = await ssh.addHost('anvil')
    fs.cpSync(path.join(fixtures, 'amplifier', name, 'home'), host.home, { recursive: true })
    // The fixtures' requests are trimmed. This gives them the size of a long session's again.
    const padding = JSON.stringify('é history '.repeat(50_000))
    for (const { file } of await sourcesIn(amplifier, host.home)) {
      const text = fs.readFileSync(file.path, 'utf8')
      fs.writeFileSync(file.path, text.replace(/"thinking_enabled": ?true/g, `$&, "history": ${padding}`))
    }
    const { files } = recordedProbe({ ssh: host.target, sshConfigFile: ssh.configFile }).probe
    let crossed = 0
    const counting: typeof files = {
      ...files,
      async read(...request) {
        const chunk = await files.read(...request)
        crossed += chunk.bytes.length
        return chunk
      },
      async readClipped(...request) {
        const chunk = await files.readClipped!(...request)
        for (const { bytes } of chunk.rows) crossed += bytes.length
        return chunk
      },
    }
    for (const source of await sourcesIn(amplifier, host.home)) {
      crossed = 0
      const remote = await readOn(amplifier.open({ from: 'start' }), source, [], counting)
      expect(remote).toEqual(await readOn(amplifier.open({ from: 'start' }), source))
      expect(crossed).toBeLessThan(source.file.size * 0.05)
    }
  },
)

test('a first look at the end of a long session goes back to clipping after its plain read', async () => {
  const ssh = await startSshLab()
  onTestFinished(() => ssh.stop())
  const host = await ssh.addHost('anvil')
  writeRawSession(host.home, 12e6)
  const { files } = recordedProbe({ ssh: host.target, sshConfigFile: ssh.configFile }).probe
  const read = vi.fn(files.read.bind(files))
  const [source] = await sourcesIn(amplifier, host.home)
  const ends = { from: 'ends', bytes: 8e6 } as const
  expect(await readOn(amplifier.open(ends), source, [], { ...files, read })).toEqual(
    await readOn(amplifier.open(ends), source),
  )
  expect(read.mock.calls.length).toBeLessThan(4)
})
