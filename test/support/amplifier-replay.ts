import fs from 'node:fs'
import path from 'node:path'
import { writeScript } from './scratch.ts'
import type { SshHost } from './ssh-host.ts'

/** Plays a recorded Amplifier session onto a host, at today's times, beside a process that stands in for the CLI. */
export async function replayAmplifier(host: SshHost, sample: string, projectName: string) {
  const recorded = path.join(
    import.meta.dirname,
    '../fixtures/amplifier',
    sample,
    'home/.amplifier/projects/-home-dev-shop/sessions',
  )
  const [id = ''] = fs.readdirSync(recorded)
  const project = path.join(host.home, projectName)
  const read = (name: string) =>
    fs.readFileSync(path.join(recorded, id, name), 'utf8').replaceAll('/home/dev/shop', project)
  const session = path.join(host.home, '.amplifier/projects', project.replaceAll('/', '-'), 'sessions', id)
  fs.mkdirSync(project, { recursive: true })

  const program = writeScript(path.join(host.home, 'bin/amplifier'), 'echo started; read -r _')
  await new Promise((resolve) => host.spawn([program], { cwd: project }).stdout?.once('data', resolve))
  fs.mkdirSync(session, { recursive: true })
  fs.writeFileSync(path.join(session, 'metadata.json'), read('metadata.json'))

  const rows = read('events.jsonl').trim().split('\n')
  return {
    /** Appends the rows up to and including the next event of that name. */
    playUntil(event: string) {
      const played = rows.splice(0, rows.findIndex((row) => JSON.parse(row).event === event) + 1)
      const retimed = played.map((row) => row.replace(/"ts": "[^"]*"/, `"ts": "${new Date().toISOString()}"`))
      fs.appendFileSync(path.join(session, 'events.jsonl'), retimed.map((row) => `${row}\n`).join(''))
    },
  }
}
