/** A claim and its evidence as a comment for an issue. */
import { plainText } from '../../shared/excerpt.ts'
import { maskSecrets } from '../../shared/secrets.ts'
import type { Claim } from '../../shared/audit.ts'
import { type DoneWhen, standingWords } from '../../shared/done-when.ts'
import type { AgentView } from '../../shared/snapshot.ts'
import type { VerifyProof } from '../../shared/proof.ts'
import { isCheckedByHand, markWords } from '../../shared/correction.ts'
import { strengthWords, verdictMeanings, verdictWords } from '../../shared/wording.ts'

/**
 * Text from a transcript, in a code block that it can't close. Gitea finds no mention or reference in one. A word joiner
 * after each mark does the same for whatever reads the comment's source, such as a bot on a webhook.
 */
function inert(...lines: string[]): string {
  const text = maskSecrets(plainText(lines.join('\n'))).replace(/@(?=[\w-])|[#!](?=\d)/g, '$&\u2060')
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1)
  return `${fence}text\n${text}\n${fence}`
}

function timeOf(at: number): string {
  return `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`
}

function receiptLines({ result, command, summary, covers }: VerifyProof, shown: typeof inert): string[] {
  const changed = covers.changed ? ' The tree had changed since the claim.' : ''
  const missing = [...covers.untracked, ...(covers.lacks ?? [])]
  const left = missing.length > 0 ? [`Left out: ${missing.join(', ')}`] : []
  return [
    `**Receipt** from a clean checkout: ${result.replace('-', ' ')}.${changed}`,
    shown(`tree ${covers.tree}`, `$ ${command}`, ...(result === 'passed' ? [] : [summary]), ...left),
  ]
}

function doneWhenLines({ standing, results, words }: DoneWhen, shown: typeof inert): string[] {
  const commands = results.map(
    (each) => `$ ${each.command}${results.length > 1 ? `  # ${standingWords[each.standing]}` : ''}`,
  )
  return [
    standing === null ? '**Done when**, in words that judge nothing' : `**Done when: ${standingWords[standing]}**`,
    shown(...commands, ...(words === null ? [] : [words])),
  ]
}

/** The same claim always gives the same text, so what is posted is what was previewed. */
export function evidenceComment({ label, sessionId, branch, cwd }: AgentView, claim: Claim): string {
  const { verdict, check, caveats, lastEdit, verifyNow: receipt } = claim
  const shown = (...lines: string[]): string =>
    inert(...lines.map((line) => (cwd.length > 1 ? line.replaceAll(`${cwd}/`, '') : line)))
  const isReceipt = check?.strength === 'clean-checkout'
  const checkHeading = isReceipt && !receipt ? 'Receipt' : verdict === 'unverified' ? 'Nearest check' : 'Deciding check'
  return [
    `### ${isCheckedByHand(claim) ? markWords['checked-by-hand'] : verdictWords[verdict]}: ${label} reported this as done`,
    isCheckedByHand(claim) ? 'No run proves it.' : `${verdictMeanings[verdict]}.`,
    `**Claim**, ${timeOf(claim.at)}`,
    shown(claim.sentence),
    '**Why this verdict**',
    shown(claim.why),
    ...(claim.doneWhen ? doneWhenLines(claim.doneWhen, shown) : []),
    ...(caveats.length > 0 ? ['**Caveats**', shown(...caveats.map(({ why }) => why))] : []),
    ...(lastEdit?.files.length ? [`**Last edit**, ${timeOf(lastEdit.at)}`, shown(...lastEdit.files)] : []),
    ...(check
      ? [
          `**${checkHeading}**: ${check.result}, ${timeOf(check.at)} (${strengthWords[check.strength].toLowerCase()})`,
          shown(`$ ${check.command}`, check.summary),
        ]
      : ['No check was run.']),
    ...(receipt ? receiptLines(receipt, shown) : isReceipt ? [] : ['There is no receipt from a clean checkout.']),
    '**Session**, as judged by Vantage from its transcript',
    shown(`${sessionId}${branch ? ` on ${branch}` : ''}`),
  ].join('\n\n')
}
