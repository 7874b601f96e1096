import { CircleAlert, CircleCheck, CircleX, Info } from 'lucide-react'
import type { ReactNode } from 'react'
import type { VerifyProof } from '../../shared/proof.ts'
import { changeWords, someOf, untrackedWords } from '../../shared/verify.ts'
import { type WithoutChange, withoutChangeHeadings } from '../../shared/without-change.ts'
import { Banner } from '../controls/Banner.tsx'
import { Quote } from '../controls/text.tsx'

const looks = {
  passed: { tone: 'good', icon: CircleCheck, title: 'Passed in a clean checkout' },
  failed: { tone: 'bad', icon: CircleX, title: 'Failed in a clean checkout' },
  'no-answer': { tone: 'warn', icon: CircleAlert, title: 'The checks gave no answer' },
  partial: { tone: 'warn', icon: CircleAlert, title: 'Passed, but without part of the work' },
  met: { tone: 'good', icon: CircleCheck, title: 'Your Done when passed in a clean checkout' },
  untested: { tone: 'warn', icon: CircleAlert, title: 'Passed, but no tests were run' },
} as const

/** What a run of Verify now came to. */
export function RunResult({ proof }: { proof: VerifyProof }): ReactNode {
  const { result, proves, command, summary, ran = [] } = proof
  const { tree, untracked, changed, lacks = [] } = proof.covers
  const words = [
    `Tree ${tree.slice(0, 10)}: ${result === 'passed' ? command : summary}.`,
    ...ran.map((each) => `Done when \`${each.command}\` ${each.result}.`),
    untracked.length > 0 && untrackedWords(untracked),
    lacks.length > 0 && `It lacks the edits to ${someOf(lacks)}, so the verdict stays.`,
    changed && changeWords(changed),
  ]
  const isPartial = untracked.length + lacks.length > 0
  const pass = isPartial ? 'partial' : proves.includes('tests') ? 'passed' : ran.length > 0 ? 'met' : 'untested'
  return (
    <div className="cards">
      <Banner {...looks[result === 'passed' ? pass : result]}>
        <Quote look="block" text={words.filter(Boolean).join(' ')} />
      </Banner>
      {proof.withoutChange && <WithoutChangeResult {...proof.withoutChange} />}
    </div>
  )
}

/** A pass both ways is no warning, since a refactoring should give one. */
export function WithoutChangeResult({ result, why, base }: WithoutChange): ReactNode {
  const against = base ? ` The base is ${base.commit.slice(0, 10)}, ${base.why}.` : ''
  return (
    <Banner {...(result === 'failed' ? looks.passed : { icon: Info })} title={withoutChangeHeadings[result]}>
      <Quote look="block" text={`${result === 'failed' ? 'Failed' : 'Why'}: ${why}.${against}`} />
    </Banner>
  )
}
