/** What the gates stopped or let through, a row each. */
import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button } from 'react-aria-components'
import type { LetThrough, Stopped } from '../../shared/gate.ts'
import type { PastSession } from '../../shared/history.ts'
import { stopKey, type StopTrace } from '../../shared/stop-trace.ts'
import { agentWords } from '../../shared/wording.ts'
import { useReply } from '../bridge/reply.ts'
import { request } from '../bridge/requests.ts'
import { useView } from '../bridge/view.ts'
import { Name, Quote } from '../controls/text.tsx'
import { Age } from '../controls/time.tsx'
import { PastSheet } from '../history/PastSheet.tsx'
import { Badge, type Look, stateLooks, verdictLooks } from '../marks/Mark.tsx'
import { Row, Rows } from '../page/Rows.tsx'
import { goTo } from '../window/trail.ts'

export type Run = LetThrough & Partial<Stopped> & { machine: string }

const outOfBlocks = 'It kept the claim, and the gate blocks at most twice a turn.'

const endings: Record<StopTrace['ending'], [word: string, look: Look, meaning: string]> = {
  verified: ['Verified', verdictLooks.verified, 'It went back, and its checks passed.'],
  'no-claim': ['Admitted', stateLooks.idle, 'It ended the turn without the claim.'],
  unverified: ['Let through unproven', verdictLooks.unverified, outOfBlocks],
  contradicted: ['Let through unproven', verdictLooks.contradicted, `A check contradicts it. ${outOfBlocks}`],
  unclear: [
    'Let through unclear',
    verdictLooks.unclear,
    'The evidence settles nothing, and the gate never blocks in doubt.',
  ],
  working: ['Still working', stateLooks.working, 'The turn has not ended yet.'],
  unknown: ['End not seen', stateLooks.unknown, 'The gate did not see the turn end. It may have been interrupted.'],
}

export function StoppedRows({ runs }: { runs: Run[] }): ReactNode {
  const { index, agents } = useView().snapshot
  const stops = runs.filter(({ gate }) => gate === 'stop')
  const { value: traces } = useReply('traceStops', stops, [index?.revision, agents.map(({ state }) => state)])
  return (
    <Rows items={runs} first={20} keyOf={stopKey}>
      {(run) => {
        const trace = traces?.[stopKey(run)]
        const row = <RunRow run={run} trace={trace} />
        return trace?.session ? (
          <SessionLink {...trace.session} turn={trace.turn}>
            {row}
          </SessionLink>
        ) : (
          row
        )
      }}
    </Rows>
  )
}

interface LinkProps {
  id: string
  gone: boolean
  turn: number | null
  children: ReactNode
}

function SessionLink({ id, gone, turn, children }: LinkProps): ReactNode {
  const [kept, setKept] = useState<PastSession | null>(null)
  const open = async (): Promise<void> => {
    const found = gone ? await request('pastFindings', { agentId: id }).catch(() => null) : null
    if (found) setKept(found.session)
    else goTo(turn ? { type: 'agent', id, on: { finding: 'claim', turn } } : { type: 'agent', id })
  }
  return (
    <>
      <Button className="row-button" onPress={() => void open()}>
        {children}
      </Button>
      {kept && <PastSheet session={kept} onClose={() => setKept(null)} />}
    </>
  )
}

export function RunRow({ run, trace }: { run: Run; trace?: StopTrace }): ReactNode {
  const { at, gate, kind, machine, cwd, reason } = run
  return (
    <Row
      title={
        <>
          {gate === 'commit' ? 'A commit' : kind ? agentWords[kind] : 'An agent'}
          <Name className="quiet" text={cwd ? `${machine} · ${cwd}` : machine} />
        </>
      }
      end={
        <>
          <span className="gate-ending">
            {trace && <Ending ending={trace.ending} />}
            <Age at={at} ago />
          </span>
          <ChevronRight className="gate-link" size={14} aria-hidden data-on={Boolean(trace?.session)} />
        </>
      }
    >
      <Quote look="block" text={reason} />
    </Row>
  )
}

function Ending({ ending }: Pick<StopTrace, 'ending'>): ReactNode {
  const [word, look, meaning] = endings[ending]
  return (
    <Badge look={look} title={meaning}>
      {word}
    </Badge>
  )
}
