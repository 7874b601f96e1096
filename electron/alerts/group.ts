/** Turns the causes that are due into banners: one for all that share a cause. */
import { createHash } from 'node:crypto'
import { day, second } from '../../shared/duration.ts'
import type { Notice, Subject } from '../../shared/notice.ts'
import { failuresNotice } from './batches.ts'
import { type Cause, type Episode, type Words, words } from './cause.ts'

export interface Announcement {
  members: Cause[]
  banner: NonNullable<Episode['banner']>
  /** Null if a banner that is already out covers the members. */
  notice: Notice | null
}

/** Agents that are hit by one event are not all read in the same instant. */
const gatherFor = 2 * second
const namesListed = 5

/** `told` are the causes that hold and were announced. `dueSince` says for how long each of `due` has been waiting. */
export function announcements(
  due: Cause[],
  told: Cause[],
  dueSince: ReadonlyMap<string, number>,
  episodes: ReadonlyMap<string, Episode>,
  now: number,
): Announcement[] {
  return [...Map.groupBy(due, ({ group, key }) => group?.key ?? key).values()].flatMap((members): Announcement[] => {
    const [first] = members
    if (!first) return []
    const { group } = first
    const fellows = first.failure ? told.filter(({ batch }) => batch === first.batch) : []
    const failures = failuresNotice([...fellows, ...members])
    const banner = failures ? null : coveringBanner(members, episodes, now)
    if (banner) return [{ members, banner, notice: null }]
    if (group?.title && members.every(({ key }) => now - (dueSince.get(key) ?? now) < gatherFor)) return []
    const title = members.length > 1 ? group?.title?.(members.length) : undefined
    // Under the same id, the new banner takes the place of the batch's earlier one.
    const [earlierId] = fellows.flatMap(({ key }) => episodes.get(key)?.banner?.id ?? [])
    const id = earlierId ?? noticeId(first.kind, seedOf(first, episodes.get(first.key)))
    const notice = firing(id, first, now, failures ?? (title ? together(first, members, title) : {}))
    return [{ members, banner: { id, subject: notice.subject, title: notice.title, at: now }, notice }]
  })
}

function coveringBanner(members: Cause[], episodes: ReadonlyMap<string, Episode>, now: number): Episode['banner'] {
  for (const episode of episodes.values()) {
    const { banner, closedAt } = episode
    if (!banner || closedAt !== null) continue
    const covers = ({ group, batch }: Cause): boolean =>
      batch !== undefined && batch === episode.batch
        ? now - banner.at < day
        : Boolean(group?.title && group.key === episode.group && now - banner.at < group.joinFor)
    if (members.every(covers)) return banner
  }
  return null
}

/** Nothing of the present, so that an alert whose record a full disk lost comes again under the same id. */
function seedOf({ key, occasion, since, origin }: Cause, earlier: Episode | undefined): string {
  return `${key} ${occasion ?? origin ?? since} ${earlier?.toldAt}`
}

export function noticeId(kind: string, seed: string): string {
  return `${kind}-${createHash('sha256').update(seed).digest('hex').slice(0, 12)}`
}

export function firing(id: string, cause: Cause, now: number, changes: Partial<Notice> = {}): Notice {
  const { kind, subject, issueUrl = null } = cause
  return { id, state: 'firing', kind, subject, ...cause.words(), announce: true, issueUrl, at: now, ...changes }
}

function together(
  { kind, machine, batch, subject }: Cause,
  members: Cause[],
  title: string,
): Words & { subject: Subject; issueUrl: null } {
  const names = [...new Set(members.map(({ group }) => group?.member))]
  const more = names.length > namesListed ? ` and ${names.length - namesListed} more` : ''
  const oneMachine = machine !== null && members.every((member) => member.machine === machine)
  const place: Subject =
    kind === 'ci-failed' ? { type: 'review' } : oneMachine ? { type: 'machine', id: machine } : { type: 'fleet' }
  const oneBatch = batch !== undefined && members.every((member) => member.batch === batch)
  return {
    ...words(title, names.slice(0, namesListed).join(', ') + more),
    subject: oneBatch && subject.type === 'agent' ? { type: 'batch', id: subject.id } : place,
    issueUrl: null,
  }
}
