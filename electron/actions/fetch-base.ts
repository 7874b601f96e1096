/** Brings a work item's base branch up to date in its clone. Only the remote's copy of that branch moves. */
import type { ActionResult } from '../../shared/actions.ts'
import { minute } from '../../shared/duration.ts'
import { excerpt } from '../../shared/excerpt.ts'
import type { WorkTracker } from '../fleet/work/tracker.ts'
import { act, type Actor } from './act.ts'
import loginExports from './login-exports.sh?raw'
import { Refused } from './outcome.ts'
import { runScript } from './shell.ts'

// The user's ssh agent and credential helper may be set only in a login shell. Nobody is there to type a password.
const script = `${loginExports}
take_login_exports
GIT_TERMINAL_PROMPT=0 exec git --git-dir="$1" fetch --quiet --no-tags --no-recurse-submodules -- "$2" "+refs/heads/$3:refs/remotes/$2/$3"`

export function fetchBase(actor: Actor, work: WorkTracker, id: string): Promise<ActionResult> {
  const { git, repository, sessions } = work.item(id)
  const { member, remotes } = work.placeOf(id)
  const remote = remotes.find(({ name }) => name === 'origin') ?? remotes[0]
  const subject = `${git?.base.name ?? 'The base'} of ${repository}`
  return act(
    actor,
    member.machine,
    { kind: 'fetch', agentId: sessions.at(-1)?.agentId ?? null, subject },
    async (host) => {
      if (!git) throw new Refused('Git has not said yet what this work’s base is.')
      if (!remote) throw new Refused(`${repository} has no remote to fetch from.`)
      const { status, stderr } = await runScript(host, script, {
        args: [git.gitFolder, remote.name, git.base.name],
        timeout: 5 * minute,
      })
      if (status !== 0) throw new Error(`git could not fetch ${git.base.name}: ${excerpt(stderr, 300)}`)
      await work.look()
      return { note: `Fetched ${git.base.name} from ${remote.name}.` }
    },
  )
}
