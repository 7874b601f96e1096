/** Answers the requests that act on an agent. */
import type { RequestView } from '../../shared/actions.ts'
import type { Handlers } from '../../shared/ipc.ts'
import type { actionRequests } from '../../shared/action-requests.ts'
import type { Actor } from '../actions/act.ts'
import { answerRequest, showRequest } from '../actions/answer.ts'
import { knownFailures } from '../actions/known-failures.ts'
import { loggedActions } from '../actions/log.ts'
import { Refused } from '../actions/outcome.ts'
import { postEvidence, previewPost, reopenIssue } from '../actions/post.ts'
import { lastSeen, type Target } from '../actions/reach.ts'
import { compact, sendReply } from '../actions/reply.ts'
import { pastedCommand } from '../actions/resume-command.ts'
import { retryFailed, roundDraft, sendRound } from '../actions/round.ts'
import { stop } from '../actions/stop.ts'
import { handOff, replyDraft } from '../actions/words.ts'
import { pastedCommandIn } from '../audit/read/language/pasted-command.ts'
import { roundMessage } from '../work/round-message.ts'
import type { Parts } from './parts.ts'
import { find, whereaboutsOf } from './session-requests.ts'

export function actorOf({ config, store, paths, environment, fleet }: Parts): Actor {
  const onSignIn: Actor['onSignIn'] = (machine, obstacle) => fleet.showHeldLogin(machine, obstacle)
  return { by: 'app', config, storage: store, dataFolder: paths.dataFolder, environment, onSignIn }
}

export function actionHandlers(parts: Parts): Handlers<keyof typeof actionRequests> {
  const { fleet, saved, store, config } = parts
  const actor = actorOf(parts)
  /** By agent. Reading a request takes an ssh login, so one that can be answered is read once. */
  const read = new Map<string, { key: string; request: Promise<RequestView | null> }>()

  function targetOf(agentId: string): Target {
    const member = fleet.members.find((each) => each.sessionOf(agentId) ?? each.agents.some(({ id }) => id === agentId))
    if (!member) throw new Refused('This session is no longer there.')
    return { member, agentId, saved }
  }
  async function recalled(agentId: string): Promise<Target> {
    await fleet.work.recall(agentId)
    return { member: (await find(parts, agentId)).member, agentId, saved }
  }
  function requireSight(): void {
    if (config().app.privacy) throw new Refused('Privacy mode hides what this would agree to. Switch that off first.')
  }
  async function shown<Result>(action: Promise<Result>): Promise<Result> {
    try {
      return await action
    } finally {
      fleet.touch()
    }
  }

  return {
    async request({ agentId, reveal }) {
      const target = targetOf(agentId)
      if (reveal) return showRequest(actor, target, true)
      const key = JSON.stringify([lastSeen(target).view.attention?.requestId, config().actions])
      const known = read.get(agentId)
      const entry = known?.key === key ? known : { key, request: showRequest(actor, target) }
      read.set(agentId, entry)
      for (const old of [...read.keys()].slice(0, -50)) read.delete(old)
      const request = await entry.request.catch(() => null)
      if ((!request?.answers.length || request.hindrance !== null) && read.get(agentId) === entry) read.delete(agentId)
      return entry.request
    },
    async answer({ agentId, requestId, answer }) {
      if (answer.type !== 'deny') requireSight()
      return shown(answerRequest(actor, targetOf(agentId), requestId, answer.type, () => answer)).finally(() =>
        read.delete(agentId),
      )
    },
    replyDraft: ({ agentId }) => replyDraft(lastSeen(targetOf(agentId))),
    async knownFailures({ agentId, workId }) {
      if (agentId === undefined) return []
      const target = await recalled(agentId)
      const id = workId ?? lastSeen(target).view.workId
      const item = fleet.work.items.find((each) => each.id === id)
      return knownFailures(target, item, fleet.gitea, config().audit.checks)
    },
    pastedFailure({ text }) {
      const command = pastedCommandIn(text, config().audit.checks)
      return command === null ? null : { command, from: 'message' }
    },
    reply: ({ agentId, ...message }) => shown(sendReply(actor, targetOf(agentId), message)),
    resumeWith: ({ agentId, text }) => pastedCommand(whereaboutsOf(parts, agentId, text)),
    async roundDraft(about) {
      if ('agentId' in about) {
        const target = await recalled(about.agentId)
        return roundDraft(target, replyDraft(lastSeen(target)).text)
      }
      const item = fleet.work.item(about.workId)
      const isLive = ({ agentId }: { agentId: string }): boolean =>
        fleet.members.some((member) => member.sessionOf(agentId)?.presence?.owner)
      // A resumed run beside a live one would put two agents on one branch.
      const session = item.sessions.findLast(isLive) ?? item.sessions.at(-1)
      if (!session) throw new Refused('This work has no session to send it to.')
      return roundDraft(await recalled(session.agentId), roundMessage(item, about.comments))
    },
    sendRound: async ({ agentId, ...round }) => shown(sendRound(actor, await recalled(agentId), round)),
    stop: ({ agentId }) => shown(stop(actor, targetOf(agentId))),
    retryFailed: ({ agentIds, permissions }) => shown(retryFailed(actor, agentIds, targetOf, permissions)),
    compact: ({ agentId }) => shown(compact(actor, targetOf(agentId))),
    handOff: ({ agentId }) => handOff(lastSeen(targetOf(agentId))),
    previewPost: ({ agentId }) => previewPost(actor, fleet.gitea, targetOf(agentId)),
    post({ agentId, ...seen }) {
      requireSight()
      return postEvidence(actor, fleet.gitea, targetOf(agentId), seen)
    },
    reopen: ({ agentId, issue }) => shown(reopenIssue(actor, fleet.gitea, targetOf(agentId), issue)),
    undismiss({ agentId, key }) {
      saved.undismiss(agentId, key)
      fleet.touch()
    },
    actionLog: () => loggedActions(store),
  }
}
