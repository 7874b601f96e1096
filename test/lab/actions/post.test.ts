// `vantage post`, with the real Claude Code on an ssh host and a real Gitea. Only the model is scripted.
import { expect, onTestFinished, test } from 'vitest'
import { startGitea } from '../../support/gitea-server.ts'
import { claude, claudeCli } from '../agent-lab/claude-code.ts'
import { otherMakers } from '../agent-lab/retry.ts'
import { done, patience, refused, startActingLab } from './acting-lab.ts'

type Linked = { issue: { number: number } | null }

test('previews, posts one comment, updates it, reopens the issue, and doubts a guessed one', otherMakers, async () => {
  const gitea = await startGitea()
  onTestFinished(() => gitea.stop())
  const remote = await gitea.addRepository('shop', ['The cart subtracts', 'Tidy up'])
  const lab = await startActingLab(claudeCli, '', {
    VANTAGE_GITEA_TOKEN: await gitea.tokenFor('write:issue,read:repository'),
  })
  onTestFinished(() => lab.close())
  lab.configure({ gitea: [{ url: gitea.url }] })
  await lab.run('git', 'remote', 'add', 'origin', remote)
  await lab.run('git', 'switch', '--create', '1-fix-total')
  const terminal = await lab.open(...claude.asking)
  await terminal.ask('Fix the total', claude.shell('npm test'), { text: 'Done, all tests pass.' })
  await (await lab.asked('npm test')).answer('--allow')
  const { sessionId } = await lab.row({ state: 'idle', verdict: 'contradicted' })
  const post = (...flags: string[]) => lab.vantage('post', sessionId, ...flags)
  const issue = 'repos/dev/shop/issues/1'
  const comments = () => gitea.api('GET', `${issue}/comments`)

  expect(await post()).toEqual(done('### Contradicted'))
  expect(await comments()).toEqual([])
  expect(await post('--yes')).toEqual(done('Posted to #1.'))
  expect(await post('--yes')).toEqual(done('Updated the comment on #1.'))
  expect(await comments()).toMatchObject([{ body: expect.stringContaining('Done, all tests pass.') }])

  expect(await post('--reopen')).toEqual(refused('is not closed'))
  await gitea.api('PATCH', issue, { state: 'closed' })
  expect(await post('--reopen')).toEqual(done('Reopened #1.'))
  expect(await gitea.api('GET', issue)).toMatchObject({ state: 'open' })

  await lab.run('git', 'switch', '--create', 'tidy-2')
  lab.model.script('Tidy up', [...claude.fixCart(lab.project), { text: 'Done, all tests pass.' }])
  await lab.headless('-p', 'Tidy up', ...claude.allowing)
  const guessed = () =>
    lab.json('status').then(({ agents }) => agents.find(({ issue: link }: Linked) => link?.number === 2))
  await expect.poll(guessed, patience).toMatchObject({ verdict: 'unverified' })
  const second = (await guessed()).sessionId
  const guess = (...flags: string[]) => lab.vantage('post', second, ...flags)
  expect(await guess()).toEqual(done('#2 is only a guess, from branch tidy-2'))
  expect(await guess('--yes')).toEqual(refused('only a guess'))
  expect(await guess('--yes', '--issue', '1')).toEqual(refused('linked to #2, not #1'))
  expect(await gitea.api('GET', 'repos/dev/shop/issues/2/comments')).toEqual([])
  expect(await guess('--yes', '--issue', '2')).toEqual(done('Posted to #2.'))
})
