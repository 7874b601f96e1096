/** Whether a request, or a commit's message, is about nothing more than getting a linter or a compiler to pass. */
import { anyPhrase, entriesOf } from './prose.ts'

const raw = String.raw
const linter = raw`(?:[a-z-]*lint(?:s|ers?|ing)?|clippy|ruff|biome)\b`
const faults = raw`(?:errors?|fail\w*|issues?|warnings?|findings?|complain\w*)\b`

export type Aim = keyof typeof aims

const aims = {
  lint: anyPhrase(
    raw`(?:fix|address|resolve|clean up|satisfy)\w* (?:\S+ ){0,3}${linter}`, // fix the new ruff warnings
    raw`${linter}\W+(?:\w+ ){0,2}${faults}`, // lint is failing
    raw`golangci-lint|formatting\b|(?<=: )(?:re)?format `,
  ),
  build: anyPhrase(
    raw`(?:compil\w+|build|type|typescript|type-?check|tsc|mypy)\W+(?:is )?${faults}|fix the build`,
    raw`error(?: (?:TS|CS)\d|\[E\d)|\w+\.go:\d+:\d+: `, // a compiler's own words, pasted
  ),
}

/** The edits that this takes only move code that is already there from one commit to another. */
export const splitsCommits = /\b(?:split|separate|reorder)\b[^.]{0,80}\bcommits\b/i

/** Tests are what is to be written or changed, as opposed to a bar that the work must clear. */
export const asksForTests =
  /\b(?:add|write|create|update|fix|rewrite|adjust|port|migrate)\w* (?:(?!so\b|until\b|run\b)\S+ ){0,4}(?:tests?|specs?|coverage)\b(?! (?:\w+ )?pass)/i

export function aimOf(request: string): Aim | null {
  return entriesOf(aims).find(([, pattern]) => pattern.test(request))?.[0] ?? null
}
