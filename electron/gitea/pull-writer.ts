/** The two things that Vantage does to a pull request: open it, and merge it. */
import * as z from 'zod'
import { minute } from '../../shared/duration.ts'
import type { Branch, Hosted, Reading } from './branch-reader.ts'
import type { BranchWatch } from './branch-watch.ts'
import { type Client, GiteaError } from './client.ts'
import { pageOf, placeOf, samePlace } from './remotes.ts'

export interface PullWriter {
  /** What Gitea says at this moment. */
  read(): Promise<Reading>
  /** False if Gitea asks to try again later, which it does both while it is checking and for a conflict. */
  merge(target: Hosted, pull: { number: number; base: string }): Promise<boolean>
  open(source: Hosted, target: Hosted, pull: NewPull): Promise<{ number: number; url: string }>
}

interface NewPull {
  base: string
  /** It gets this issue's title, and closes it. */
  issue: { number: number; url: string } | null
  /** The title where there is no issue. */
  otherwise: string
}

const created = z.object({ number: z.int().positive() })
const titled = z.object({ title: z.string() })
const options = {
  fix: 'This needs a token with the scope write:repository, for an account that may write to the repository.',
  // Gitea answers only once git has done the work.
  timeout: minute,
}

export function pullWriter(client: Client, watch: BranchWatch, wanted: Branch): PullWriter {
  return {
    read: () => watch.readNow(wanted),
    async merge(target, { number, base }) {
      const body = { Do: target.default_merge_style, head_commit_id: wanted.commit }
      try {
        await client.write('POST', `repos/${target.name}/pulls/${number}/merge`, body, options)
      } catch (error) {
        if (error instanceof GiteaError && error.status === 405 && /try again later/i.test(error.message)) return false
        watch.lookAgain()
        throw error
      }
      watch.baseMoved(target, base)
      return true
    },
    async open(source, target, { base, issue, otherwise }) {
      const home = issue && placeOf(issue.url.replace(/\/issues\/\d+$/, ''), [client.settings])
      const title = home ? titled.parse(await client.get(`repos/${home.name}/issues/${issue.number}`)).title : otherwise
      const body = home ? `Closes ${samePlace(home, target) ? '' : home.name}#${issue.number}` : ''
      const head = `${source.id === target.id ? '' : `${source.name.split('/')[0]}:`}${wanted.branch}`
      const reply = await client
        .write('POST', `repos/${target.name}/pulls`, { base, head, title, body }, options)
        .finally(() => watch.lookAgain())
      const { number } = created.parse(reply)
      return { number, url: pageOf(target, `pulls/${number}`) }
    },
  }
}
