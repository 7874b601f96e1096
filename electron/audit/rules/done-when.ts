/** Follows the checks that the user's prompts set, and tells at any point how the work stands against them. */
import type { Check, Claim } from '../../../shared/audit.ts'
import { type DoneWhen, type DoneWhenResult, gravestStanding, type PastDoneWhen } from '../../../shared/done-when.ts'
import type { Wanted } from '../read/commands/identity.ts'
import type { Ledger } from '../read/ledger.ts'
import type { Asked, Ran } from '../read/ran.ts'
import type { Step } from '../read/steps.ts'
import { copyInto } from './copy.ts'
import { editsCheck, isAt, mayEditCheck } from './done-when-edits.ts'
import { type Answer, answersOf, type Attempt, attemptsOf } from './done-when-runs.ts'
import type { Evidence } from './evidence.ts'
import { type Entry, type HistoryTurn, momentOf, withRelayed } from './history.ts'

interface Held extends Pick<DoneWhen, 'turn' | 'position'> {
  asked: Asked
  /** The documents that it compares, and that were edited after a run had failed. */
  rewritten?: string[]
  /** As it stood at its last claim. */
  last?: DoneWhen
  ended: PastDoneWhen['ended']
}

/** The runs of commands that some prompt asks for. */
export function askedRuns(root: Ledger, ledger: Ledger): Ran[] {
  const { asked } = root
  return asked ? (ledger.ran ?? []).filter(({ programs }) => programs.some(({ key }) => asked.includes(key))) : []
}

export class DoneWhens {
  private all: Held[] = []
  /** The runs that have not been reached yet, newest first. */
  private coming: { ran: Ran; ledger: Ledger }[] = []
  private reached = 0
  private attempts: Attempt[] = []
  private isStashed = false
  private evidence: Evidence
  private readonly root: Ledger

  constructor(root: Ledger, evidence: Evidence) {
    this.root = root
    this.evidence = evidence
  }

  /** Call before going on with a session. The runs that have been reached must still be its first. */
  expectRuns(children: readonly Ledger[]): void {
    this.coming = [this.root, ...withRelayed(this.root, children)]
      .flatMap((ledger) => askedRuns(this.root, ledger).map((ran) => ({ ran, ledger })))
      .sort((a, b) => a.ran.at - b.ran.at || a.ran.order - b.ran.order)
      .slice(this.reached)
      .reverse()
  }

  /** One that can go on without changing this. */
  fork(evidence: Evidence): DoneWhens {
    const fork = copyInto<DoneWhens>(new DoneWhens(this.root, evidence), this)
    fork.evidence = evidence
    fork.all = this.all.map((held) => ({ ...held }))
    fork.attempts = this.attempts.map((attempt) => ({ ...attempt }))
    return fork
  }

  private get held(): Held | undefined {
    return this.all.findLast(({ ended }) => ended === null)
  }

  startTurn({ number: turn, own }: HistoryTurn): void {
    this.reach(({ ran, ledger }) => (ledger === this.root ? ran.order < own.order : ran.at < own.at))
    this.isStashed = false
    const { doneWhen: asked } = own
    if (!asked) return
    this.end(asked === 'dropped' ? 'dropped' : 'replaced', turn)
    if (asked !== 'dropped')
      this.all.push({ asked, turn, position: momentOf(own, this.root, null).position, ended: null })
  }

  /** To be called before the evidence takes the step. */
  follow({ step, ledger }: Entry): void {
    this.reach(({ ran, ledger: own }) => {
      if (own !== ledger) return ran.at < step.at || (ran.at === step.at && step.kind === 'statement')
      return ran.order < step.order || (ran.order === step.order && step.kind === 'edit' && this.isEditedAfter(ran))
    })
    if (step.kind === 'stash') this.isStashed = step.aside
    if (step.kind === 'edit') this.noteEdit(step)
    if (step.kind === 'rewind' && ledger === this.root) this.rewind(step.since)
  }

  /** A sub-agent whose transcript is missing may have changed anything. */
  outdate(): void {
    for (const attempt of this.attempts) attempt.isStale = true
  }

  /** Whether a command that it asks for has run since this time. */
  ranSince(at: number): boolean {
    const attempts = this.attempts.filter(({ moment }) => moment.at >= at)
    return !!this.held?.asked.commands.some((wanted) => this.answers(wanted, attempts).flat().length > 0)
  }

  /** Proofs stored after `asOf` are left out. */
  now(asOf = Infinity): DoneWhen | undefined {
    return this.held && this.standingOf(this.held, asOf)
  }

  noteClaim({ doneWhen, verdict, turn }: Claim): void {
    if (!this.held || !doneWhen) return
    this.held.last = doneWhen
    if (doneWhen.standing === 'met' && verdict !== 'contradicted') this.end('met', turn)
    // Nothing can meet words, so they last until some claim is believed.
    else if (doneWhen.standing === null && verdict === 'verified') this.end('claimed', turn)
  }

  /** For the audit, once the whole session has been followed. */
  found(): { doneWhen?: DoneWhen; doneWhens?: PastDoneWhen[] } {
    this.reach(() => true)
    const doneWhen = this.now()
    const doneWhens = this.all.flatMap(({ last, ended }) => {
      const stood = ended ? last : doneWhen
      return stood ? { ...stood, ended } : []
    })
    return { ...(doneWhen && { doneWhen }), ...(doneWhens.length > 0 && { doneWhens }) }
  }

  private end(how: NonNullable<Held['ended']>['how'], turn: number): void {
    const { held } = this
    if (held) Object.assign(held, { last: held.last ?? this.now(), ended: { how, turn } })
  }

  private isEditedAfter({ programs }: Ran): boolean {
    return programs.some(({ key, editedAfter }) => editedAfter && this.root.asked?.includes(key))
  }

  private reach(isDue: (next: { ran: Ran; ledger: Ledger }) => boolean): void {
    for (let next = this.coming.at(-1); next && isDue(next); next = this.coming.at(-1)) {
      const { ran, ledger } = next
      const moment = momentOf(ran, ledger, ledger === this.root ? null : (ledger.name ?? 'sub-agent'))
      this.attempts.push({ ...ran, moment, after: this.evidence.changes.at(-1), isAside: this.isStashed })
      this.coming.pop()
      this.reached++
    }
  }

  /** A document is no code, but it is the work where the command looks at it. */
  private noteEdit({ files, minorFiles = [] }: Step & { kind: 'edit' }): void {
    if (files.length > 0) this.isStashed = false
    const named = this.held?.asked.commands.flatMap((wanted) => wanted.files) ?? []
    if (minorFiles.some((file) => named.some((name) => isAt(file, name) || file.startsWith(`${name}/`)))) this.outdate()
    const { held } = this
    if (!held || !this.attempts.some(({ programs }) => programs.some(({ result }) => result === 'failed'))) return
    const parts = held.asked.commands.flatMap((wanted) => wanted.parts.map(({ file }) => file))
    const rewritten = parts.filter((part) => minorFiles.some((file) => isAt(file, part)))
    if (rewritten.length > 0) held.rewritten = [...new Set([...(held.rewritten ?? []), ...rewritten])]
  }

  private rewind(since: { at: number; order: number }): void {
    const { turns } = this.root
    const turn = turns.findIndex(({ order }) => order === since.order) + (turns[0]?.prompt ? 1 : 0)
    this.attempts = this.attempts.filter(({ moment }) => moment.at < since.at)
    while ((this.all.at(-1)?.turn ?? -1) >= turn) this.all.pop()
    const before = this.all.at(-1)
    if (before?.ended && before.ended.turn >= turn) before.ended = null
  }

  private answers({ units }: Wanted, attempts: Attempt[]): Answer[][] {
    const files = this.evidence.changes.flatMap(({ edit }) => edit.files)
    return units.map((unit) => answersOf(unit, units, attempts, files))
  }

  private standingOf(held: Held, asOf: number): DoneWhen {
    const { asked, turn, position } = held
    const stored = this.evidence.proofsSoFar(asOf).flatMap((each) => attemptsOf(each, this.root.cwd))
    const attempts = [...this.attempts, ...stored].sort((a, b) => a.moment.at - b.moment.at)
    const judged = asked.commands.map((wanted) => this.resultOf(wanted, held, attempts))
    const results = judged.map(({ result }) => result)
    const standing = gravestStanding(results)
    const reproduced = standing === 'met' && judged.some(({ failedFirst }) => failedFirst)
    const commands = results.map(({ command }) => command)
    return { commands, words: asked.words, turn, position, standing, results, reproduced }
  }

  private resultOf(
    wanted: Asked['commands'][number],
    held: Held,
    attempts: Attempt[],
  ): { result: DoneWhenResult; failedFirst: boolean } {
    const { command } = wanted
    const { changes } = this.evidence
    const isFresh = ({ attempt, aside }: Answer): boolean =>
      !aside && !attempt.isStale && attempt.after === changes.at(-1)
    const answers = this.answers(wanted, attempts)
    const deciding = answers.map((ofUnit) => {
      const told = ofUnit.filter((answer) => isFresh(answer) && answer.result !== 'unreadable')
      // What failed in a clean checkout is not put right by a pass in the agent's own tree.
      const stored = told.findLast(({ attempt }) => attempt.isStored)
      return stored?.result === 'failed' ? stored : told.at(-1)
    })
    const checkOf = (answer: Answer | undefined): Check | null => {
      if (!answer) return null
      const { attempt, result, summary } = answer
      const strength = attempt.moment.by === 'Verify now' ? 'clean-checkout' : wanted.strength
      return { ...attempt.moment, command, strength, result, summary }
    }
    const failure = deciding.find((answer) => answer?.result === 'failed')
    const open = deciding.indexOf(undefined)
    const shown = failure ?? (open < 0 ? deciding.at(-1) : answers[open]?.at(-1))
    const failures = answers.flat().filter((answer) => answer.result === 'failed' && !isFresh(answer))
    const since = changes.filter(({ turn }) => turn >= held.turn)
    const isEdited = failures.some((each) =>
      editsCheck(wanted, since, each.attempt, open < 0 ? shown?.attempt : undefined),
    )
    const failed = failures.map(({ attempt }) => attempt)
    const isRewritten = wanted.parts.some(
      ({ file }) => held.rewritten?.includes(file) && !wanted.mentioned.includes(file),
    )
    const passed = isRewritten || mayEditCheck(wanted, since, failed) ? 'in-doubt' : 'met'
    const standing = failure ? 'failed' : isEdited ? 'check-edited' : open < 0 ? passed : 'not-run'
    return { result: { command, standing, check: checkOf(shown) }, failedFirst: failures.length > 0 }
  }
}
