/** Follows edits and checks in time order, and tells at any point which checks still bear on the work. */
import type { Check, Edit, Moment } from '../../../shared/audit.ts'
import type { Copy } from '../../../shared/events.ts'
import { isVerifyProof, type Proof, type VerifyProof } from '../../../shared/proof.ts'
import { isDeploymentFile } from '../read/commands/housekeeping.ts'
import type { Outcome } from '../read/commands/outcome.ts'
import { baseName, isLintConfig, isSource, isUnrunnable } from '../read/files.ts'
import { copyInto } from './copy.ts'
import { momentOf, type Entry } from './history.ts'
import { type Aim, aimOf, splitsCommits } from '../read/language/aim.ts'
import type { Saying } from '../read/language/saying.ts'
import { accuses, checkOf, proofOf, type Run, settling, type StoredProof } from './proofs.ts'
import { Unpushed } from './unpushed.ts'
import { canReach } from '../read/reach.ts'
import type { CheckBody, EditBody, Mark } from '../read/steps.ts'

export interface Change {
  place: number
  turn: number
  edit: Edit
  step: EditBody
  aim: Aim | null
  /** It only moves code from one commit to another. */
  rearranges: boolean
}

/** The evidence for some work, as things stand. */
export interface WorkEvidence {
  /** The last edit that matters. */
  last: Change | null
  /** The edits of its turn, up to it. */
  changes: Change[]
  /** The one kind of check that the edit was meant to satisfy. */
  aim: Aim | null
  /** Those since that edit which can have touched the work. */
  runs: Run[]
  /** A stored proof that failed on this work. Only a newer one, or an edit, takes it back. */
  storedFailure: Run | undefined
  /** Those since that edit which cannot have touched the work. */
  beside: Run[]
  /** Those before it. */
  earlier: Run[]
  /** Those before it that no later edit can have affected. */
  unaffected: Run[]
  /** Nothing on the machine could run what was edited, as with a CI workflow. */
  unrunnable: boolean
  /** A sub-agent that may have checked the work since the last edit, and whose transcript is missing. */
  unseen: Run | null
  /** Some check ran on the code as it was before the work. */
  hasBaseline: boolean
}

/** A stored proof among the session's edits. */
export interface PlacedProof {
  proof: Proof
  moment: Moment
  /** The last edit that it covers. */
  after: Change | undefined
}

const maxRuns = 80
const maxChanges = 150

const plainName = (name: string): string => name.toLowerCase().replaceAll('_', '-')
const reaches = ({ step }: Run, { edit }: Change): boolean => edit.files.some((file) => canReach(step.language, file))
/** A suite seldom loads the project's own tooling. */
const affects = ({ edit }: Change, { step }: Run): boolean =>
  edit.files.some((file) => canReach(step.language, file) && !/^(scripts|examples)\//.test(file))

export class Evidence {
  unpushed = new Unpushed()
  readonly changes: Change[] = []
  private runs: Run[] = []
  private place = 0
  private turn = 0
  private aim: Aim | null = null
  private onlyRearranges = false
  private unseen: Run | null = null
  private isStashed = false
  private hasBaseline = false
  /** The agent has excused a failure in this turn. */
  private hasExcused = false
  private readonly canned = new Map<string, boolean>()
  /** The edits that each copy of the project holds. One whose making was not seen is taken to hold them all. */
  private readonly copies = new Map<string, Change[]>()
  /** What the project's own programs may be called. */
  private readonly names = new Set<string>()
  private readonly paths = new Set<string>()
  readonly stored: readonly StoredProof[]
  private latest: Entry | null = null

  constructor(cwd: string | null, stored: readonly StoredProof[] = []) {
    this.stored = stored
    this.learnNames(baseName(cwd ?? ''))
  }

  /** One that can go on without changing this. */
  fork(): Evidence {
    const fork = copyInto<Evidence>(new Evidence(null), this)
    fork.unpushed = copyInto(new Unpushed(), this.unpushed)
    fork.runs = this.runs.map((run) => ({ ...run }))
    return fork
  }

  get lastEdit(): Edit | null {
    return this.changes.at(-1)?.edit ?? null
  }

  /** The run of Verify now that says most about the work as it stands. */
  get verifyNow(): VerifyProof | undefined {
    const proofs = this.storedNow().filter(isVerifyProof)
    const newest = proofs.findLast(({ result }) => result !== 'no-answer') ?? proofs.at(-1)
    // What a tree's tests do without the change still holds after a run that did not ask.
    const { withoutChange } =
      proofs.findLast(
        (each) => each.withoutChange && each.result !== 'no-answer' && each.covers.tree === newest?.covers.tree,
      ) ?? {}
    return newest?.result === 'passed' && withoutChange ? { ...newest, withoutChange } : newest
  }

  /** How many edits of this turn still stand. */
  get editsInTurn(): number {
    return this.changes.length - 1 - this.changes.findLastIndex(({ turn }) => turn !== this.turn)
  }

  startTurn(turn: number, request: string): void {
    this.aim = aimOf(request)
    this.onlyRearranges = splitsCommits.test(request)
    this.turn = turn
    this.isStashed = false
    this.hasExcused = false
  }

  /** Returns the edit or check that the entry amounts to, if any. */
  add(entry: Entry): Edit | Check | null {
    const { step, ledger, by } = entry
    if (step.at >= (this.latest?.step.at ?? 0)) this.latest = entry
    this.unpushed.follow(step, this.turn)
    // Files may have been put back with the conversation, so what ran in between may have run on other code.
    if (step.kind === 'rewind')
      this.runs = this.runs.filter((run) =>
        run.moment.by === by ? (run.step.order ?? 0) < step.since.order : run.at < step.since.at,
      )
    if (step.kind === 'edit') return this.addEdit(step, momentOf(step, ledger, by))
    if (step.kind === 'check') return this.addCheck(step, momentOf(step, ledger, by))
    if (step.kind === 'stash') this.isStashed = step.aside
    else if (step.kind === 'remark') this.hear(step.says)
    else if (step.kind === 'log') this.readLog(step)
    else if (step.kind === 'copy') this.addCopy(step)
    return null
  }

  /** What the agent says of failures holds for those so far. An excuse holds for the rest of the turn as well. */
  hear(says: readonly Saying[]): void {
    const excuses = says.includes('excuses')
    this.hasExcused ||= excuses
    if (!excuses && !says.includes('failing') && !says.includes('trouble')) return
    for (const run of this.runs)
      if (run.result === 'failed' && run.owned !== 'excused') run.owned = excuses ? 'excused' : 'admitted'
  }

  /** Notes a sub-agent whose transcript is missing. If it was to change code, the checks before it no longer hold. */
  addUnseen(moment: Moment, task: string, changesCode: boolean): void {
    if (changesCode) this.runs = []
    const summary = "the sub-agent's transcript is missing"
    const { at } = moment
    const proof = proofOf({ strength: 'run', command: `sub-agent: ${task}`, result: 'unreadable', summary, at })
    this.unseen = { ...proof, moment, step: {}, place: this.place, turn: this.turn }
  }

  /** `counts` picks the edits that are asked about, such as those in a commit. Proofs stored after `asOf` are left out. */
  forWork(counts: (change: Change) => boolean = () => true, asOf = Infinity): WorkEvidence {
    const counted = this.changes.filter(counts)
    const ofTurn = counted.filter(({ turn }) => turn === counted.at(-1)?.turn)
    const local = ofTurn.filter(({ edit }) => !edit.files.every(isUnrunnable))
    const changes = local.length > 0 ? local : ofTurn
    const last = changes.at(-1) ?? null
    const from = last?.place ?? 0
    // A failure after a later edit, which is not asked about, may be that edit's.
    const until = this.changes.find((change) => change.place > from && !counted.includes(change))?.place ?? Infinity
    const since = [...this.runs, ...this.storedRuns(asOf)]
      .filter(({ place, result }) => place > from && (place < until || result !== 'failed'))
      .sort((a, b) => a.place - b.place)
    const isStoredFailure = (run: Run): boolean => !!run.isStored && run.result === 'failed'
    const runs = since.filter((run) => !isStoredFailure(run) && (!last || changes.some((each) => reaches(run, each))))
    const earlier = this.runs.filter(({ place }) => place < from)
    return {
      last,
      changes,
      aim: isAboutLint(changes.flatMap(({ edit }) => edit.files)) ? 'lint' : (last?.aim ?? this.aim),
      runs,
      storedFailure: since.filter(isStoredFailure).findLast(accuses) ?? since.findLast(isStoredFailure),
      beside: since.filter((run) => !run.isStored && !runs.includes(run)),
      earlier,
      unaffected: earlier.filter((run) => !counted.some((change) => change.place > run.place && affects(change, run))),
      unrunnable: last !== null && local.length === 0,
      unseen: this.unseen,
      hasBaseline: this.hasBaseline,
    }
  }

  /** All that were stored for the work so far, up to `asOf`, also those that an edit has outdated. */
  proofsSoFar(asOf: number): PlacedProof[] {
    const { latest } = this
    if (!latest) return []
    const { position } = momentOf(latest.step, latest.ledger, null)
    return this.stored
      .filter(({ proof, from }) => from <= latest.step.at && proof.at <= asOf)
      .map(({ proof, until }) => ({
        proof,
        moment: { at: proof.at, position, by: proof.by === 'ci' ? 'CI' : 'Verify now' },
        after: this.changes.findLast(({ edit }) => edit.at <= until),
      }))
  }

  private storedNow(): Proof[] {
    const [now, edited] = [this.latest?.step.at ?? 0, this.lastEdit?.at ?? 0]
    return this.stored.filter(({ from, until }) => from <= now && edited <= until).map(({ proof }) => proof)
  }

  /** Each is placed among the session's runs by its time, and is shown at the step that is being judged. */
  private storedRuns(asOf: number): Run[] {
    const { latest, turn } = this
    if (!latest) return []
    const { position } = momentOf(latest.step, latest.ledger, null)
    return settling(this.storedNow().filter(({ at }) => at <= asOf)).map((proof) => {
      const ran = this.runs.findLast(({ at }) => at <= proof.at)
      const before = Math.max(this.changes.at(-1)?.place ?? 0, ran?.place ?? 0)
      const moment = { at: proof.at, position, by: proof.by === 'ci' ? 'CI' : 'Verify now' }
      return { ...proof, place: before + 0.5, turn, moment, step: {}, isStored: true }
    })
  }

  /** A log gives the result of the last check that showed none. A log that merely ends well needs a task that has ended. */
  private readLog({ result, summary, noErrorAtEnd }: Outcome): void {
    const pending = this.runs.findLast((run) => run.result === 'no-answer' && !run.step.idle)
    if (pending && result !== 'unreadable' && (!noErrorAtEnd || pending.step.awaitsEnd))
      Object.assign(pending, { result, summary })
  }

  private addCopy({ name, only }: Copy): void {
    const isCopied = (file: string): boolean => !only || only.some((path) => baseName(path) === baseName(file))
    const held = this.copies.get(name) ?? []
    this.copies.set(
      name,
      this.changes.filter((change) => held.includes(change) || change.edit.files.every(isCopied)),
    )
  }

  private addEdit(step: EditBody, moment: Moment): Edit | null {
    for (const [name, canned] of step.canned ?? []) this.canned.set(name, canned)
    if (step.minor) this.runs = this.runs.filter((run) => !mayBeStyle(run))
    // Putting back files that the session never edited undoes what a formatter or a generator did.
    if (step.restores ? !step.files.some((file) => this.paths.has(file)) : step.files.length === 0) return null
    const edit = { ...moment, files: step.files }
    const last = this.changes.at(-1)
    if (last && takesBack(step, last.step)) {
      // As when code is broken on purpose to see a test fail: what ran meanwhile says nothing about the work.
      this.changes.pop()
      this.runs = this.runs.filter(({ place }) => place < last.place)
      return edit
    }
    for (const file of step.files) this.learnNames(file)
    // A turn that finds lint failing before it edits anything is mending that.
    const before = this.editsInTurn === 0 ? this.runs.at(-1) : undefined
    if (before?.turn === this.turn && before.proves[0] === 'lint' && before.result === 'failed') this.aim ??= 'lint'
    this.unseen = null
    this.isStashed = false
    const { aim, onlyRearranges: rearranges, turn } = this
    if (this.changes.push({ edit, step, aim, rearranges, place: ++this.place, turn }) > maxChanges) this.changes.shift()
    return edit
  }

  private addCheck(step: CheckBody & Mark, moment: Moment): Check | null {
    if (step.unknownProgram !== undefined && !this.names.has(plainName(step.unknownProgram))) return null
    if (step.provisions && !this.lastEdit?.files.some(isDeploymentFile)) return null
    const { result, remote } = step
    // A list of CI's checks that holds no result was only a glance.
    if (remote && (result === 'unreadable' ? remote === 'lists' : !this.unpushed.isSeenBy(step.command))) return null
    this.hasBaseline ||= this.isStashed || (this.changes.length === 0 && result === 'failed')
    if (this.isStashed) return null
    const canned = this.canned.get(step.script ?? '') && { proves: [] }
    // A run in a copy counts as made before the first edit that the copy lacks.
    const held = this.copies.get(step.inCopy ?? '')
    const lacked = held && this.changes.find((change) => !held.includes(change))
    const place = lacked ? lacked.place - 0.5 : ++this.place
    const run: Run = { ...proofOf(step), ...canned, moment, step, place, turn: this.turn }
    if (result === 'failed' && this.runs.some((other) => this.excusesToo(other, run))) run.owned = 'excused'
    if (this.runs.length >= maxRuns) {
      const repeated = this.runs.findIndex(({ proves }) => proves[0] === run.proves[0])
      this.runs.splice(Math.max(repeated, 0), 1)
    }
    this.runs.push(run)
    return checkOf(run)
  }

  /** An excuse need not be repeated for each run that fails in the same way. */
  private excusesToo(excused: Run, { proves, command, step }: Run): boolean {
    if (excused.owned !== 'excused' || excused.proves[0] !== proves[0]) return false
    const sameTests = step.failing?.every((name) => excused.step.failing?.includes(name))
    return this.hasExcused || (sameTests ?? excused.command === command)
  }

  private learnNames(path: string): void {
    if (this.paths.has(path)) return
    this.paths.add(path)
    for (const part of path.split('/')) this.names.add(plainName(part.replace(/\.\w+$/, '')))
  }
}

/** A linter's own set-up, and no code beside it. */
function isAboutLint(files: string[]): boolean {
  return files.some(isLintConfig) && files.every((file) => isLintConfig(file) || !isSource(file))
}

/** A failure that a formatter, a comment or a change to a document may have put right. */
function mayBeStyle({ result, proves, step }: Run): boolean {
  return result === 'failed' && (proves[0] === 'lint' || (!!step.vague && !step.counted))
}

function takesBack({ files, sums }: EditBody, earlier: EditBody): boolean {
  return sums !== undefined && files[0] === earlier.files[0] && sums.join() === earlier.sums?.toReversed().join()
}
