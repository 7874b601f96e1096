/** What the checks see of this machine: its programs and its way to the network, and none of the user's state. */
import fs from 'node:fs'
import path from 'node:path'
import { isInside } from '../repository.ts'
import { commandsTemporaryFolder } from '../scratch.ts'
import { dockerFolderOf, lendDocker } from './docker.ts'

const passedOn = new RegExp(
  `^(${[
    'LANG|LC_\\w+|TZ|TERM|NO_COLOR|USER|LOGNAME|SHELL',
    '(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE|GIT_SSL_CAINFO|PIP_CERT',
    '(NPM_CONFIG|COREPACK_NPM)_REGISTRY|PIP_(INDEX_URL|TRUSTED_HOST)|UV_(DEFAULT_INDEX|INDEX_URL)|GO(PROXY|PRIVATE|SUMDB|ROOT)',
    'JAVA_HOME|DEVELOPER_DIR|SDKROOT|RUSTUP_TOOLCHAIN|PYENV_VERSION',
    'DOCKER_(HOST|CONTEXT|TLS|TLS_VERIFY|CERT_PATH|API_VERSION|DEFAULT_PLATFORM)|CONTAINER_HOST',
    'TESTCONTAINERS_(HOST|DOCKER_SOCKET)_OVERRIDE',
  ].join('|')})$`,
  'i',
)

/** The shims of these version managers look below HOME for the programs themselves. */
const toolchainFolders = {
  RUSTUP_HOME: '.rustup',
  PYENV_ROOT: '.pyenv',
  RBENV_ROOT: '.rbenv',
  VOLTA_HOME: '.volta',
  ASDF_DATA_DIR: '.asdf',
  MISE_DATA_DIR: '.local/share/mise',
  MISE_CONFIG_DIR: '.config/mise',
  COREPACK_HOME: '.cache/node/corepack',
  UV_PYTHON_INSTALL_DIR: '.local/share/uv/python',
}

/** `npm start` and `npx` put these on the PATH, Vantage's own among them. Yarn's global one holds the user's programs. */
const packagePrograms = /(?<!\/global)\/node_modules\/\.bin\/?$/

/** Makes the HOME that it names, unless `scratch` has one. */
export function cleanEnvironment(
  own: NodeJS.ProcessEnv,
  root: string,
  scratch: string,
  names: string[],
): NodeJS.ProcessEnv {
  const home = path.join(scratch, 'home')
  if (!fs.existsSync(home)) {
    fs.mkdirSync(home)
    lendDocker(dockerFolderOf(own), home)
  }
  const toolchains = Object.entries(toolchainFolders)
    .map(([name, folder]) => [name, own[name] ?? path.join(own.HOME ?? home, folder)] as const)
    .filter(([, folder]) => fs.existsSync(folder))
  // The project's node_modules/.bin and an active virtual environment hold what was installed by hand.
  const isLocal = (folder: string): boolean =>
    packagePrograms.test(folder) || isInside(root, folder) || isInside(own.VIRTUAL_ENV || root, folder)
  // `npm start` may fetch a Node for Vantage, which must not hide the user's.
  const isFetched = (folder: string): boolean => isInside(own.VANTAGE_TEST_TOOLS || root, folder)
  const programs = (own.PATH ?? '/usr/bin:/bin')
    .split(':')
    .filter((folder) => path.isAbsolute(folder) && fs.existsSync(folder))
    .filter((folder) => !isLocal(folder) && !isLocal(fs.realpathSync(folder)))
    .sort((a, b) => Number(isFetched(a)) - Number(isFetched(b)))
  const pick = (wanted: (name: string) => boolean): NodeJS.ProcessEnv =>
    Object.fromEntries(Object.entries(own).filter(([name]) => wanted(name)))
  return {
    // Docker looks for its certificates below HOME.
    ...(own.DOCKER_TLS_VERIFY && { DOCKER_CERT_PATH: dockerFolderOf(own) }),
    ...pick((name) => passedOn.test(name)),
    ...Object.fromEntries(toolchains),
    HOME: home,
    TMPDIR: commandsTemporaryFolder(scratch),
    PATH: [path.join(home, 'venv', 'bin'), ...programs].join(':'),
    // Java takes its home from the account, so Maven would find whatever `mvn install` has left there.
    MAVEN_OPTS: `-Dmaven.repo.local=${path.join(commandsTemporaryFolder(scratch), 'maven')}`,
    // Test runners then run once, and don't watch.
    CI: 'true',
    ...pick((name) => names.includes(name)),
  }
}
