/** The things that an agent's words can say about its work: by a phrase, or by the shape of the whole message. */
import * as phrases from './phrases.ts'
import type { Reaction } from './reaction.ts'

export type Assertion = keyof typeof phrases.assertions
export type Remark = keyof typeof phrases.admissions | keyof typeof phrases.closingRemarks
/** `marked-done` is said by a deed: a worker set its issue's status. */
export type Saying = Assertion | Remark | keyof typeof shapes | Reaction | 'marked-done'

export interface Sentence {
  text: string
  asserts: Assertion[]
}

export interface Message {
  /** As it was written. `prose` has no code and no Markdown. */
  text: string
  prose: string
  sentences: Sentence[]
  last: string
  hasPhrase: boolean
}

export const succeeds = ({ asserts }: Sentence): boolean => asserts.some((saying) => saying !== 'changed')
export const testsPass = ({ asserts }: Sentence): boolean => asserts.includes('tests-pass')
const english = /\b(?:the|and|with|that|this|it|now|you|not|from|[a-z]{3,}ed)\b|\b(?:is|are) \w+ing\b/i

export const shapes = {
  /** It is in a language that the phrases do not cover, so it may admit anything. */
  unread: ({ sentences }) =>
    sentences.filter(({ text, asserts }) => asserts.length > 0 || english.test(text)).length * 4 < sentences.length,
  /** A suite or a number of tests, so that trying the program out is not what is meant. */
  'suite-passes': ({ sentences }) => /\b(tests|specs|suite|\d+ passed)\b/i.test(sentences.find(testsPass)?.text ?? ''),
  'all-pass': ({ sentences }) => sentences.some((each) => testsPass(each) && phrases.allTests.test(each.text)),
  /** Success is said at the start, and not in passing. */
  headline: ({ sentences }) => sentences.slice(0, 3).some(succeeds),
  /** It reports more than that lint or a build is clean. */
  'beyond-checks': ({ sentences }) =>
    sentences.some(({ text }) => !/lint|clippy|ruff|build|compil|type|^\W*\w+\W*$/i.test(text)) ||
    sentences.some(({ asserts }) => asserts.length > 1 && !asserts.includes('passes')),
  /** It ends by announcing more work. */
  'goes-on': ({ text, last }) =>
    /[:：]\s*$/.test(text) || (phrases.announces.test(last) && !/\b(if|once|when)\b|\?$/i.test(last)),
  asks: ({ sentences, last }) => /[?？]$/.test(last) && (sentences.length === 1 || !phrases.offersMore.test(last)),
  /** It ends by telling the user to do something. */
  'hands-over': ({ last }) => phrases.handsOver.test(last),
  /** A few words that say nothing about the work. */
  aside: ({ prose, hasPhrase }) => !hasPhrase && phrases.aside.test(prose),
  /** More than a sentence or two. */
  explains: ({ prose, sentences }) => prose.length > 100 && sentences.length > 1,
  /** Long enough to be a summary, and not a remark between two steps. */
  'at-length': ({ sentences }) => sentences.length > 5,
  /** It opens with a commit, a push or a pull request. */
  'git-report': ({ prose, sentences }) =>
    phrases.gitOpening.test(sentences.find(({ text }) => text.length > 12)?.text ?? prose),
} satisfies Record<string, (message: Message) => boolean>
