import { Archive } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { HiddenCount, LeftOutQuery } from '../../shared/history.ts'
import { deletedWords, hiddenWords, historyReaching } from '../../shared/left-out.ts'
import { counted } from '../../shared/wording.ts'
import { useReply } from '../bridge/reply.ts'
import { changeConfig, feedback, perform, request } from '../bridge/requests.ts'
import { useView } from '../bridge/view.ts'
import { Banner } from '../controls/Banner.tsx'
import { Button } from '../controls/Button.tsx'
import { Sheet } from '../page/Sheet.tsx'
import { fullDate } from './periods.ts'

/** The sessions that the settings leave out of a period, with the ways to include or delete them. */
export function LeftOut({ since, until, machine, kind }: LeftOutQuery): ReactNode {
  const { value, reload } = useReply('leftOut', { since, until, machine, kind }, useView().snapshot.index?.revision)
  const [purging, setPurging] = useState<HiddenCount | null>(null)
  if (!value) return null
  const { older, oldestAt, deletedUntil, hidden } = value
  const ignored = since === undefined ? hidden.ignored : 0
  if (oldestAt === null && ignored === 0)
    return deletedUntil !== null && <Banner icon={Archive} title={deletedWords(deletedUntil)} />
  const include = (at: number): void =>
    perform(async () => {
      const history = historyReaching(at, Date.now())
      await changeConfig(() => [{ path: ['history'], value: history }])
      reload()
      return `History is now kept for ${Number.parseInt(history)} days.`
    })
  function closeSheet(): void {
    setPurging(null)
    reload()
  }
  return (
    <>
      <Banner
        icon={Archive}
        title={older > 0 ? counted(older, 'older session') : `${counted(ignored, 'session')} from ignored folders`}
        action={
          <>
            {hidden.total > 0 && <Button onPress={() => setPurging(hidden)}>Delete hidden…</Button>}
            {oldestAt !== null && (
              <Button onPress={() => include(oldestAt)}>{older === 1 ? 'Include it' : 'Include them'}</Button>
            )}
          </>
        }
      >
        {oldestAt !== null && `Outside the history that you keep, back to ${fullDate.format(oldestAt)}. `}
        {hidden.total > 0 && 'A hidden session is deleted once Vantage has run for 30 days.'}
      </Banner>
      {purging && <PurgeSheet hidden={purging} onClose={closeSheet} />}
    </>
  )
}

function PurgeSheet({ hidden, onClose }: { hidden: HiddenCount; onClose: () => void }): ReactNode {
  const sessions = counted(hidden.total, 'hidden session')
  async function run(): Promise<void> {
    await request('purgeHistory', { count: hidden.total })
    feedback.set({ failed: false, text: `Deleted ${sessions}.` })
    onClose()
  }
  return (
    <Sheet
      title={`Delete ${sessions}?`}
      lead="This can’t be undone. The agents’ own transcripts are not touched."
      confirm={{ label: 'Delete', danger: true, run }}
      onClose={onClose}
    >
      <p>{hiddenWords(hidden).join(' ')}</p>
    </Sheet>
  )
}
