/** An agent's latest words. Whether they are a remark or the turn's statement shows only in what follows them. */
import { passage } from '../../../shared/excerpt.ts'
import { readRemark, readStatement } from './language/statement.ts'
import { addStep, type Mark, type Step } from './steps.ts'

export interface LastWords extends Mark {
  text: string
  /** The agent went on working after them. */
  interim: boolean
}

const headLength = 3500
const tailLength = 1500

export function maskedEnds(text: string): string {
  // The tail starts at a line, so that no secret is cut in two.
  const tailStart = text.length > headLength + tailLength ? text.indexOf('\n', text.length - tailLength) : -1
  if (tailStart < 0) return passage(text, headLength + tailLength)
  return `${closeFence(passage(text, headLength))}\n${passage(text.slice(tailStart), tailLength)}`
}

function closeFence(text: string): string {
  return text.split('```').length % 2 === 0 ? `${text}\n\`\`\`` : text
}

function markOf({ at, order, line, offset }: Mark): Mark {
  return { at, order, line, offset }
}

/** Keeps what words admit or excuse, once later ones have replaced them. Before any work there is nothing to admit. */
export function addRemark(steps: Step[], words: LastWords): void {
  if (!steps.some(({ kind }) => kind === 'edit' || kind === 'check')) return
  const says = readRemark(words.text)
  if (says.length > 0) addStep(steps, { ...markOf(words), kind: 'remark', says })
}

/** An earlier statement still counts as a remark. */
function demoteStatement(steps: Step[]): (Step & { kind: 'statement' }) | undefined {
  const earlier = steps.find((step) => step.kind === 'statement')
  if (earlier) steps.splice(steps.indexOf(earlier), 1, { ...markOf(earlier), kind: 'remark', says: earlier.says })
  return earlier
}

/** A worker that marks its issue as done has claimed so, with or without words. */
export function addDeclaration(steps: Step[], mark: Mark): void {
  demoteStatement(steps)
  const statement = { ...readStatement(''), sentence: '[Marked its issue as done]' }
  addStep(steps, { ...mark, ...statement, kind: 'statement', interim: false, says: ['marked-done', 'complete'] })
}

/** Replaces the statement among a turn's steps. */
export function addStatement(steps: Step[], words: LastWords): void {
  const { interim, text } = words
  const statement = readStatement(text)
  const earlier = demoteStatement(steps)
  if (earlier?.says.includes('marked-done')) {
    // The issue stays done whatever is said next. Words that report success are the better quote.
    const { sentence } = statement.says.includes('headline') ? statement : earlier
    const says = [...new Set([...earlier.says, ...statement.says])]
    addStep(steps, { ...markOf(words), ...statement, kind: 'statement', interim: false, sentence, says })
    return
  }
  // Acknowledging a hook or a notification does not take the report before it back.
  const kept = statement.says.includes('aside') ? earlier : undefined
  const { sentence, says, delivered } = kept ?? statement
  const saidAt = kept && { saidAt: kept.saidAt ?? kept.at }
  addStep(steps, { ...markOf(words), kind: 'statement', interim, sentence, says, delivered, ...saidAt })
}
