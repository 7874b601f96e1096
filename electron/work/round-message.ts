/** Drafts the message that sends a work item round again. The user reads it, and may change it, before it is sent. */
import { commandWords } from '../../shared/done-when.ts'
import { excerpt, passage } from '../../shared/excerpt.ts'
import { awaitsReviewer, type LineComment, objectionsOf, type WorkItem } from '../../shared/work.ts'

const mostComments = 20
const longestComment = 1500

const indented = (text: string): string => text.trim().replaceAll('\n', '\n  ')

function section(heading: string, points: string[]): string[] {
  return points.length > 0 ? [[heading, ...points.map((point) => `- ${indented(point)}`)].join('\n')] : []
}

/** Empty if there is nothing to say. */
export function roundMessage(item: WorkItem, comments: LineComment[] = []): string {
  const forAgent = item.blockers.filter(({ code }) => code !== 'changes-requested' || !awaitsReviewer(item.host))
  const blockers = forAgent.map(({ why, remedy, url }) => [why, remedy, url && `See ${url}`].filter(Boolean).join(' '))
  const own = comments.map(({ path, line, side, code, text }) => {
    const place = `${excerpt(path, 300)}:${line}${side === 'old' ? ' (before the change)' : ''}`
    return [place, code.trim() && `> ${excerpt(code)}`, text].filter(Boolean).join('\n')
  })
  const sections = [
    ...section('This work can’t be merged yet:', blockers),
    ...section('Reviewers wrote on the pull request:', reviewPoints(item)),
    ...section('My comments on the changes:', own),
  ]
  if (sections.length === 0) return ''
  const where = item.branch === null ? '' : ` on ${excerpt(item.branch)}`
  const delivery = item.git?.unpushed === null ? 'commit' : 'commit and push'
  const checks = item.doneWhen?.commands.length ? ` and ${commandWords(item.doneWhen.commands)}` : ''
  return [...sections, `When that is done, run the tests${checks}, then ${delivery}${where}.`].join('\n\n')
}

/** A comment from before the newest commit has had its round, unless no push has answered its writer's request for changes. */
function reviewPoints({ host, git }: WorkItem): string[] {
  if (!host) return []
  const refusals = objectionsOf(host)
  const committedAt = git?.commits[0]?.at ?? 0
  const open = host.comments.filter(({ by, at }) => at >= committedAt || refusals.some((review) => review.by === by))
  const points: { by: string; text: string; path?: string; line?: number }[] = [
    ...refusals,
    ...open.slice(-mostComments),
  ]
  return points
    .filter(({ text }) => text.trim() !== '')
    .map(({ by, text, path, line }) => {
      const place = path === undefined ? '' : ` on ${excerpt(path, 300)}${line ? `:${line}` : ''}`
      return `${excerpt(by, 60)}${place}: ${passage(text, longestComment)}`
    })
}
