/** Whether a piece of work can be merged, and what stands in the way. Its page and the Merge sheet both say this. */
import { CircleCheck, CircleDashed, Clock, Hammer } from 'lucide-react'
import type { ReactNode } from 'react'
import { caveatWords } from '../../shared/grade.ts'
import { waitingWords } from '../../shared/wording.ts'
import type { Blocker, WorkItem } from '../../shared/work.ts'
import { usePrivacy, useView } from '../bridge/view.ts'
import { Banner } from '../controls/Banner.tsx'
import { Button } from '../controls/Button.tsx'
import { Quote } from '../controls/text.tsx'
import { showClaim } from '../fleet/intents.ts'
import { DoneWhenLines } from '../marks/DoneWhenLine.tsx'
import { Mark, verdictLooks } from '../marks/Mark.tsx'
import { Section } from '../page/PageFrame.tsx'
import { Row, Rows } from '../page/Rows.tsx'
import { blockerWords } from '../review/words.ts'
import { Link } from './Link.tsx'
import { mergeStep } from './merging.ts'

const grave = new Set<Blocker['code']>(['contradicted', 'ci-failed', 'secret-file', 'run-failed'])
const linkWords: Partial<Record<Blocker['code'], string>> = {
  'ci-failed': 'Open the job',
  'changes-requested': 'Open the review',
}

export function Standing({ item }: { item: WorkItem }): ReactNode {
  const { blockers, caveats, doneWhen } = item
  const privacy = usePrivacy()
  const { agents } = useView().snapshot
  const claimant = item.sessions
    .map(({ agentId }) => agents.find(({ id }) => id === agentId))
    .findLast((agent) => agent?.audit?.unproven)
  const toClaim = claimant && (
    <Button look="link" onPress={() => showClaim(claimant.id, claimant.audit?.unproven)}>
      Show the claim
    </Button>
  )
  return (
    <>
      <StateBanner item={item} />
      {doneWhen && (
        <div className="card">
          <DoneWhenLines doneWhen={doneWhen} />
        </div>
      )}
      {blockers.length > 0 && (
        <Section title="What blocks it">
          <Rows items={blockers}>
            {({ code, why, remedy, url }) => (
              <Row
                mark={<Mark {...verdictLooks[grave.has(code) ? 'contradicted' : 'unverified']} />}
                title={privacy ? blockerWords[code] : <Quote look="block" text={why} />}
                end={
                  url ? (
                    <Link url={url}>{linkWords[code] ?? 'Open'}</Link>
                  ) : (
                    (code === 'contradicted' || code === 'unproven') && toClaim
                  )
                }
              >
                <Quote look="block" text={remedy} />
              </Row>
            )}
          </Rows>
        </Section>
      )}
      {caveats.length > 0 && (
        <Section title="Caveats">
          <Rows items={caveats}>
            {({ code, why }) => (
              <Row title={caveatWords[code]}>
                <Quote look="block" text={why} />
              </Row>
            )}
          </Rows>
        </Section>
      )}
    </>
  )
}

function StateBanner({ item }: { item: WorkItem }): ReactNode {
  const { state, unseen } = item
  const step = mergeStep(item)
  const banners = {
    ready: (
      <Banner tone="good" icon={CircleCheck} title="Ready to merge">
        {item.checkedByHand ? 'You checked it by hand' : 'Its newest commit is covered by a proof'}, and nothing blocks
        it. {typeof step === 'object' && step.why}
      </Banner>
    ),
    working: (
      <Banner tone="busy" icon={Hammer} title="An agent is still working on it">
        What is shown here may change.
      </Banner>
    ),
    waiting: (
      <Banner tone="busy" icon={Clock} title={waitingWords(item)}>
        There is nothing for an agent to do meanwhile.
      </Banner>
    ),
    unknown: (
      <Banner icon={CircleDashed} title="It can’t be seen now, so this is what was last known">
        {unseen}
      </Banner>
    ),
    'needs-round': null,
  }
  return banners[state]
}
