/** Works out a session's issue from its clues and from what Gitea has said so far. */
import type { GiteaRepository, IssueLink, PullRequest } from '../../shared/issue.ts'
import type { Repository } from '../../shared/observation.ts'
import type { Clues } from './clues.ts'
import { mentionInBranch, mentionsInMessage, type Mention } from './mentions.ts'
import { queries, type Ask, type Pull } from './queries.ts'
import { homeOf, pageOf, placeNamed, placeOf, samePlace, type Place, type ServerSettings } from './remotes.ts'

export interface LinkQuery {
  clues: Clues
  repository: Repository | null
  /** The issue that the user chose, `none` if they said that there is none, or null. */
  correction: number | 'none' | null
  /** Whether the session is still running. The working tree may have moved on from one that isn't. */
  live: boolean
}

export interface Link {
  issue: IssueLink | null
  repository: GiteaRepository | null
}

interface Lead extends Pick<IssueLink, 'number' | 'via' | 'why'> {
  place: Place
  strength: Mention['strength']
  at: number
  pull?: { place: Place; found: Pull }
}

interface Context {
  servers: ServerSettings[]
  home: Place | null
  ask: Ask
}

const trunk = /^(?:main|master|trunk|dev|develop)$/
const whys = { prompt: 'in a prompt', commit: 'in a commit message', 'pull-request': 'opened by the session' }

export function homeFor({ clues, repository }: LinkQuery, servers: ServerSettings[]): Place | null {
  return homeOf(repository?.remotes ?? [], servers) ?? (clues.remote === null ? null : placeOf(clues.remote, servers))
}

export function linkOf(query: LinkQuery, servers: ServerSettings[], ask: Ask): Link {
  const home = homeFor(query, servers)
  const context = { servers, home, ask }
  const repository = home && {
    name: home.name,
    issuesUrl: pageOf(home, 'issues'),
    problem: ask(queries.anyIssue(home)).problem,
  }
  const { correction } = query
  if (correction === 'none') return { issue: null, repository }
  const leads = leadsOf(query, context)
  if (correction !== null && home) {
    const why = 'chosen by you'
    const chosen: Lead = { place: home, number: correction, via: 'user', why, strength: 'clear', at: 0 }
    return { issue: describe(chosen, leads, context), repository }
  }
  for (const first of leads) {
    const lead = throughPull(first, context)
    if (lead && stands(lead, ask)) return { issue: describe(lead, leads, context), repository }
  }
  return { issue: null, repository }
}

/** Best first: the latest that names the work, then the latest passing number. */
function leadsOf({ clues, repository, live }: LinkQuery, context: Context): Lead[] {
  const start = clues.startedAt ?? 0
  const branches = clues.branches.map((branch) => ({ ...branch, sure: true }))
  const current = repository?.branch
  if (current && current !== branches.at(-1)?.name && (live || branches.length === 0)) {
    branches.push({ name: current, at: branches.at(-1)?.at ?? start, sure: live })
  }
  const leads = branches.flatMap(({ name, at, sure }) =>
    branchLeads(name, at, context).map((lead) => (sure ? lead : doubted(lead))),
  )
  for (const { sha, at, message } of repository?.commits.toReversed() ?? []) {
    const own = clues.commits.some((made) => made.sha !== null && sha.startsWith(made.sha))
    if (!own && (clues.startedAt === null || at < start - 1000 || at > clues.lastAt)) continue
    const [mention] = mentionsInMessage(message)
    const lead = mention && leadFrom(mention, 'commit', `#${mention.number} in commit ${sha.slice(0, 7)}`, at, context)
    // Someone else may have made a commit that the session's own output doesn't show.
    if (lead) leads.push(own ? lead : { ...lead, strength: 'passing' })
  }
  for (const clue of clues.mentions) {
    const lead = leadFrom(clue, clue.via, `#${clue.number} ${whys[clue.via]}`, clue.at, context)
    if (lead) leads.push(lead)
  }
  const passing = ({ strength }: Lead): number => Number(strength === 'passing')
  return leads.reverse().sort((a, b) => passing(a) - passing(b) || b.at - a.at)
}

/** Worst first. */
function branchLeads(branch: string, at: number, context: Context): Lead[] {
  const { home, ask } = context
  if (!home || trunk.test(branch)) return []
  const pulls = ask(queries.recentPulls(home)).value?.filter((pull) => pull.branch === branch) ?? []
  const found = pulls.find(({ state }) => state === 'open') ?? pulls[0]
  const mention = mentionInBranch(branch)
  const named = mention && leadFrom(mention, 'branch', `branch ${branch}`, at, context)
  const closed = found && pullLead(home, found, at, context)
  const leads = named?.strength === 'clear' ? [closed, named] : [named, closed]
  return leads.flatMap((lead) => (lead ? { ...lead, pull: found && { place: home, found } } : []))
}

function pullLead(place: Place, found: Pull, at: number, context: Context): Lead | null {
  const mention = found.mentions[0] ?? mentionInBranch(found.branch)
  const why = `pull request #${found.number}`
  const lead = mention && leadFrom(mention, 'pull-request', why, at, { ...context, home: place })
  return lead && { ...lead, pull: { place, found } }
}

function leadFrom(mention: Mention, via: Lead['via'], why: string, at: number, context: Context): Lead | null {
  const place = placeMentioned(mention, context)
  return place && { place, number: mention.number, strength: mention.strength, via, why, at }
}

function placeMentioned({ place }: Mention, { home, servers }: Context): Place | null {
  if (place === null) return home
  return place.includes('://') ? placeOf(place, servers) : home && placeNamed(home.server, place)
}

function doubted(lead: Lead): Lead {
  return lead.strength === 'clear' ? { ...lead, strength: 'likely' } : lead
}

/** A number that turns out to be a pull request leads on to that request's issue. */
function throughPull(lead: Lead, context: Context): Lead | null {
  const { place, number } = lead
  const opened = lead.via === 'pull-request' && !lead.pull
  if (!opened && !context.ask(queries.issue(place, number)).value?.isPull) return lead
  if (lead.strength === 'passing' || lead.via === 'branch') return null
  const found = context.ask(queries.pull(place, number)).value
  const next = found && pullLead(place, found, lead.at, context)
  return next && lead.strength !== 'clear' ? doubted(next) : next
}

/** A passing number needs Gitea to know the issue. Any other stands unless Gitea shows that there is no such issue. */
function stands({ place, number, strength }: Lead, ask: Ask): boolean {
  const { value, missing } = ask(queries.issue(place, number))
  if (value) return !value.isPull && (strength !== 'passing' || value.state === 'open')
  return strength !== 'passing' && !(missing && ask(queries.anyIssue(place)).value)
}

function describe(lead: Lead, leads: Lead[], context: Context): IssueLink {
  const { place, number } = lead
  const agreeing = [lead, ...leads.filter((other) => other.number === number && samePlace(other.place, place))]
  const surest = agreeing.find(({ strength }) => strength === 'clear')
  const { via, why } = surest ?? lead
  const issue = context.ask(queries.issue(place, number)).value
  return {
    number,
    url: pageOf(place, `issues/${number}`),
    via,
    why,
    certain: surest !== undefined,
    title: issue?.title ?? null,
    state: issue?.state ?? null,
    pullRequest: pullRequestOf(agreeing.find(({ pull }) => pull)?.pull ?? closingPull(lead, context), context.ask),
  }
}

function closingPull({ place, number }: Lead, { ask }: Context): Lead['pull'] {
  const closing = ask(queries.recentPulls(place)).value?.filter(({ mentions }) =>
    mentions.some((mention) => mention.strength === 'clear' && mention.place === null && mention.number === number),
  )
  const found = closing?.find(({ state }) => state === 'open') ?? closing?.[0]
  return found && { place, found }
}

function pullRequestOf(pull: Lead['pull'], ask: Ask): PullRequest | null {
  if (!pull) return null
  const { number, state, sha } = pull.found
  const checks = sha === '' ? null : (ask(queries.checks(pull.place, sha)).value?.state ?? null)
  return { number, url: pageOf(pull.place, `pulls/${number}`), state, checks }
}
