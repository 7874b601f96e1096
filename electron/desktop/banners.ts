/** Notices as system notifications. */
import { app, Notification } from 'electron'
import { second } from '../../shared/duration.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Diagnosis } from '../../shared/evidence.ts'
import { desktopRequests, type Page } from '../../shared/ipc.ts'
import { parseObject } from '../../shared/json.ts'
import type { Notice } from '../../shared/notice.ts'
import type { Allow } from './banner-allow.ts'

interface Reactions {
  open(page?: Page): void
  openIssue(url: string): void
  /** Why the system refused a notification, or null once it has taken one. */
  onFault(text: string | null): void
}

/** A notification that is collected loses its click handler, and `close` may never come, so the latest are held. */
const mostHeld = 200

/** From Electron 42 on, the banners that macOS kept from an earlier run can be reached again. */
const outliveTheApp = process.platform === 'darwin' && 'getHistory' in Notification

/** Ample for macOS to have registered a button. */
const timeToRegister = second

/**
 * As Electron tears itself down, it removes every banner of this run from macOS, and a wait that was notified is not
 * notified again. So the last step of a quit skips that teardown. `process.exit` would not: Electron makes it `app.exit`.
 */
export function keepBannersOnQuit(): void {
  if (!outliveTheApp) return
  app.once('quit', (_event, status) =>
    (process as typeof process & { reallyExit(status: number): never }).reallyExit(status),
  )
}

const fix =
  process.platform === 'darwin'
    ? 'Allow Vantage in System Settings > Notifications. macOS refuses an unsigned app, so use the one that `npm run package` builds.'
    : 'Install libnotify and start a notification daemon.'

/** Linux notification daemons read the body as markup. */
function asText(body: string): string {
  if (process.platform !== 'linux') return body
  return body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

export class Banners {
  readonly #reactions: Reactions
  readonly #held = new Map<string, Notification>()
  readonly #awaited = new Map<string, Notice>()
  /** The buttons that macOS has had time to register. */
  readonly #registered = new Set<string>()

  constructor(reactions: Reactions) {
    this.#reactions = reactions
    if (outliveTheApp) void this.#adoptEarlier()
  }

  /** With `offer`, it first learns whether the banner can allow the request that it shows. */
  deliver(notice: Notice, privacy: boolean, offer: Promise<Allow | null> | null = null): void {
    // A correction does not bring back a banner that the user has clicked.
    if (notice.state === 'firing' && !notice.announce && !this.#held.has(notice.id)) return
    this.#withdraw(notice.id)
    if (!offer) return this.#present(notice, privacy, null)
    this.#awaited.set(notice.id, notice)
    void offer.then((allow) => this.#awaited.get(notice.id) === notice && this.#present(notice, privacy, allow))
  }

  #present(notice: Notice, privacy: boolean, allow: Allow | null): void {
    this.#awaited.delete(notice.id)
    if (notice.state === 'resolved' && !notice.announce) return
    const { issueUrl } = notice
    const button = allow ? 'Allow once' : issueUrl ? 'Open issue' : null
    const banner = new Notification({
      id: notice.id,
      // macOS stacks the banners of one group, and gives the group back after a restart.
      groupId: JSON.stringify(notice.subject),
      title: notice.title,
      body: asText(privacy ? notice.plainBody : notice.body),
      silent: notice.state === 'resolved' || !notice.announce,
      actions: button ? [{ type: 'button', text: button }] : [],
    })
    banner.on('click', () => {
      // Some Linux daemons leave a clicked banner on screen.
      this.#withdraw(notice.id)
      this.#reactions.open(pageOf(notice.id, notice.subject))
    })
    const fellShort = (error: unknown): void =>
      this.#present({ ...notice, body: messageOf(error), issueUrl: null }, false, null)
    if (allow) banner.on('action', () => void allow().catch(fellShort))
    else if (issueUrl) banner.on('action', () => this.#reactions.openIssue(issueUrl))
    if (outliveTheApp && button && !this.#registered.has(button)) this.#showAgainWith(button, notice.id, banner)
    void this.#show(notice.id, banner)
  }

  /** Electron posts a banner without waiting for macOS to register its button, so the first may come without one. */
  #showAgainWith(button: string, id: string, banner: Notification): void {
    let answered = false
    banner.once('action', () => (answered = true)).once('close', () => (answered = true))
    const again = (): void => {
      this.#registered.add(button)
      if (answered || this.#held.get(id) !== banner) return
      banner.silent = true
      banner.show()
    }
    banner.once('show', () => setTimeout(again, timeToRegister))
  }

  withdrawAll(): void {
    this.#awaited.clear()
    for (const id of this.#held.keys()) this.#withdraw(id)
    if (outliveTheApp) Notification.removeAll()
  }

  async test(): Promise<Diagnosis> {
    this.#withdraw('test')
    const banner = new Notification({ title: 'Notifications work', body: 'This is how Vantage will tell you.' })
    const subject = 'Notifications'
    const outcome = await this.#show('test', banner)
    if (outcome === 'shown') return { subject, result: 'ok', detail: 'The system took a test notification.', fix: null }
    if (outcome === 'silence') return { subject, result: 'warning', detail: 'The system gave no answer.', fix }
    return { subject, result: 'failed', detail: outcome.refusal, fix }
  }

  /** Throws at once if the banner can't be shown, so that its notice is kept. */
  #show(id: string, banner: Notification): Promise<'shown' | 'silence' | { refusal: string }> {
    this.#held.set(id, banner)
    for (const oldest of [...this.#held.keys()].slice(0, -mostHeld)) this.#held.delete(oldest)
    const { promise, resolve } = Promise.withResolvers<'shown' | 'silence' | { refusal: string }>()
    const refused = (refusal: string): void => {
      this.#reactions.onFault(`${fix} The cause: ${refusal}`)
      resolve({ refusal })
    }
    banner.on('failed', (_event, error) => refused(error || 'the system refused'))
    banner.on('show', () => {
      this.#reactions.onFault(null)
      resolve('shown')
    })
    // macOS holds the first one back until the user has answered its permission prompt.
    setTimeout(resolve, 5 * second, 'silence')
    if (Notification.isSupported()) banner.show()
    else refused('this desktop has none')
    return promise
  }

  #withdraw(id: string): void {
    this.#awaited.delete(id)
    const held = this.#held.get(id)
    this.#held.delete(id)
    held?.close()
    // A banner from before a restart ignores `close`.
    if (outliveTheApp) Notification.remove(id)
  }

  async #adoptEarlier(): Promise<void> {
    for (const banner of await Notification.getHistory()) {
      if (this.#held.has(banner.id)) continue
      const open = (): void =>
        this.#reactions.open(pageOf(banner.id, desktopRequests.show.safeParse(parseObject(banner.groupId)).data))
      this.#held.set(banner.id, banner.on('click', open).on('action', open))
    }
  }
}

/**
 * Overview shows the claim or push that a banner names, but no cycles. A banner's id starts with its kind, and is all that is
 * left of that after a restart.
 */
function pageOf(id: string, subject: Page | undefined): Page | undefined {
  return subject?.type === 'agent' && id.startsWith('failure-cycles')
    ? { type: 'agent', id: subject.id, on: { finding: 'cycle' } }
    : subject
}
