// Prints what was measured, beside its baseline and its target.

interface Against {
  baseline?: [name: string, value: number]
  /** The most that is allowed. */
  target?: number
  /** The same, as a multiple of the baseline. */
  times?: number
}

export function report(name: string, value: number, unit: string, { baseline, target, times }: Against = {}) {
  const shown = (amount: number) => `${Number(amount.toPrecision(3))} ${unit}`
  const most = baseline && times ? baseline[1] * times : target
  const cells = [
    name.padEnd(50),
    shown(value).padEnd(16),
    (baseline ? `${(value / baseline[1]).toFixed(2)} x ${baseline[0]} (${shown(baseline[1])})` : '').padEnd(44),
    most === undefined ? '' : `target ${times ? `${times} x` : shown(most)}: ${value <= most ? 'met' : 'MISSED'}`,
  ]
  process.stdout.write(`${cells.join(' ').trimEnd()}\n`)
}

export function percentile(values: number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]
}

export const median = (values: number[]) => percentile(values, 0.5)
