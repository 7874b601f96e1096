/** How an agent with a file of hooks is told of its sub-agents' verdicts, and reminded after a compaction. */
import type { JsonObject } from '../../shared/json.ts'

export interface Trigger {
  event: string
  matcher?: string
}

export interface BriefingHooks {
  verdicts: Trigger[]
  recall: Trigger[]
  /** Absent if no such hook's input names the sub-agent that came back. The stop gate then leaves word of each. */
  returned?: {
    /** Input with none of these in it names no sub-agent. */
    cues: string[]
    /** Where their transcripts would be. */
    transcripts(input: JsonObject): string[]
  }
}
