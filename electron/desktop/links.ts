import { shell } from 'electron'

/** Any other scheme could start a program. */
export async function openLink(address: string): Promise<void> {
  const url = URL.parse(address)
  if (!url || !['http:', 'https:'].includes(url.protocol)) throw new Error('Only http and https links are opened.')
  await shell.openExternal(url.href)
}
