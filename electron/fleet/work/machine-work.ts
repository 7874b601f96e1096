/** The work on one machine: runs its intake behind the snapshots, and keeps its looks at git with its connection. */
import { messageOf } from '../../../shared/errors.ts'
import { excerpt } from '../../../shared/excerpt.ts'
import type { FleetMember } from '../fleet-member.ts'
import type { MachineWatch } from '../machine-watch.ts'
import { Intake, type IntakeOptions } from './intake.ts'
import { Looks, type LooksOptions } from './looks.ts'

export class MachineWork {
  readonly member: FleetMember
  readonly intake: Intake
  /** Null while the machine can't be seen, and until its sessions have been gone through. */
  looks: Looks | null = null
  /** Why its sessions could not be taken in. */
  failure: string | null = null
  readonly #options: IntakeOptions & LooksOptions
  #renders = -1
  #following: Promise<void> | null = null
  #readingPast: Promise<void> | null = null

  constructor(member: FleetMember, options: IntakeOptions & LooksOptions) {
    this.member = member
    this.#options = options
    this.intake = new Intake(member, options)
  }

  get isBusy(): boolean {
    return Boolean(this.#following ?? this.#readingPast ?? this.looks?.isBusy)
  }

  /** Call after the member has made its rows. It never waits. */
  follow(): void {
    const watch = this.#visible
    if (this.looks && this.looks.probe !== watch?.probe) this.close()
    if (!watch || this.#following || this.member.renders === this.#renders) return
    this.#renders = this.member.renders
    this.#following = this.#step(() => this.#takeFollowed(watch)).finally(() => {
      this.#following = null
      this.follow()
    })
  }

  async settled(): Promise<void> {
    await this.#following
    await this.#readingPast
    await this.looks?.again([])
  }

  close(): void {
    this.looks?.close()
    this.looks = null
    this.#options.onChange()
  }

  get #visible(): MachineWatch | null {
    return this.member.obstacle === null ? this.member.watch : null
  }

  async #takeFollowed(watch: MachineWatch): Promise<void> {
    const isWhole = await this.intake.takeFollowed(watch)
    if (this.#visible !== watch || !watch.probe) return
    this.failure = null
    this.looks ??= new Looks(watch.probe, this.#options)
    if (isWhole)
      this.#readingPast ??= this.#step(() => this.intake.takePast(watch)).finally(() => (this.#readingPast = null))
  }

  async #step(work: () => Promise<void>): Promise<void> {
    const state = (): unknown[] => [
      this.#options.saved.work.version,
      this.looks,
      this.failure,
      this.intake.unread.size,
      this.intake.faults.join(),
    ]
    const before = state()
    try {
      await work()
    } catch (error) {
      // A lost connection reports itself.
      if (this.#visible) this.failure = `Its sessions could not be read: ${excerpt(messageOf(error), 300)}`
    }
    if (state().some((each, index) => each !== before[index])) this.#options.onChange()
  }
}
