/** What stands between a piece of work and its merge. */
import { type DoneWhen, isUnmet, shortfallOf, unmetWords } from '../../shared/done-when.ts'
import { excerpt } from '../../shared/excerpt.ts'
import { isSecretFile } from '../../shared/secret-files.ts'
import { someOf } from '../../shared/verify.ts'
import { shortCommit } from '../../shared/wording.ts'
import { type Blocker, blockerCodes, objectionsOf } from '../../shared/work.ts'
import { isSource, isThrowaway, isWork } from '../audit/read/files.ts'
import { doneWhenOf } from './done-when.ts'
import { ciOf, type Doubt, doubtOf, type Work } from './proof.ts'

type Finding = Omit<Blocker, 'code'>
type Rule = (work: Work & { doubt: Doubt | null; doneWhen: DoneWhen | undefined }) => Finding | false | null | undefined

const listed = (names: string[]): string => someOf(names.map((name) => excerpt(name, 120)))
const are = (names: unknown[]): string => (names.length === 1 ? 'is' : 'are')
const them = (names: unknown[]): string => (names.length === 1 ? 'it' : 'them')

const owed = (doneWhen: DoneWhen): Finding => ({
  why: shortfallOf(doneWhen),
  remedy: `Run ${unmetWords(doneWhen)}, and fix the work until it passes. No other check counts in its place.`,
})

/** Each that finds something blocks. They are shown in the order of `blockerCodes`. */
const rules: Record<Blocker['code'], Rule> = {
  contradicted({ doubt, doneWhen, ...work }) {
    if (doneWhen?.standing === 'failed') return owed(doneWhen)
    // Red CI contradicts the claim too, and its own blocker says more.
    if (doubt?.code !== 'contradicted' || (doubt.rule === 'proof-failed' && ciOf(work)?.state === 'failed')) return null
    return { why: doubt.why, remedy: 'Fix what failed, and run it again until it passes.' }
  },

  unproven({ doubt, doneWhen }) {
    if (doneWhen && isUnmet(doneWhen)) return doneWhen.standing !== 'failed' && owed(doneWhen)
    return (
      doubt?.code === 'unproven' && {
        why: doubt.why,
        remedy: 'Run the tests on the newest commit of the branch, and fix what fails.',
      }
    )
  },

  'run-failed'({ contributions }) {
    // A later run settles a failed one by taking up the work, and not by looking at it.
    const last = contributions.findLast(
      ({ changedAt, standing }) => changedAt !== null || standing.verdict === 'verified',
    )
    return last?.failure
      ? { why: last.failure, remedy: 'Go on from where the run stopped, and finish the task.' }
      : null
  },

  uncommitted: ({ git: { uncommitted } }) =>
    uncommitted.length > 0 && {
      why: `Changes to ${listed(uncommitted)} are not committed.`,
      remedy: 'Commit the changes that belong to the work, and undo the rest.',
    },

  untracked({ git, contributions }) {
    const edited = contributions.flatMap((each) => each.edited)
    const isAllThereIs = git.commits.length + git.uncommitted.length === 0
    const belongs = (path: string): boolean =>
      isAllThereIs ||
      edited.some((file) => file.endsWith(`/${path}`)) ||
      (isWork(path) && isSource(path) && !isThrowaway(path))
    const files = git.untracked.filter((path) => !isSecretFile(path) && belongs(path))
    return (
      files.length > 0 && {
        why: `${listed(files)} ${files.length === 1 ? 'was' : 'were'} never added to git.`,
        remedy: `Add and commit ${them(files)} if the work needs ${them(files)}, and otherwise remove ${them(files)}.`,
      }
    )
  },

  unpushed: ({ git: { unpushed } }) =>
    !!unpushed && {
      why: unpushed === 1 ? '1 commit is not pushed.' : `${unpushed} commits are not pushed.`,
      remedy: 'Push the branch.',
    },

  'secret-file'({ git }) {
    const held = git.files
      .filter(({ path, change }) => change !== 'deleted' && change !== 'untracked' && isSecretFile(path))
      .map(({ path }) => path)
    // One that a later commit removes would still reach the base's history. On the base, a push has done that for good.
    const files = [
      ...new Set([...held, ...(git.merged ? [] : git.commits.flatMap(({ secretFiles = [] }) => secretFiles))]),
    ]
    return (
      files.length > 0 && {
        why: `${listed(files)} ${are(files)} in git, and may hold secrets.`,
        remedy: `Take ${them(files)} out of every commit of this work, have git ignore ${them(files)}, and say which secrets need replacing.`,
      }
    )
  },

  conflicts({ git, host }) {
    const base = excerpt(git.base.name)
    const remedy = `Fetch, merge the newest ${base} into the branch, resolve the conflicts, run the tests and push.`
    if (git.conflicts.length > 0) return { why: `It conflicts with ${base} in ${listed(git.conflicts)}.`, remedy }
    // The server knows of a newer base than a clone that has not fetched.
    const request = host?.pullRequest
    return (
      request?.state === 'open' &&
      request.mergeable === false &&
      request.head === git.head && {
        why: `Pull request #${request.number} conflicts with ${base}.`,
        remedy,
        url: request.url,
      }
    )
  },

  'ci-failed'(work) {
    const ci = ciOf(work)
    if (ci?.state !== 'failed') return null
    const jobs = ci.failed.map(({ name }) => `“${name}”`)
    const url = ci.failed.find((job) => job.url)?.url
    return {
      why: `Commit ${shortCommit(ci.commit)} failed ${jobs.length > 0 ? `${listed(jobs)} ` : ''}in CI.`,
      remedy: 'Find out why CI failed, fix it and push.',
      ...(url && { url }),
    }
  },

  'changes-requested'({ host }) {
    const open = objectionsOf(host)
    const reviews = open.length > 0 ? open : (host?.reviews.filter(({ state }) => state === 'changes-requested') ?? [])
    const [first] = reviews
    if (!first) return null
    const asked = `${listed(reviews.map(({ by }) => by))} asked for changes`
    return first.stale
      ? {
          why: `${asked}, and ${reviews.length === 1 ? 'has' : 'have'} not reviewed what was pushed since.`,
          remedy: 'Ask for a new review.',
          url: first.url,
        }
      : {
          why: `${asked}.`,
          remedy: 'Make the changes that the review asks for, push them, and ask for a new review.',
          url: first.url,
        }
  },
}

export function blockersOf(work: Work): Blocker[] {
  const facts = { ...work, doubt: doubtOf(work), doneWhen: doneWhenOf(work.contributions) }
  return blockerCodes.flatMap((code) => {
    const found = rules[code](facts)
    return found ? { code, ...found } : []
  })
}
