export const second = 1000
export const minute = 60 * second
export const hour = 60 * minute
export const day = 24 * hour

const units: [RegExp, number][] = [
  [/^(ms|msecs?|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, second],
  [/^(m|mins?|minutes?)$/, minute],
  [/^(h|hrs?|hours?)$/, hour],
  [/^(d|days?)$/, day],
  [/^(w|wks?|weeks?)$/, 7 * day],
]

/** Milliseconds in `90s`, `5 min` or `1h30m`. Null for anything else, a bare number included. */
export function parseDuration(text: string): number | null {
  let total = 0
  const rest = text
    .toLowerCase()
    .replace(/(\d+(?:\.\d+)?)\s*([a-z]+)[\s,]*/gy, (part, amount: string, unit: string) => {
      const size = units.find(([pattern]) => pattern.test(unit))?.[1]
      if (size === undefined) return part
      total += Number(amount) * size
      return ''
    })
  return rest === '' && text !== '' ? Math.round(total) : null
}

/** A length of time in its largest unit, or two where that would be coarse: `2 s`, `14 min`, `3 h 5 min`. */
export function formatDuration(milliseconds: number): string {
  const time = Math.max(0, milliseconds)
  if (time < minute) return `${Math.floor(time / second)} s`
  if (time < hour) return `${Math.floor(time / minute)} min`
  if (time >= 2 * day) return `${Math.floor(time / day)} d`
  const minutes = Math.floor((time % hour) / minute)
  return `${Math.floor(time / hour)} h${minutes > 0 ? ` ${minutes} min` : ''}`
}
