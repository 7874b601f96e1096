// The fleet in the docs' pictures. Its hosts, processes and Gitea are real; its transcripts are composed here.
import { minute, second } from '../../shared/duration.ts'
import { replayAmplifier } from '../support/amplifier-replay.ts'
import { claudeSession } from '../support/claude-session.ts'
import type { SshHost } from '../support/ssh-host.ts'

/** A session that began `minutes` ago, whose rows come every `pace`. */
async function sessionOn(
  host: SshHost,
  project: string,
  branch: string,
  remote: string,
  minutes: number,
  pace = 20 * second,
) {
  const cwd = `/srv/${project}`
  await host.run(`git init -q -b main ${cwd} && cd ${cwd} && git remote add origin ${remote} &&
    git -c user.name=Dev -c user.email=dev@example.com commit -q --allow-empty -m Start &&
    git update-ref refs/remotes/origin/main HEAD && git checkout -q -B ${branch}`)
  const pid = Number(await host.run(`cd ${cwd}; bash -c 'exec -a claude sleep infinity' >/dev/null 2>&1 & echo $!`))
  let now = Date.now() - minutes * minute
  const session = claudeSession(host.home, { cwd, clock: () => Math.min(Date.now(), (now += pace)) })
  return { session, is: (status: string, waitingFor?: string) => session.register(pid, status)(status, waitingFor) }
}

export async function populate(anvil: SshHost, forge: SshHost, mill: SshHost, remote: string) {
  const spiral = await sessionOn(anvil, 'shop', '2-cart-total', remote, 64, 80 * second)
  spiral.session
    .prompt('The cart total ignores discounts. Fix it, see issue #2.')
    .using(31_000)
    .read('export function total')
    .shell('npm test', 'Tests  41 passed (41)')
    .using(44_000)
    .edit('src/cart/total.ts')
    .edit('src/cart/discount.ts')
    .say('Discounts are now applied to the total, and everything works.')
    .prompt('TypeError: discount.appliesTo is not a function')
    .using(62_000)
    .read('export class Discount')
    .edit('src/cart/discount.ts')
    .shell('npx eslint src', '')
    .say('Fixed. The discount is built from its class again.')
    .prompt('Still broken, checkout now shows NaN.')
    .using(83_000)
    .edit('src/cart/total.ts')
    .shell('npm test', 'Tests  41 passed (41)')
    .using(97_000)
    .say('The NaN came from a missing rate. Fixed, and all 41 tests pass.')
    .prompt('Good. Now round the total to whole cents.')
    .using(112_000)
    .edit('src/cart/total.ts')
    .using(121_000)
    .shell('npm test 2>&1 | tail -3', 'Tests  2 failed | 39 passed (41)')
    .say('Totals are rounded to cents, and all tests pass.')
  spiral.is('idle')

  const approval = await sessionOn(forge, 'billing', '3-invoice-numbers', remote, 6)
  approval.session
    .prompt('Give invoices gapless numbers.')
    .using(58_000)
    .edit('db/0042_invoice_numbers.sql')
    .shell('npm run migrate -- --env staging')
  approval.is('waiting', 'permission prompt')

  const question = await sessionOn(anvil, 'search', 'main', remote, 3)
  question.session
    .prompt('Add typo tolerance.')
    .using(24_000)
    .read('export function search')
    .say('There are two ways to rank near misses. Should exact matches always come first?')
  question.is('idle')

  const working = await sessionOn(mill, 'importer', '1-csv-import', remote, 3)
  working.session
    .prompt('Import the supplier’s CSV files.')
    .using(118_000)
    .edit('src/import.rs')
    .using(126_000)
    .edit('src/rows.rs')
    .using(133_000)
    .shell('cargo test --workspace')
  working.is('busy')

  const amplifier = await replayAmplifier(forge, 'jan-unverified', 'storefront')
  amplifier.playUntil('tool:post')
  mill.spawn(['sh', '-c', 'while touch beat; do sleep 5; done'])
  return spiral.session.id
}
