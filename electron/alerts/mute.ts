/** What the user asked not to hear. A muted cause stays pending, and is announced if it outlasts the mute. */
import type { Snooze } from '../../shared/notice.ts'
import type { Rules, Topic } from './cause.ts'

export function isMuted({ kind, subject, machine }: Topic, rules: Rules, snoozes: Snooze[], now: number): boolean {
  const covers = ({ subject: snoozed }: Snooze): boolean => {
    if (!('id' in snoozed)) return snoozed.type === 'fleet'
    if (snoozed.type === 'machine') return snoozed.id === machine
    return snoozed.type === subject.type && 'id' in subject && snoozed.id === subject.id
  }
  return rules.off.includes(kind) || snoozes.some(covers) || inQuietHours(rules.quietHours, now)
}

function inQuietHours(hours: Rules['quietHours'], now: number): boolean {
  if (!hours) return false
  const [from, to] = [minuteOfDay(hours.from), minuteOfDay(hours.to)]
  const time = new Date(now).getHours() * 60 + new Date(now).getMinutes()
  return from <= to ? time >= from && time < to : time >= from || time < to
}

function minuteOfDay(time: string): number {
  const [hours, minutes] = time.split(':')
  return Number(hours) * 60 + Number(minutes)
}
