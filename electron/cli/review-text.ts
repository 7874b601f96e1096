/** `vantage review` for people. All but a diff and a link fits 80 columns. */
import { doneWhenSummary } from '../../shared/done-when.ts'
import { oneLine, plainText } from '../../shared/excerpt.ts'
import type { Snapshot } from '../../shared/snapshot.ts'
import { someOf } from '../../shared/verify.ts'
import { ago, counted, shortCommit, workWords } from '../../shared/wording.ts'
import type { ChangedFile, FileDiff, GitFacts, WorkItem, WorkState } from '../../shared/work.ts'
import { linesOf, usualWidth } from './columns.ts'
import { type Style, styled } from './output.ts'
import { shortenerFor } from './session-ids.ts'

/** In the order in which they are listed. */
const stateStyles: [WorkState, Style][] = [
  ['ready', 'green'],
  ['needs-round', 'yellow'],
  ['waiting', 'cyan'],
  ['working', 'cyan'],
  ['unknown', 'dim'],
]
const patchStyles: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' }

/** `lead` starts the first line, and the others hang below its end. */
function wrapped(lead: string, text: string, style: Style | null = null): string[] {
  const lines = linesOf(oneLine(text), usualWidth - lead.length).filter(Boolean)
  return lines.map((line, index) => (index === 0 ? lead : ' '.repeat(lead.length)) + styled(style, line))
}

function sizeOf(files: ChangedFile[]): string {
  const sum = (key: 'added' | 'removed'): number => files.reduce((total, file) => total + file[key], 0)
  return `+${sum('added')} -${sum('removed')}`
}

function heading({ id, title, repository, branch, machine, issue, host, git }: WorkItem): string[] {
  const facts = [
    `${repository} ${branch ?? '(no branch)'} on ${machine}`,
    issue && `issue #${issue.number}`,
    host?.pullRequest && `pull request #${host.pullRequest.number}`,
    git && `${counted(git.files.length, 'file')} ${sizeOf(git.files)}`,
  ]
  return [
    ...wrapped(`${id}  `, title ?? branch ?? 'Untitled', 'bold'),
    ...wrapped(' '.repeat(id.length + 2), facts.filter(Boolean).join(', '), 'dim'),
  ]
}

/** What is worth knowing beside the blockers. */
function notes({ unseen, doneWhen, caveats, overlaps, git }: WorkItem): string[] {
  const deleted = git?.files.filter(({ change }) => change === 'deleted').map(({ path }) => path) ?? []
  return [
    ...(unseen === null ? [] : [unseen]),
    ...(doneWhen ? [doneWhenSummary(doneWhen)] : []),
    ...caveats.map(({ why }) => why),
    ...(deleted.length > 0 ? [`It deletes ${someOf(deleted)}.`] : []),
    ...(overlaps.length > 0
      ? [`It shares files with ${someOf(overlaps.map(({ work, files }) => `${work} (${someOf(files, 2)})`))}.`]
      : []),
  ]
}

export function queueText({ work, machines, problems }: Snapshot): string {
  const sections = stateStyles.flatMap(([state, style]) => {
    const items = work.filter((item) => item.state === state)
    const lines = items.flatMap((item) => {
      const indent = ' '.repeat(item.id.length + 2)
      return [
        ...heading(item),
        ...item.blockers.flatMap(({ why }) => wrapped(`${indent}✗ `, why)),
        ...notes(item).flatMap((note) => wrapped(`${indent}· `, note, 'dim')),
      ]
    })
    return items.length > 0 ? [styled(style, `${workWords[state]} (${items.length})`), ...lines].join('\n') : []
  })
  const unseen = machines.filter(({ visibility }) => visibility.state === 'not-visible').map(({ name }) => name)
  const gap = wrapped(
    '',
    unseen.length > 0 ? `Work on ${someOf(unseen)} may be missing. \`vantage status\` says why.` : '',
  )
  const unread = problems.flatMap(({ kind, text }) => (kind === 'work' ? wrapped('', text) : []))
  return [...(sections.length > 0 ? sections : ['No work to review.']), [...gap, ...unread].join('\n')]
    .join('\n\n')
    .trimEnd()
}

function baseWords({ head, base, lookedAt }: GitFacts): string {
  const age = base.fetchedAt === null ? '' : `, last fetched ${ago(base.fetchedAt, lookedAt)}`
  return `Commit ${shortCommit(head)} against ${base.name}${age}.`
}

export function itemText(item: WorkItem, { agents, work }: Snapshot): string {
  const short = shortenerFor([...agents, ...work.flatMap((each) => each.sessions)].map(({ sessionId }) => sessionId))
  const { state, git, blockers, sessions } = item
  const style = stateStyles.find(([each]) => each === state)?.[1] ?? null
  return [
    ...heading(item),
    '',
    styled(style, workWords[state]),
    ...blockers.flatMap(({ why, remedy, url }) => [
      ...wrapped('✗ ', why),
      ...wrapped('  ', remedy, 'dim'),
      ...(url ? [`  ${oneLine(url)}`] : []),
    ]),
    ...notes(item).flatMap((note) => wrapped('· ', note)),
    '',
    ...wrapped('Sessions: ', sessions.map(({ sessionId }) => short(sessionId)).join(', ')),
    ...(git ? wrapped('', baseWords(git)) : []),
  ].join('\n')
}

export function fileText(file: ChangedFile, diff: FileDiff): string {
  const how = file.from === undefined ? file.change : `renamed from ${file.from}`
  const body =
    'withheld' in diff
      ? wrapped('', diff.withheld, 'dim')
      : plainText(diff.patch)
          .replace(/^[^]*?(?=^@@)/m, '')
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => styled(patchStyles[line.charAt(0)] ?? null, line))
  return ['', ...wrapped('', `${file.path} (${how}, ${sizeOf([file])})`, 'bold'), ...body].join('\n')
}
