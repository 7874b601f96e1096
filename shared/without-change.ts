/** What the checks did once the work, but for its tests, was taken back. */

/** All but the first two are inconclusive. */
export const withoutChangeReasons = [
  'tests-fail',
  'tests-pass',
  'work-not-passed',
  'no-base',
  'only-tests-changed',
  'no-tests',
  'tests-in-source',
  'does-not-build',
  'flaky',
  'no-answer',
] as const

export interface WithoutChange {
  /** Of the tests, without the change. */
  result: 'failed' | 'passed' | 'inconclusive'
  reason: (typeof withoutChangeReasons)[number]
  /** The reason in words, as the end of a sentence. */
  why: string
  /** Those that failed without the change, as their runner names them. */
  tests: string[]
  /** What the work was taken back to. `why` is a phrase such as "where the branch left main". */
  base: { commit: string; why: string } | null
}

export const withoutChangeHeadings: Record<WithoutChange['result'], string> = {
  failed: 'Its tests fail without the change',
  passed: 'Its tests pass without the change too',
  inconclusive: 'The run without the change shows nothing',
}

/** The whole result in a sentence or two. */
export function withoutChangeWords({ result, why, base }: WithoutChange): string {
  const against = base ? ` The base is ${base.commit.slice(0, 10)}, ${base.why}.` : ''
  return `${withoutChangeHeadings[result]}: ${why}.${against}`
}
