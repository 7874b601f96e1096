/** Parts a script's own output from what its login printed before it, and from the exit status that follows it. */
import { PassThrough, type Readable } from 'node:stream'

export interface ScriptOutput {
  output: Readable
  /** Resolves once the mark has come. */
  begun: Promise<void>
  /** What the login has printed. Null once the mark has come. */
  login(): string | null
  /** Null unless the status has come. */
  status(): number | null
}

/** Prints the last command's status on stderr. Its first byte is in no ordinary text, so none is held back for it. */
export function statusCommand(mark: string): string {
  return `printf '\\036${mark} %s\\n' "$?" >&2`
}

export function afterMark(source: Readable, mark: string, { hasStatus = false } = {}): ScriptOutput {
  const output = new PassThrough()
  const begun = Promise.withResolvers<void>()
  const statusMark = Buffer.from(`\u001e${mark} `)
  let before: Buffer | null = Buffer.alloc(0)
  /** The status and what follows it, or what may be its start. */
  let held = Buffer.alloc(0)

  function pass(chunk: Buffer): void {
    if (!hasStatus) return void output.write(chunk)
    const bytes = Buffer.concat([held, chunk])
    const whole = bytes.indexOf(statusMark)
    const at = whole >= 0 ? whole : bytes.lastIndexOf(0x1e)
    const holds = whole >= 0 || (at >= 0 && statusMark.indexOf(bytes.subarray(at)) === 0)
    held = holds ? bytes.subarray(at, at + 100) : Buffer.alloc(0)
    output.write(holds ? bytes.subarray(0, at) : bytes)
  }
  source.on('data', (chunk: Buffer) => {
    if (!before) return pass(chunk)
    before = Buffer.concat([before.subarray(-8000), chunk])
    const at = before.indexOf(`${mark}\n`)
    if (at < 0) return
    pass(before.subarray(at + mark.length + 1))
    before = null
    begun.resolve()
  })
  source.on('close', () => output.end(held.includes(statusMark) ? undefined : held))
  function status(): number | null {
    const [, digits] = /^(\d+)\n/.exec(held.subarray(statusMark.length).toString()) ?? []
    return digits === undefined ? null : Number(digits)
  }
  return { output, begun: begun.promise, login: () => before?.toString() ?? null, status }
}
