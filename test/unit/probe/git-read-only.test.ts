// Reading a repository changes nothing in it, runs none of its programs, and costs no git while it is at rest.
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { gitShop } from '../../support/git-shop.ts'
import { writeScript } from '../../support/scratch.ts'
import { until } from '../../support/ssh-probe.ts'
import { addCommand, userlands } from '../../support/userlands.ts'

vi.setConfig({ testTimeout: 60_000 })

function fingerprint(folder: string) {
  return ['.', ...fs.readdirSync(folder, { recursive: true, encoding: 'utf8' })].sort().map((name) => {
    const stat = fs.lstatSync(`${folder}/${name}`, { bigint: true })
    const bytes = stat.isFile() ? fs.readFileSync(`${folder}/${name}`) : ''
    return `${name} ${stat.mtimeNs} ${createHash('sha1').update(bytes).digest('hex')}`
  })
}

test('no program of a repository or its submodule runs, and nothing in it changes', async () => {
  const { sh, top, root, facts, probe } = gitShop()
  const trap = writeScript(`${top}/trap`, `echo "$0 $*" >>${top}/ran; cat`)
  sh(`git clone -q ../origin.git ../part; git submodule -q add ${top}/part part
    echo '* filter=one diff=one merge=one' >.gitattributes; echo 'mail filter=Two.b' >>.gitattributes
    git add -A; git commit -qm Set; git push -q
    git checkout -qb work; echo ours >>cart; git commit -qam Ours
    git cat-file commit HEAD | awk '/^$/ && !done++ { print "gpgsig -----BEGIN PGP SIGNATURE-----\\n x\\n -----END PGP SIGNATURE-----" } 1' >../signed
    git reset -q $(git hash-object -t commit -w ../signed)
    git checkout -q main; echo theirs >>cart; git commit -qam Theirs; git push -q; git checkout -q work
    seq 200 230 >mail; echo new >notes; touch -t 202001010000 cart
    seq 200 230 >part/mail; echo '* filter=inner diff=one' >.git/modules/part/info/attributes`)
  const programs = `core.fsmonitor core.pager pager.status pager.log diff.external diff.one.command diff.one.textconv
    merge.one.driver gpg.program filter.one.clean filter.one.smudge filter.Two.b.process`
  sh(`for hook in post-index-change reference-transaction pre-auto-gc; do cp ${trap} .git/hooks/$hook; done
    git -C part config filter.inner.clean ${trap}
    for folder in part .; do
      for key in ${programs.replace('\n', '')}; do git -C $folder config $key ${trap}; done
      for key in log.showSignature filter.one.required diff.one.cachetextconv core.untrackedCache status.submoduleSummary; do
        git -C $folder config $key true
      done
      git -C $folder config diff.submodule diff
    done`)
  const before = fingerprint(root)
  const found = await facts('work')
  expect(found).toMatchObject({ conflicts: ['cart'], uncommitted: ['mail', 'part'], untracked: ['notes'] })
  for (const { path } of found.files) expect(await probe.git.diff(found, path)).toHaveProperty('patch')
  expect((await facts('main', { commits: [found.base.commit] })).files).toHaveLength(1)
  expect(fs.existsSync(`${top}/ran`)).toBe(false)
  expect(fingerprint(root)).toEqual(before)

  sh(`git config filter.a=b.clean ${trap}; echo 'mail filter=a=b' >>.gitattributes`)
  await expect(facts('work')).rejects.toThrow('filter')
  expect(fs.existsSync(`${top}/ran`)).toBe(false)
})

test('a filtered file that was not edited is not uncommitted', async () => {
  const { sh, facts } = gitShop()
  sh(`git checkout -qb work; git config filter.upper.clean 'tr a-z A-Z'; echo '*.txt filter=upper' >.gitattributes
    echo one >a.txt; echo two >b.txt; git add -A; git commit -qm Work; echo three >b.txt; touch -t 202001010000 .git/index`)
  expect((await facts('work')).uncommitted).toEqual(['b.txt'])
})

test('a partial clone fetches nothing, and says what it could not compare', async () => {
  const { sh, top, facts } = gitShop()
  sh(`git -C ../origin.git config uploadpack.allowFilter true; git clone -q --filter=blob:none file://${top}/origin.git ../work
    echo theirs >>cart; git commit -qam Theirs; git push -q
    cd ../work; git checkout -qb work; echo ours >>cart; git commit -qam Ours; git fetch -q`)
  const before = fingerprint(`${top}/work`)
  expect(await facts('work')).toMatchObject({
    conflicts: [],
    uncompared: ['cart'],
    files: [{ path: 'cart', added: 1 }],
  })
  expect(fingerprint(`${top}/work`)).toEqual(before)
})

describe.each(userlands)('over ssh, under %s', (userland) => {
  test('odd names are read, and a moved ref is heard of without git', async () => {
    const { sh, top, root, bin, write, facts, probe } = gitShop(userland)
    const names = ['a b', `it's "q"`, 'new\nline', 'naïve 日本', '$(touch x)', '-n', 'back\\n', 'st*r?[a]', ':(top)x:1']
    sh('git checkout -qb deep/work')
    for (const name of names) write(name, 'one\n')
    sh('git add -A; git commit -qm Work')
    for (const name of names) write(`${name}2`, 'one\n')
    const found = await facts('deep/work')
    expect(found.files.map(({ path }) => path)).toEqual(names.flatMap((name) => [name, `${name}2`]).sort())
    for (const { path, added } of found.files) {
      expect(added).toBe(1)
      expect(await probe.git.diff(found, path)).toEqual({ path, patch: expect.stringMatching(/ @@\n\+one\n$/) })
    }

    addCommand(bin!, 'git', `echo "$*" >>${top}/ran`)
    const moved: string[] = []
    probe.git.watch([found.gitFolder], (folder) => moved.push(folder))
    await probe.refresh()
    await probe.refresh()
    expect(moved).toEqual([])
    sh('git commit -q --allow-empty -m More')
    await until(() => expect(moved).toContain(`${root}/.git`))
    expect(fs.existsSync(`${top}/ran`)).toBe(false)
  })
})
