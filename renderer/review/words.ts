/** A piece of work in few words. Only its title and the sentences of its blockers can hold transcript text. */
import { counted, workWords } from '../../shared/wording.ts'
import type { Blocker, WorkItem, WorkState } from '../../shared/work.ts'

export const blockerWords: Record<Blocker['code'], string> = {
  contradicted: 'Contradicted',
  unproven: 'Not proven',
  'run-failed': 'Run failed',
  uncommitted: 'Not committed',
  untracked: 'Untracked files',
  unpushed: 'Not pushed',
  'secret-file': 'File of secrets',
  conflicts: 'Conflicts',
  'ci-failed': 'CI failed',
  'changes-requested': 'Changes requested',
}

export function titleOf({ title, branch, repository }: WorkItem, privacy: boolean): string {
  return (!privacy && title) || branch || repository
}

/** What blocks it, or else its state. */
export function standingOf({ state, blockers, caveats }: WorkItem): string {
  if (state === 'needs-round' && blockers.length > 0)
    return [...new Set(blockers.map(({ code }) => blockerWords[code]))].join(', ')
  return state === 'ready' && caveats.length > 0 ? `Ready, with ${counted(caveats.length, 'caveat')}` : workWords[state]
}

/** `1 ready to merge`, `8 need a round`: one phrase for each of these states that has work. */
export function tallyOf(work: WorkItem[], states: WorkState[]): string[] {
  const phrases: Record<WorkState, [string, string?]> = {
    ready: ['ready to merge'],
    'needs-round': ['needs a round', 'need a round'],
    working: ['working'],
    waiting: ['waiting'],
    unknown: ['can’t be seen'],
  }
  return states.flatMap((state) => {
    const { length } = work.filter((item) => item.state === state)
    const [one, many = one] = phrases[state]
    return length > 0 ? counted(length, one, many) : []
  })
}

/** In privacy mode a match on hidden text would give that text away. */
export function searchableWork(item: WorkItem, privacy: boolean): (string | null)[] {
  const { repository, branch, machine, state, issue, host, title, blockers } = item
  const numbers = [issue, host?.pullRequest].map((each) => (each ? `#${each.number}` : null))
  const open = [repository, branch, machine, workWords[state], standingOf(item), ...numbers]
  return privacy ? open : [...open, title, ...blockers.map(({ why }) => why)]
}

/** Whether some texts hold every word of a filter. */
export function matcherOf(filter: string): (texts: (string | null | undefined | false)[]) => boolean {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean)
  return (texts) => {
    const text = texts.filter(Boolean).join('\n').toLowerCase()
    return words.every((word) => text.includes(word))
  }
}
