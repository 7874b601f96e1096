/** The usual set-up and checks of npm, Python, Go, Rust and Maven projects. */
import path from 'node:path'
import { objectOf, parseObject, stringOf } from '../../../shared/json.ts'
import { type Commands, type Folder, folderAt } from './folder.ts'
import { python } from './python.ts'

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
