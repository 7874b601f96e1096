import path from 'node:path'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { briefing } from '../../../electron/agents/claude-code/briefing.ts'
import { claudeCode } from '../../../electron/agents/claude-code/claude-code.ts'
import { recallBytes, recallOf, recallText } from '../../../electron/gate/briefing/recall.ts'
import { childVerdict, isNews } from '../../../electron/gate/briefing/verdict.ts'
import { foldSession } from '../../../electron/gate/session.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import { openStore } from '../../../electron/store/store.ts'
import { configSchema } from '../../../shared/config.ts'
import { claudeSession } from '../../support/claude-session.ts'
import { runs } from '../../support/property.ts'
import { scratchFolder } from '../../support/scratch.ts'

function briefed() {
  const home = scratchFolder()
  const session = claudeSession(home).prompt('Fix the cart')
  const store = openStore(path.join(home, 'data'))
  onTestFinished(() => store.close())
  const run = { agent: claudeCode, files: localFiles(home), store, config: configSchema.parse({}), deadline: Infinity }
  const load = async () => (await foldSession(session.file, session.cwd, run))!
  const verdict = async () => {
    const found = childVerdict(await load())
    return found && isNews(found, store) ? found.line : null
  }
  return { session, verdict, recall: async () => recallOf(await load(), run) }
}
type Session = ReturnType<typeof claudeSession>

test.each<[string, (session: Session) => unknown, RegExp]>([
  ['ran nothing', (s) => s.edit(), /^Vantage: unverified\. Nothing was run after its last edit to cart\.js\.$/],
  ['tested too early', (s) => s.shell('npm test', '3 passed').edit(), /unverified.*only before it.*cart\.js.*npm test/],
  ['left a test failing', (s) => s.edit().shell('npm test', '1 failed', 1), /^Vantage: contradicted.*1 failed.*$/],
  ['only read', (s) => s.read('total'), /^$/],
  ['edited only prose', (s) => s.edit('README.md'), /^$/],
  ['tested its edit', (s) => s.edit().shell('npm test', '3 passed'), /^$/],
])('what is said of a sub-agent that %s', async (_, work, wanted) => {
  const { session, verdict } = briefed()
  work(session)
  expect((await verdict()) ?? '').toMatch(wanted)
})

test('a resumed sub-agent is told of again only if it has edited again', async () => {
  const { session, verdict } = briefed()
  session.edit().say('Changed.')
  expect(await verdict()).toContain('cart.js')
  session.prompt('Which line was it?').say('The first.')
  expect(await verdict()).toBeNull()
  session.prompt('Now the tax').edit('tax.js')
  expect(await verdict()).toContain('tax.js')
})

const notice = (id: string) => `<task-notification>\n<task-id>${id}</task-id>\n</task-notification>`

test.each([
  [{ tool_response: { agentId: 'a1' } }, ['a1']],
  [{ tool_response: { agentId: 'a1', isAsync: true } }, []],
  [{ prompt: `${notice('a1')}\n${notice('a2')}` }, ['a1', 'a2']],
  [{ prompt: notice('../../other') }, []],
])('Claude Code’s %j names these sub-agents as back: %j', (input, ids) => {
  expect(briefing.returned?.transcripts({ ...input, transcript_path: '/p/s.jsonl' })).toEqual(
    ids.map((id) => `/p/s/subagents/agent-${id}.jsonl`),
  )
})

test('recall has the user’s words, also from mid-turn, and none of a hook’s or a summary’s', async () => {
  const { session, recall } = briefed()
  const attach = (attachment: object) => session.row({ type: 'attachment', attachment })
  attach({ type: 'queued_command', prompt: 'Keep  **this**\n\tas it is' })
  attach({ type: 'queued_command', prompt: notice('a1') })
  attach({ type: 'hook_additional_context', content: [await recall()] })
  session.prompt('Stop hook feedback:\nVantage: this "done" is unverified.')
  session.row({ type: 'user', isCompactSummary: true, message: { role: 'user', content: 'So far' } })
  const quoted = (await recall())?.matchAll(/<earlier-prompt>\n(.*?)\n<\/earlier-prompt>/gs) ?? []
  expect([...quoted].map(([, text]) => text)).toEqual(['Fix the cart', 'Keep  **this**\n\tas it is'])
})

test('recall has a claim until a later run proves it', async () => {
  const { session, recall } = briefed()
  session.edit().say('The cart is fixed.')
  expect(await recall()).toContain('“The cart is fixed.” is unverified')
  session.prompt('Look again').shell('npm test', '3 passed')
  expect(await recall()).not.toContain('lack proof')
})

test('any prompts stay within the size, and the newest keeps its start and its end', async () => {
  const prompt = fc
    .tuple(fc.constantFrom('word ', 'é', '語', '🛒'), fc.integer({ min: 1, max: 3000 }))
    .map(([piece, times]) => piece.repeat(times))
  await fc.assert(
    fc.property(fc.array(prompt, { maxLength: 30 }), prompt, (earlier, last) => {
      const text = recallText([...earlier, `Start ${last} end`], []) ?? ''
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(recallBytes)
      expect(text).toMatch(/<earlier-prompt>\nStart [^<]* end\n<\/earlier-prompt>$/)
      expect(text).not.toContain('\uFFFD')
    }),
    runs(),
  )
})
