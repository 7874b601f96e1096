// The past sessions in the docs' pictures of History and Insights. Their transcripts are composed here.
import { day, minute, second } from '../../shared/duration.ts'
import { claudeSession } from '../support/claude-session.ts'
import type { SshHost } from '../support/ssh-host.ts'

type Session = ReturnType<typeof claudeSession>

const edited = (session: Session) => session.using(48_000).edit('src/main.ts').using(66_000)
const tested = (session: Session) =>
  edited(session).shell('npm test', 'Tests  41 passed (41)').say('Done, and all tests pass.')
const untested = (session: Session) => edited(session).say('Done. It works now.')
const failing = (session: Session) =>
  edited(session).shell('npm test', 'Tests  2 failed | 39 passed (41)', 1).say('Done, and all tests pass.')
const twice = (session: Session) =>
  tested(untested(session).prompt('Still broken: TypeError: Cannot read properties of undefined'))

const past: [daysAgo: number, project: string, prompt: string, work: (session: Session) => unknown][] = [
  [0, 'shop', 'Round the total to whole cents', failing],
  [0, 'billing', 'Give invoices gapless numbers', tested],
  [1, 'shop', 'Apply discounts to the cart total', twice],
  [1, 'importer', 'Import the supplier’s CSV files', tested],
  [1, 'billing', 'Send a reminder for overdue invoices', tested],
  [2, 'shop', 'Keep the cart after signing in', untested],
  [2, 'importer', 'Skip rows that have no price', tested],
  [3, 'billing', 'Show VAT on its own line', tested],
  [3, 'shop', 'Ship orders over 50 for free', tested],
  [3, 'shop', 'Accept prices given as text', twice],
  [4, 'importer', 'Retry a download that was cut off', untested],
  [4, 'billing', 'Export invoices as PDF', tested],
  [5, 'shop', 'Sort search results by price', tested],
  [6, 'billing', 'Refund part of an order', tested],
  [8, 'shop', 'Add coupons', twice],
  [9, 'shop', 'Show stock on the product page', failing],
  [10, 'importer', 'Read prices in other currencies', untested],
  [11, 'billing', 'Number credit notes', tested],
  [12, 'shop', 'Remember the delivery address', untested],
  [15, 'shop', 'Add the cart', tested],
]

/** Writes two weeks of sessions, and gives their number. */
export function composePast([shopHost, otherHost]: SshHost[]) {
  for (const [index, [daysAgo, project, prompt, work]] of past.entries()) {
    let now = Date.now() - daysAgo * day - (index + 2) * 7 * minute
    const { home } = project === 'shop' ? shopHost : otherHost
    work(claudeSession(home, { cwd: `/srv/${project}`, clock: () => (now += 40 * second) }).prompt(prompt))
  }
  return past.length
}
