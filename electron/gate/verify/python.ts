/** The usual set-up and tests of a Python project. */
import path from 'node:path'
import { parse } from 'smol-toml'
import { type JsonObject, listOf, objectOf, stringOf } from '../../../shared/json.ts'
import { shellCommand } from '../../../shared/shell-quote.ts'
import type { Commands, Folder } from './folder.ts'

const forTests = /^(dev|tests?|testing)$/
const requirementsFile = /^((dev|test)[-_])?requirements([-_](dev|tests?))?\.txt$/

export function python(folder: Folder, above: Folder[]): Commands | null {
  const { text, names } = folder
  const requirements = names('.').filter((name) => requirementsFile.test(name))
  const tests = ['.', 'tests', 'test'].flatMap((each) =>
    names(each)
      .filter((name) => /^test.*\.py$|_test\.py$|^conftest\.py$/.test(name))
      .map((name) => path.join(each, name)),
  )
  const pyproject = pyprojectOf(folder)
  const isPackage = 'project' in pyproject || 'build-system' in pyproject || text('setup.py') !== null
  const hasTestFolder = [...names('tests'), ...names('test')].length > 0
  const hasTests = tests.length > 0 || (isPackage && hasTestFolder)
  if (!hasTests && !isPackage && requirements.length === 0) return null

  const usesUnittest =
    tests.length > 0 &&
    tests.every((file) => /\bunittest\b(?!\.mock| import mock)/.test(text(file) ?? '')) &&
    !['pyproject.toml', ...requirements, ...tests].some((file) => text(file)?.includes('pytest'))
  const uv = tableOf(pyproject, 'tool', 'uv')
  const start = path.dirname(tests[0] ?? '.')
  const runner = usesUnittest
    ? `python -m unittest discover${start === '.' ? '' : ` -s ${start}`}`
    : `python -m pytest${usualArguments(folder)}`
  const checks = (prefix: string): string[] => (hasTests ? [prefix + runner] : [])

  const extras = testNames(tableOf(pyproject, 'project', 'optional-dependencies'))
  const groups = tableOf(pyproject, 'dependency-groups')
  const inWorkspace = above.some((each) => 'workspace' in tableOf(pyprojectOf(each), 'tool', 'uv'))
  // Pip would look in the registry for what these take from elsewhere.
  if (text('uv.lock') !== null || 'sources' in uv || 'workspace' in uv || (inWorkspace && isPackage)) {
    // With `--locked`, it would fail on a lock file that is behind or names another index, which plain `uv sync` takes.
    const sync = [
      'uv sync',
      ...('workspace' in uv ? ['--all-packages'] : []),
      ...('conflicts' in uv ? extras.map((name) => `--extra ${name}`) : ['--all-extras']),
      ...testNames(groups).flatMap((name) => (name === 'dev' ? [] : `--group ${name}`)),
    ]
    return { setup: [sync.join(' ')], checks: checks(`uv run ${usesUnittest ? '' : '--with pytest '}`) }
  }
  const poetry = tableOf(pyproject, 'tool', 'poetry')
  if (text('poetry.lock') !== null || 'group' in poetry || 'dev-dependencies' in poetry) {
    const wanted = [...extras, ...testNames(tableOf(poetry, 'extras'))]
    return { setup: [['poetry install', ...wanted].join(' --extras ')], checks: checks('poetry run ') }
  }

  const listed = [...testNames(groups).flatMap((name) => groupOf(groups, name, [])), ...listOf(uv['dev-dependencies'])]
  const packages = new Set([
    ...listed.flatMap((each) => stringOf(each) ?? []),
    ...(hasTests && !usesUnittest ? ['pytest'] : []),
  ])
  const install = [
    ...requirements.flatMap((name) => ['-r', name]),
    ...(isPackage ? ['-e', extras.length > 0 ? `.[${extras.join(',')}]` : '.'] : []),
    ...packages,
  ]
  const setup =
    install.length === 0
      ? ['python3 -m venv --without-pip ~/venv']
      : ['python3 -m venv ~/venv', shellCommand(['python', '-m', 'pip', 'install', '-q', ...install])]
  return { setup, checks: checks('') }
}

function pyprojectOf({ text }: Folder): JsonObject {
  try {
    return parse(text('pyproject.toml') ?? '')
  } catch (cause) {
    throw new Error('pyproject.toml is not valid TOML.', { cause })
  }
}

function tableOf(table: JsonObject, ...keys: string[]): JsonObject {
  return keys.reduce((outer, key) => objectOf(outer[key]), table)
}

function testNames(table: JsonObject): string[] {
  return Object.keys(table).filter((name) => forTests.test(name))
}

/** Pip reads dependency groups only from 25.1 on, and a new environment usually has an older one. */
function groupOf(groups: JsonObject, name: string, within: string[]): unknown[] {
  if (within.includes(name)) return []
  return listOf(groups[name]).flatMap((entry) => {
    const included = stringOf(objectOf(entry)['include-group'])
    return included === null ? [entry] : groupOf(groups, included, [...within, name])
  })
}

/** A `test` recipe that is one call of pytest says which tests need no browser or service. Empty, or starts with a space. */
function usualArguments({ text }: Folder): string {
  const recipes = ['justfile', 'Justfile', 'Makefile'].map((name) => text(name) ?? '').join('\n')
  const line = /^test *:.*\r?\n[ \t]+(.*)(?:\r?\n(?![ \t]+\S)|$(?![\s\S]))/m.exec(recipes)?.[1] ?? ''
  const call = /^@?(?:(?:uv|poetry) run )?(?:python3? -m )?pytest( [\w ./=:,"'()-]*)$/.exec(line.trim())
  return call?.[1] ?? ''
}
