/** What a command wrote on stderr, without the lines that come only when it is slow. */
export function apartFromProgress(stderr: string) {
  return stderr.replace(/^.*… \d+ s\n/gm, '')
}
