import { createContext, type ReactNode, use } from 'react'
import type { Position } from '../../shared/events.ts'
import { Button } from '../controls/Button.tsx'

export const OpenTranscript = createContext<((place: Position) => void) | null>(null)

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1)
}

/** Opens the transcript at a place. */
export function SourceLink({ position }: { position: Position }): ReactNode {
  const open = use(OpenTranscript)
  return (
    <span className="source" title={position.source}>
      <Button look="link" onPress={() => open?.(position)}>
        {position.line === null ? 'transcript' : `line ${position.line}`}
      </Button>
    </span>
  )
}
