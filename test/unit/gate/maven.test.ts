import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { makeScratch, removeScratch } from '../../../electron/gate/scratch.ts'
import { cleanEnvironment } from '../../../electron/gate/verify/environment.ts'
import { packagesIn } from '../../../electron/gate/verify/packages.ts'
import { scratchFolder } from '../../support/scratch.ts'

test('a Maven build is one package, with its modules and its sample projects', () => {
  const copy = scratchFolder()
  const poms = {
    'server/pom.xml': '<modules><module>core</module></modules>',
    'server/core/pom.xml': '',
    'plugin/pom.xml': '',
    'plugin/src/it/broken/pom.xml': '',
  }
  for (const [name, text] of Object.entries(poms)) {
    fs.mkdirSync(path.dirname(path.join(copy, name)), { recursive: true })
    fs.writeFileSync(path.join(copy, name), text)
  }
  expect([...packagesIn(copy, Object.keys(poms), '.').keys()]).toEqual(['.', 'server', 'plugin'])
})

test('Maven does not see what was installed by hand', () => {
  const root = scratchFolder()
  const scratch = makeScratch(root)
  onTestFinished(() => removeScratch(scratch))
  const { TMPDIR, MAVEN_OPTS } = cleanEnvironment({}, root, scratch, [])
  expect(MAVEN_OPTS).toBe(`-Dmaven.repo.local=${TMPDIR}/maven`)
  expect(fs.readdirSync(TMPDIR!)).toEqual([])
})
