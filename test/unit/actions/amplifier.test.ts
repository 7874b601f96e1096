// The screens were captured from the real Amplifier with `tmux capture-pane -p -e`.
import fs from 'node:fs'
import { describe, expect, test } from 'vitest'
import { pasteHazard, readDialog, readPrompt, tieDialog } from '../../../electron/agents/amplifier/dialogs.ts'
import { toolOf } from '../../../electron/agents/amplifier/tools.ts'
import type { OpenRequests } from '../../../electron/agents/acting.ts'
import { screenOf, type Shown } from '../../../electron/agents/dialog.ts'
import { subjectOf, wholeRequestOf } from '../../../electron/agents/whole-request.ts'

const captured = (name: string) => fs.readFileSync(`test/fixtures/screens/amplifier-${name}.txt`, 'utf8')
const screen = (name: string) => screenOf(captured(name))
function call(name: string, input: Record<string, string>, bySubagent = false) {
  const tool = toolOf(name, input)
  return { ...wholeRequestOf(tool, input, '/shop'), subject: subjectOf(tool, input), cut: false, bySubagent }
}
const tied = (shown: Shown, calls: OpenRequests) => tieDialog(shown, calls, '/shop')
const bash = (command: string, bySubagent = false) => call('bash', { command }, bySubagent)

test.each([
  ['start', undefined, ''],
  ['idle', undefined, ''],
  ['draft', undefined, 'half\nmore'],
  ['command', 'choices', undefined],
  ['again', 'choices', undefined],
  ['typed', 'elsewhere', undefined],
  // One of two dialogs has been answered, and the other still reads from the terminal.
  ['parallel2', undefined, undefined],
])('the screen "%s" has a dialog with focus on %s, and the draft %j', (name, focus, draft) => {
  expect([readDialog(screen(name))?.focus, readPrompt(screen(name))?.draft]).toEqual([focus, draft])
})

test('a dialog that a reply only quotes is none', () => {
  expect(readDialog(screenOf(`${captured('command').trimEnd()}\n\n> `))).toBeNull()
})

describe('keys', () => {
  const touch = readDialog(screen('command'))!
  const garbled = readDialog(screen('parallel'))!
  const command = `touch a [bold] :smile: ${'x'.repeat(120)}\necho  two`

  test('allow the command of the log, in its folder, where the panel garbles it', () => {
    expect(garbled.body).not.toContain('[bold]')
    expect(tied(garbled, [bash(command)])).toMatchObject({
      request: { heading: 'Run a command in /shop', body: command },
      answers: ['allow', 'deny'],
    })
  })

  test('allow a command whose top is off the screen only if its end is on it', () => {
    const tall = readDialog(screenOf(captured('parallel').split('\n').slice(-14).join('\n')))!
    expect([tall.subject, tall.cut]).toEqual(['command', true])
    expect(tied(tall, [bash(command)]).answers).toEqual(['allow', 'deny'])
    expect(tied(tall, [bash(`${command}; true`)]).answers).toEqual(['deny'])
  })

  test('name the folder of the process, and allow nothing without one', () => {
    const calls = [call('bash', { command: 'touch one', workdir: '/elsewhere' })]
    expect(tied(touch, calls).request.heading).toBe('Run a command in /shop')
    expect(tieDialog(touch, calls, null).answers).toEqual(['deny'])
  })

  test('allow an edit only of the file that the panel names', () => {
    const lines = screen('parallel').lines
    const first = lines.slice(
      0,
      lines.findLastIndex((line) => line.startsWith('╭')),
    )
    const edit = readDialog(screenOf([...first, '', 'Approve this action? [y/n] (n):'].join('\n')))!
    const answers = (file_path: string) => tied(edit, [call('write_file', { file_path, content: 'hi' })]).answers
    expect([answers('n.txt'), answers('other.txt')]).toEqual([['allow', 'deny'], ['deny']])
  })

  test.each([
    ['two calls', [bash('touch one'), bash('touch two')], [], 'another of its calls'],
    ['no call', [], [], 'another of its calls'],
    ['a sub-agent’s call', [bash('touch one', true)], [], 'sub-agent'],
    ['another command', [bash('touch one; rm two')], ['deny'], 'differ'],
    ['another tool', [call('write_file', { file_path: 'one', content: '' })], ['deny'], 'differ'],
    ['a scrubbed command', [bash('touch [REDACTED:PII]')], ['deny'], 'scrubbed'],
  ])('allow nothing when the log has %s', (_, calls, answers, why) => {
    expect(tied(touch, calls)).toMatchObject({ answers, hindrance: expect.stringContaining(why) })
  })
})

describe('a message', () => {
  test('that pushes the prompt off the screen is known by its end', () => {
    const tall = screenOf('third\nfourth')
    expect(readPrompt(tall)).toBeNull()
    expect(readPrompt(tall, 'first\nsecond\nthird\nfourth')?.draft).toContain('first')
    expect(readPrompt(tall, 'something else')).toBeNull()
  })

  test.each([
    ['no\ny\nno', true],
    ['Do it?\n Y ', true],
    ['y', false],
    ['yes\nplease', false],
  ])('%j could approve a command: %s', (text, could) => {
    expect(pasteHazard(text) !== null).toBe(could)
  })
})
