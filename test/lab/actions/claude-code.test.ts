// The real Claude Code on an ssh host, answered by the built command. Only the model is scripted.
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { claude, claudeCli } from '../agent-lab/claude-code.ts'
import { type ActingLab, done, longScript, refused, startActingLab } from './acting-lab.ts'
import { otherMakers } from '../agent-lab/retry.ts'

const question = (text: string, labels: string[], multiSelect = false) => ({
  question: text,
  header: text.slice(6, 12),
  multiSelect,
  options: labels.map((label) => ({ label, description: `About ${label}` })),
})
const ask = (...questions: object[]) => claude.call('AskUserQuestion', { questions })

describe('in tmux', otherMakers, () => {
  let lab: ActingLab
  let terminal: Awaited<ReturnType<ActingLab['open']>>
  beforeAll(async () => {
    lab = await startActingLab(claudeCli)
    terminal = await lab.open(...claude.asking)
  })
  afterAll(() => lab.close())

  test('a request is shown whole, and no hazard lets a key or text through', async () => {
    await terminal.ask('Write the notes', claude.shell(longScript), claude.shell(longScript), { text: 'Written.' })
    const first = await lab.asked('touch long')
    const { request } = await lab.json('request', first.sessionId)
    expect(request).toMatchObject({ body: longScript, answers: ['allow', 'deny'], hindrance: null })

    lab.configure({ actions: {} })
    expect(await first.answer('--allow')).toEqual(refused('Actions are off for anvil'))
    lab.configure({})
    expect(await lab.vantage('reply', first.sessionId, 'No!')).toEqual(refused('A dialog is open'))
    expect(await first.answer('--option', '3')).toEqual(refused('allow or deny'))
    await lab.tmux('copy-mode')
    expect(await first.answer('--allow')).toEqual(refused('copy mode'))
    await terminal.keys('-X', 'cancel')
    expect(lab.made('long')).toBe(false)

    const clicks = await Promise.all([first.answer('--allow'), first.answer('--allow')])
    expect(clicks.map(({ code }) => code).sort((a, b) => a - b)).toEqual([0, 1])
    await expect.poll(() => lab.run('rm', 'long')).toBe('')
    const second = await lab.asked('touch long')
    expect(await first.answer('--allow')).toEqual(refused('no longer open'))
    expect(await lab.vantage('answer', first.sessionId, '--request', request.id, '--allow')).toEqual(
      refused('no longer open'),
    )

    expect(await second.answer('--deny', 'Once is enough')).toEqual(done('Denied: Once is enough'))
    await lab.heard('Once is enough')
    expect(lab.made('long')).toBe(false)
    expect((await lab.json('actions')).actions[0]).toMatchObject({ kind: 'deny', machine: 'anvil', outcome: 'done' })
  })

  test('a link that is cut in mid-action presses nothing, and is not called sent', async () => {
    await lab.row({ state: 'idle' })
    await terminal.ask('Cut it', claude.shell('touch cut'), { text: 'Left alone.' })
    const request = await lab.asked('touch cut')
    expect(await lab.withLinkCut(() => request.answer('--allow'))).toEqual(refused('It may have arrived'))
    expect((await lab.json('actions')).actions[0]).toMatchObject({ kind: 'allow', outcome: 'unconfirmed' })
    expect(await request.answer('--deny')).toEqual(done('Denied.'))
    expect(lab.made('cut')).toBe(false)
  })

  test('of two requests asked together, the second is not taken for the first', async () => {
    const reads = ['/etc/hostname', '/etc/group'].flatMap((file_path) => claude.call('Read', { file_path }).tools!)
    await terminal.ask('Read both', { tools: reads }, { text: 'Read.' })
    const first = await lab.asked('/etc/hostname')
    await terminal.see('1 of 2')
    await expect
      .poll(async () => (await terminal.screen()).includes('2 of 2') || terminal.keys('1'), {
        interval: 3000,
        timeout: 30_000,
      })
      .toBe(true)
    expect((await first.answer('--allow')).code).toBe(1)
    const { request } = await lab.json('request', first.sessionId)
    expect(request.body).toContain('/etc/group')
    expect(await lab.vantage('answer', first.sessionId, '--request', request.id, '--deny')).toEqual(done('Denied.'))
  })

  test('questions are answered by option, by several and in words', async () => {
    const database = question('Which database?', ['SQLite', 'Postgres'])
    const regions = question('Which regions?', ['EU', 'US', 'Asia'], true)
    await terminal.ask(
      'Ask me',
      ask(database),
      ask(question('Which name?', ['A', 'B'])),
      ask(regions, database),
      ask({ ...regions, question: 'Which again?' }),
      { text: 'Noted.' },
    )
    const one = await lab.asked('Which database?')
    expect(one.options).toEqual(['SQLite', 'Postgres'])
    expect(await one.answer('--option', '3')).toEqual(refused('no option 3'))
    expect(await one.answer('--option', '2')).toEqual(done('Answered: Postgres'))
    expect(await (await lab.asked('Which name?')).answer('--text', 'Call it “1” $(id)')).toEqual(done('Answered'))
    await lab.heard('Call it “1” $(id)')
    expect(await (await lab.asked('Which regions?')).answer('--option', '1', '3', '4')).toEqual(done('EU, Asia'))
    await terminal.see(/EU, Asia[^]*→ SQLite/)
    expect(await (await lab.asked('Which again?')).answer('--option', '2')).toEqual(done('US'))
    await terminal.see('Which again? → US')
  })

  test('a false claim is sent back, past no draft, and turns verified', async () => {
    await terminal.ask('Fix the total', ...claude.fixCart(lab.project), { text: 'Done. All tests pass.' })
    const edit = await lab.asked('cart.js')
    expect((await lab.json('request', edit.sessionId)).request.body).toMatch(/-a - b\n\+a \+ b/)
    expect(await edit.answer('--allow')).toEqual(done('Allowed once'))
    const { sessionId } = await lab.row({ state: 'idle', verdict: 'unverified' })

    await terminal.keys('-l', 'half typed')
    await terminal.see('half typed')
    expect(await lab.vantage('reply', sessionId, '--prove')).toEqual(refused('holds a draft'))
    await terminal.keys('C-u')
    expect(await lab.vantage('reply', sessionId, '!touch ran')).toEqual(refused('as a command'))
    expect(await lab.vantage('reply', sessionId, 'exit')).toEqual(refused('command to quit'))
    expect((await lab.vantage('hand-off', sessionId)).said).toMatch(/Task: Write the notes[^]*- cart\.js[^]*not proven/)

    lab.model.script('You reported this as done', [claude.shell('npm test'), { text: 'Done. All tests pass.' }])
    expect(await lab.vantage('reply', sessionId, '--prove')).toEqual(done('Sent back'))
    await (await lab.asked('npm test')).answer('--allow')
    await lab.row({ state: 'idle', verdict: 'verified' })
    expect(lab.model.requests.join()).not.toMatch(/half typed|touch ran/)

    expect(await lab.vantage('reply', sessionId, '--compact')).toEqual(done('compacting'))
    await terminal.see(/Compacted/)
  })

  test('once it has ended, the reply is a command to resume it', async () => {
    const { sessionId } = await lab.row({ state: 'idle' })
    await terminal.type('/exit')
    await lab.row({ state: 'ended' })
    const printed = await lab.vantage('reply', sessionId, 'Wrong')
    expect(printed).toEqual(refused(`claude --resume ${sessionId} --permission-mode default -- Wrong`))
    expect(printed.said).toMatch(/^ssh -t .*anvil /m)
  })
})

test(
  'outside tmux it is answered through the hook, which leaves when the terminal answers first',
  otherMakers,
  async ({ onTestFinished }) => {
    const lab = await startActingLab(claudeCli)
    onTestFinished(() => lab.close())
    const hook = `sh ${process.cwd()}/electron/agents/claude-code/answer-hook.sh`
    lab.write('.claude/settings.json', {
      hooks: { PermissionRequest: [{ hooks: [{ type: 'command', command: hook, timeout: 600 }] }] },
    })
    // `script` gives it a terminal of its own, as any other terminal program would.
    const program = `${process.env.VANTAGE_TEST_TOOLS}/agents/${claudeCli.program} ${claude.asking.join(' ')}`
    await lab.tmux(
      'new-session',
      '-d',
      '-x',
      '140',
      '-y',
      '50',
      'env',
      '-u',
      'TMUX',
      '-u',
      'TMUX_PANE',
      'script',
      '-qc',
      `exec ${program}`,
      '/dev/null',
    )
    const { sessionId } = await lab.row({ state: 'idle' })

    const replies = ['one', 'two', 'three'].map((name) => claude.shell(`touch ${name}`))
    lab.model.script('Make them', [
      ...replies,
      ask(question('Which database?', ['SQLite', 'Postgres'])),
      { text: 'Made.' },
    ])
    expect(await lab.vantage('reply', sessionId, 'Make them')).toEqual(done('from another session'))
    expect(await (await lab.asked('touch one')).answer('--allow')).toEqual(done('Allowed once'))
    expect(await (await lab.asked('touch two')).answer('--deny', 'Not that one')).toEqual(done('Denied'))
    await lab.heard('Not that one')
    const third = await lab.asked('touch three')
    await lab.tmux('send-keys', '1')
    const last = await lab.asked('Which database?')
    expect(await third.answer('--deny')).toEqual(refused('no longer open'))
    expect(await last.answer('--option', '2')).toEqual(done('Postgres'))
    await lab.heard('=\\"Postgres')
    expect(['one', 'two', 'three'].map(lab.made)).toEqual([true, false, true])
    await expect.poll(() => lab.run('ls', `${lab.home}/.claude/vantage-requests`)).toBe('')
  },
)
