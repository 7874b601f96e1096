/** The usual set-up and checks of npm, Python, Go, Rust and Maven projects. */
import fs from 'node:fs'
import path from 'node:path'
import { objectOf, parseObject, stringOf } from '../../../shared/json.ts'
import { decodeConfig } from '../../store/config-text.ts'

export interface Commands {
  setup: string[]
  checks: string[]
}

interface Folder {
  /** Null if there is no such file. */
  text: (name: string) => string | null
  names: (folder: string) => string[]
}

function folderAt(root: string): Folder {
  const stat = (name: string): fs.Stats | undefined => fs.statSync(path.join(root, name), { throwIfNoEntry: false })
  return {
    text: (name) => (stat(name)?.isFile() ? decodeConfig(fs.readFileSync(path.join(root, name))) : null),
    names: (name) => (stat(name)?.isDirectory() ? fs.readdirSync(path.join(root, name)) : []),
  }
}

/** The folders between `root` and `top` may hold a workspace that `root` belongs to. */
export function detectCommands(root: string, top: string): Commands {
  const folder = folderAt(root)
  const above: Folder[] = []
  for (let each = root; each.length > top.length; each = path.dirname(each)) above.push(folderAt(path.dirname(each)))
  const found = [node, python, go, rust, maven].flatMap((detect) => detect(folder, above) ?? [])
  const checks = found.flatMap((commands) => commands.checks)
  if (checks.length === 0 && /^test *:/m.test(folder.text('Makefile') ?? '')) checks.push('make test')
  return { setup: found.flatMap(({ setup }) => setup), checks }
}

const nodeInstalls = [
  ['pnpm-lock.yaml', 'pnpm install --frozen-lockfile'],
  ['yarn.lock', 'yarn install --frozen-lockfile'],
  ['bun.lock', 'bun install --frozen-lockfile'],
  ['bun.lockb', 'bun install --frozen-lockfile'],
  ['package-lock.json', 'npm ci --no-audit --no-fund'],
  ['npm-shrinkwrap.json', 'npm ci --no-audit --no-fund'],
] as const

/** A test script that runs those of the workspace's members. */
const fansOut = /--workspaces\b|\s-(ws|r)\b|--recursive|\b(turbo|nx|lerna|workspaces)\s/

function isNodeWorkspace({ text }: Folder): boolean {
  return text('pnpm-workspace.yaml') !== null || parseObject(text('package.json') ?? '')?.workspaces !== undefined
}

function lockedInstall({ text, names }: Folder): string | undefined {
  // Yarn 2 and later write this key, and have another name for the flag.
  if (text('yarn.lock')?.includes('\n__metadata:')) return 'yarn install --immutable'
  return nodeInstalls.find(([lock]) => names('.').includes(lock))?.[1]
}

function node(folder: Folder, above: Folder[]): Commands | null {
  const written = folder.text('package.json')
  if (written === null) return null
  const manifest = parseObject(written)
  if (!manifest) throw new Error('package.json is not valid JSON.')
  const workspace = lockedInstall(folder) === undefined ? above.find(isNodeWorkspace) : undefined
  const sharedTest = stringOf(objectOf(parseObject(workspace?.text('package.json') ?? '')?.scripts).test)
  if (fansOut.test(sharedTest ?? '')) return null
  const install = lockedInstall(workspace ?? folder) ?? 'npm install --no-audit --no-fund'
  const [tool] = install.split(' ')
  const needsPackages =
    isNodeWorkspace(folder) ||
    ['dependencies', 'devDependencies', 'optionalDependencies'].some(
      (key) => Object.keys(objectOf(manifest[key])).length > 0,
    )
  // The top's own set-up installs its workspace. Yarn 2 and later run no script before an install.
  const installs = workspace ? workspace !== above.at(-1) : needsPackages || tool === 'yarn'
  const scripts = objectOf(manifest.scripts)
  // `npm init` writes a test script that only fails.
  const tasks = ['build', 'typecheck', 'test'].filter(
    (task) => !/no test specified/.test(stringOf(scripts[task]) ?? 'no test specified'),
  )
  return {
    setup: installs ? [install] : [],
    // `bun test` is Bun's own runner, and not the script.
    checks: tasks.map((task) => (task === 'test' && tool !== 'bun' ? `${tool} test` : `${tool} run ${task}`)),
  }
}

function python({ text, names }: Folder): Commands | null {
  const pyproject = text('pyproject.toml') ?? ''
  const requirements = names('.').filter((name) => /^((dev|test)[-_])?requirements([-_](dev|tests?))?\.txt$/.test(name))
  const tests = ['.', 'tests', 'test'].flatMap((folder) =>
    names(folder)
      .filter((name) => /^test.*\.py$|_test\.py$|^conftest\.py$/.test(name))
      .map((name) => path.join(folder, name)),
  )
  const isPackage = /^\[(project|build-system)\]/m.test(pyproject) || text('setup.py') !== null
  const hasTests = tests.length > 0 || (isPackage && [...names('tests'), ...names('test')].length > 0)
  if (!hasTests && !isPackage && requirements.length === 0) return null

  const usesUnittest =
    tests.length > 0 &&
    tests.every((file) => /\bunittest\b(?!\.mock| import mock)/.test(text(file) ?? '')) &&
    ![pyproject, ...[...requirements, ...tests].map(text)].some((each) => each?.includes('pytest'))
  const start = path.dirname(tests[0] ?? '.')
  const runner = usesUnittest ? `python -m unittest discover${start === '.' ? '' : ` -s ${start}`}` : 'python -m pytest'
  const checks = (prefix: string): string[] => (hasTests ? [prefix + runner] : [])
  if (text('uv.lock') !== null)
    return {
      setup: ['uv sync --locked --all-extras'],
      checks: checks(`uv run ${usesUnittest ? '' : '--with pytest '}`),
    }
  if (text('poetry.lock') !== null) return { setup: ['poetry install'], checks: checks('poetry run ') }

  const extras = /^\[project\.optional-dependencies\]([\s\S]*?)(?=^\[|$(?![\s\S]))/m.exec(pyproject)?.[1] ?? ''
  const wanted = [...extras.matchAll(/^(dev|tests?|testing) *=/gm)].map(([, name]) => name).join(',')
  const packages = [
    ...requirements.map((name) => `-r ${name}`),
    ...(isPackage ? [wanted ? `-e '.[${wanted}]'` : '-e .'] : []),
    ...(hasTests && !usesUnittest ? ['pytest'] : []),
  ]
  const setup =
    packages.length === 0
      ? ['python3 -m venv --without-pip ~/venv']
      : ['python3 -m venv ~/venv', `python -m pip install -q ${packages.join(' ')}`]
  return { setup, checks: checks('') }
}

function go({ text }: Folder): Commands | null {
  // Otherwise a lone program is written under its folder's name, which fails where that folder is at the top.
  return text('go.mod') === null ? null : { setup: [], checks: ['go build -o /dev/null ./...', 'go test ./...'] }
}

function rust({ text }: Folder, above: Folder[]): Commands | null {
  if (text('Cargo.toml') === null) return null
  // The workspace's own check covers its members.
  if (!isCargoWorkspace(text('Cargo.toml')) && above.some((each) => isCargoWorkspace(each.text('Cargo.toml'))))
    return null
  return { setup: [], checks: [`cargo test --workspace${text('Cargo.lock') === null ? '' : ' --locked'}`] }
}

function isCargoWorkspace(manifest: string | null): boolean {
  return /^\[workspace[\].]/m.test(manifest ?? '')
}

function maven({ text }: Folder, above: Folder[]): Commands | null {
  // A module needs its siblings, which only the build of the whole provides.
  if (text('pom.xml') === null || above.some((each) => each.text('pom.xml')?.includes('<modules>'))) return null
  const hasWrapper = text('mvnw') !== null && text('.mvn/wrapper/maven-wrapper.properties') !== null
  // Later phases often sign the artifacts, with a key that only the maintainer has.
  return { setup: [], checks: [`${hasWrapper ? './mvnw' : 'mvn'} -B test`] }
}
