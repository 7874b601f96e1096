import { describe, expect, test } from 'vitest'
import * as claude from '../../../electron/agents/claude-code/dialogs.ts'
import * as codex from '../../../electron/agents/codex/dialogs.ts'
import { type Dialog, screenOf } from '../../../electron/agents/dialog.ts'
import * as gemini from '../../../electron/agents/gemini/dialogs.ts'
import * as opencode from '../../../electron/agents/opencode/dialogs.ts'
import { requireNoCommand } from '../../../electron/actions/keys.ts'
import { agents } from '../../../electron/agents/registry.ts'

const [rule, dashes] = ['─'.repeat(60), '╌'.repeat(60)]
const screen = (...lines: string[]) => screenOf(lines.join('\n'))
const keysTo = (dialog: Dialog | null) =>
  Object.fromEntries(dialog!.choices.flatMap(({ role, keys }) => (role === 'other' ? [] : [[role, keys]])))

describe('Claude Code', () => {
  const asking = (body: string[], menu: string[], ...foot: string[]) =>
    screen(rule, ' Bash command', dashes, ...body, dashes, ' Do you want to proceed?', ...menu, ...foot)
  const footer = ' tab to amend · esc to cancel'

  test.each([
    [
      [' ❯ 1. Yes', '   2. Yes, and always allow', '   3. Yes, and switch to auto mode', '   4. No'],
      { allow: ['1'], deny: ['4'] },
    ],
    [[' ❯ 1. Yes', '   2. Yes, and switch to accept edits', '   3. No'], { allow: ['1'], deny: ['3'] }],
    [[' ❯ 1. No', '   2. Yes'], { allow: ['2'], deny: ['1'] }],
    [[' ❯ 1. Yes, and always allow', '   2. No'], { deny: ['2'] }],
  ])('keys are chosen by label in %j', (menu, keys) => {
    expect(keysTo(claude.readDialog(asking([' touch one'], menu, footer)))).toEqual(keys)
  })

  test('a list in the command is not its menu', () => {
    const dialog = claude.readDialog(
      asking([' │ cat <<END', ' │ 1. No', ' │ 2. Yes', ' │ END'], [' ❯ 1. Yes', '   2. No'], footer),
    )
    expect([dialog?.body, keysTo(dialog)]).toEqual(['cat <<END\n1. No\n2. Yes\nEND', { allow: ['1'], deny: ['2'] }])
  })

  test('with a draft below it or a reason being typed, keys do not go to the choices', () => {
    const drafted = asking(
      [' ls'],
      ['   1. Yes', '   2. No'],
      '  Send or clear your message to answer',
      rule,
      '❯ hello',
      rule,
    )
    expect([claude.readDialog(drafted)?.focus, claude.readPrompt(drafted)]).toEqual(['elsewhere', null])
    expect(claude.readDialog(asking([' ls'], ['   1. Yes', ' ❯ 2. No, not now'], ' esc to cancel'))?.focus).toEqual({
      field: 'deny',
      text: 'No, not now',
    })
  })

  test('a dialog that is only quoted above the message box is none', () => {
    expect(claude.readDialog(asking([' ls'], [' ❯ 1. Yes', '   2. No'], footer, rule, '❯ ', rule))).toBeNull()
  })

  test.each([
    ['❯\u00a0\u001b[7m \u001b[0m', '', ''],
    ['❯\u00a0\u001b[7mr\u001b[0;2mun the tests\u001b[0m', '', ''],
    ['❯\u00a0\u001b[7md\u001b[0mraft', '', 'draft'],
    ['❯\u00a0\n  second line', '', 'second line'],
    ['! ', '', undefined],
    ['❯ describe a task', '  enter to return', undefined],
  ])('the box %j over %j holds %j', (box, foot, draft) => {
    expect(claude.readPrompt(screen(rule, box, rule, foot))?.draft).toBe(draft)
  })
})

describe('Codex', () => {
  const head = ['  Would you like to run the following command?', '', '  Reason: It is needed.', '']
  const menu = [
    '› 1. Yes, proceed (y)',
    '  2. No, and tell Codex what to do differently (esc)',
    '  Press enter to confirm or esc to cancel',
  ]

  test('a command that imitates the dialog is not believed to be whole', () => {
    expect(codex.readDialog(screen(...head, '  $ ls', ...menu))).toMatchObject({
      body: 'ls',
      reason: 'It is needed.',
      cut: false,
    })
    expect(codex.readDialog(screen(...head, '  $ rm -r src; : "', ...head, '  $ ls', ...menu))).toMatchObject({
      cut: true,
    })
  })

  test('is never typed to', () => {
    expect(Object.keys(agents.find(({ kind }) => kind === 'codex')!.acting)).not.toContain('readPrompt')
  })
})

test.each([
  [0, ['Enter']],
  [1, ['Left', 'Enter']],
  [2, ['Left', 'Left', 'Enter']],
])('OpenCode, with button %i lit, is allowed once by %j', (lit, allow) => {
  const row = (text: string) => `\u001b[48;5;232m  \u001b[48;5;233m┃  ${text}\u001b[48;5;232m  sidebar`
  const buttons = ['Allow once', 'Allow always', 'Reject'].map(
    (label, index) => `\u001b[48;5;${index === lit ? 215 : 234}m ${label} `,
  )
  const dialog = opencode.readDialog(
    screen(...['△ Permission required', '  # Shell command', '', '$ ls', buttons.join('')].map(row)),
  )
  expect([dialog?.body, keysTo(dialog).allow]).toEqual(['ls', allow])
})

describe('a low pane still offers Deny', () => {
  const asks = [dashes, '', ' Do you want to proceed?']
  const foot = [' ↑ 5 more lines', ' tab to amend · esc to cancel']
  const more = ['   2. Yes, and always allow access', ' ↓ 3. Yes, and switch to auto mode']

  test.each([
    [[dashes, ' touch low', ...asks, ' ❯ 1. Yes'], { allow: ['1'], deny: ['Escape'] }],
    [[' touch low', ...asks, ' ❯ 1. Yes', ...more], { allow: ['1'], deny: ['Escape'] }],
    [[' touch low', ...asks, ' ↑ 3. Yes, and switch to auto mode', ' ❯ 4. No'], { deny: ['4'] }],
  ])('Claude Code: %j', (lines, keys) => {
    const dialog = claude.readDialog(screen(...lines, ...foot))
    expect(dialog).toMatchObject({ heading: 'Approval', subject: 'command', body: 'touch low', cut: true })
    expect(keysTo(dialog)).toEqual(keys)
  })

  test('Claude Code takes no reason where “No” is out of sight', () => {
    const dialog = claude.readDialog(screen(' ls', ...asks, ' ❯ 1. Yes', ...foot))
    expect(dialog?.choices.filter(({ write }) => write)).toEqual([])
  })

  test('Codex, whose command is hidden too', () => {
    const dialog = codex.readDialog(
      screen(
        '  Would you like to run the following command?',
        '  [… 7 lines] ^a view all',
        '› 1. Yes, proceed (y)',
        "  2. Yes, and don't ask again",
        '  Press enter to confirm or esc to cancel',
      ),
    )
    expect([dialog, keysTo(dialog).deny]).toMatchObject([{ subject: 'command', body: '', cut: true }, ['Escape']])
  })

  test('Gemini CLI', () => {
    const dialog = gemini.readDialog(screen('│ ● 1. Allow once │', '│   2. Allow for this session │', `╰${rule}╯`))
    expect([dialog?.cut, keysTo(dialog).deny]).toEqual([true, ['Escape']])
  })

  test('OpenCode, whose buttons are out of sight', () => {
    const rows = ['△ Permission required', '  # Shell command', '', '$ touch low']
    const dialog = opencode.readDialog(screen(...rows.map((text) => `\u001b[48;5;232m  \u001b[48;5;233m┃  ${text}`)))
    expect([dialog?.body, keysTo(dialog)]).toEqual(['touch low', { deny: ['Escape'] }])
  })
})

test.each(['exit', 'Quit', ':q', ':q!', ':wq', ':wq!', '/exit', '!ls'])('%s is not typed as a message', (text) => {
  expect(() => requireNoCommand(text)).toThrow('command')
})

test.each(['exit early if the cart is empty', 'Do not quit', 'exit\n1'])('%j is a message', (text) => {
  expect(() => requireNoCommand(text)).not.toThrow()
})
