/** The shell's ways of naming files and text, for the side that has no shell. */

export function expandHome(file: string, home: string): string {
  return file === '~' || file.startsWith('~/') ? home.replace(/\/$/, '') + file.slice(1) : file
}

/** An extended pattern for a path whose last part fits one of the shell patterns. awk and JavaScript both read it. */
export function namePattern(patterns: string[]): string {
  const sources = patterns.map((pattern) =>
    pattern.replace(/\[!?[^\]]+\]|\\?[^]/g, (part) => {
      if (part === '*') return '[^/]*'
      if (part === '?') return '[^/]'
      if (part.length > 2) return part.replace(/^\[!/, '[^')
      return part.slice(-1).replace(/[$()*+.?[\\\]^{|}]/, '\\$&')
    }),
  )
  return sources.length > 0 ? `/(${sources.join('|')})$` : '^$'
}

const characterClasses: Record<string, string> = {
  alnum: 'A-Za-z0-9',
  alpha: 'A-Za-z',
  blank: ' \\t',
  cntrl: '\\0-\\x1f\\x7f',
  digit: '0-9',
  graph: '!-~',
  lower: 'a-z',
  print: ' -~',
  punct: '!-/:-@\\[-`{-~',
  space: ' \\t-\\r',
  upper: 'A-Z',
  xdigit: '0-9A-Fa-f',
}

/** A POSIX extended pattern. Inside its brackets a backslash, or a leading `]`, stands for itself. */
export function extendedPattern(pattern: string): RegExp {
  const source = pattern.replace(
    /\\.|\[(\^?)(\]?(?:\[:\w+:\]|[^\]])*)\]/g,
    (whole, negation: string | undefined, members: string | undefined) =>
      members === undefined
        ? whole
        : `[${negation}${members.replace(/\[:(\w+):\]|[\\\]]/g, (part, name: string) => characterClasses[name] ?? `\\${part}`)}]`,
  )
  return new RegExp(source, 'gs')
}
