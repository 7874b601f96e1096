/** Whether a dotted version comes before another. An unknown version is taken to be current. */
export function isOlder(version: string | undefined, than: string): boolean {
  const parts = (version ?? '').split('.').map((part) => Number.parseInt(part))
  for (const [index, bound] of than.split('.').map(Number).entries()) {
    const part = parts[index] ?? Number.NaN
    if (part !== bound) return part < bound
  }
  return false
}
