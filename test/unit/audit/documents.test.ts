// Sessions saved as one JSON document, and what a folder run says of the files that it does not read.
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { locateSessions } from '../../../electron/agents/locate.ts'
import { agents } from '../../../electron/agents/registry.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { ledgersAt } from './session-files.ts'
import { auditSession } from './story.ts'

const timestamp = '2026-01-05T10:00:00Z'
const shellOutput = 'Command: npm test\nOutput: 1 failed\nError: (none)\nExit Code: 1\nSignal: (none)'
const olderChat = {
  sessionId: 'chat',
  projectHash: 'ab',
  startTime: timestamp,
  messages: [
    { id: '1', timestamp, type: 'user', content: 'Add tax' },
    {
      id: '2',
      timestamp,
      type: 'gemini',
      model: 'gemini-2.5-pro',
      content: '',
      toolCalls: [
        { id: 'a', name: 'write_file', args: { file_path: 'a.js', content: 'x' }, status: 'success' },
        {
          id: 'b',
          name: 'run_shell_command',
          args: { command: 'npm test' },
          status: 'success',
          result: [{ functionResponse: { response: { output: shellOutput } } }],
        },
      ],
    },
    { id: '3', timestamp, type: 'gemini', model: 'gemini-2.5-pro', content: 'Tax is added.' },
  ],
}

const tool = (id: string, name: string, input: object, rest: object = {}) => ({
  id,
  type: 'tool',
  tool: name,
  state: { status: 'completed', input, time: { start: 2, end: 2 }, ...rest },
})
const reply = (created: number, finish: string) => ({
  role: 'assistant',
  finish,
  time: { created, completed: created },
})
const exported = {
  info: { id: 'ses_1', directory: '/work/kiln', time: { created: 1 } },
  messages: [
    { info: { role: 'user', time: { created: 1 } }, parts: [{ type: 'text', text: 'Add tax' }] },
    {
      info: reply(2, 'tool-calls'),
      parts: [
        tool('a', 'write', { filePath: '/work/kiln/a.js', content: 'x' }),
        tool('b', 'bash', { command: 'npm test' }, { output: '1 failed', metadata: { exit: 1 } }),
      ],
    },
    { info: reply(3, 'stop'), parts: [{ type: 'text', text: 'Tax is added.' }] },
  ],
}

function folderWith(files: Record<string, string>) {
  const folder = scratchFolder()
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text)
  return folder
}

test.each([
  ['gemini', 'session-1.json', JSON.stringify(olderChat, null, 2)],
  ['gemini', 'chat.jsonl', JSON.stringify(olderChat)],
  ['opencode', 'export.json', `Exporting session: ses_1\n${JSON.stringify(exported, null, 2)}`],
  ['opencode', 'full.jsonl', `\ufeff${JSON.stringify(exported, null, 2).replaceAll('\n', '\r\n')}`],
])('%s is read from %s', async (kind, name, text) =>
  expect((await ledgersAt(folderWith({ [name]: text }))).map(auditSession)).toMatchObject([
    { kind, figures: { turns: 1 }, claims: [{ verdict: 'contradicted', lastEdit: { files: ['a.js'] } }] },
  ]),
)

test('a folder run names each file that it passes over, and why', async () => {
  const folder = folderWith({
    'cut-export.json': JSON.stringify(exported).slice(0, -40),
    'empty.jsonl': '',
    'keys.json': '{}',
    'orders.jsonl': '{"order":1}\n',
  })
  const { found, faults } = await locateSessions(agents, localFiles('/'), [folder])
  expect(found).toEqual([])
  expect(faults.map((fault) => fault.replaceAll(`${folder}/`, '')).sort()).toEqual([
    'Passed over 1 JSON file, which may hold keys. Name one to read it: keys.json',
    'Passed over empty.jsonl: it is empty.',
    'Passed over orders.jsonl: it is no session of a known agent.',
    'cut-export.json is not valid JSON. It may have been cut short.',
  ])
})
