import type { ReactNode } from 'react'
import type { ChangedFile } from '../../shared/work.ts'

export function LineCounts({ files }: { files: Pick<ChangedFile, 'added' | 'removed'>[] }): ReactNode {
  const total = (key: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[key], 0)
  return (
    <span className="line-counts">
      <span data-tone="good">+{total('added')}</span> <span data-tone="bad">−{total('removed')}</span>
    </span>
  )
}
