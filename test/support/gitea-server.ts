/** A real Gitea on loopback, with one user, `dev`. */
import { execFile, spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { promisify } from 'node:util'
import { Agent, fetch } from 'undici'
import { vi } from 'vitest'
import { freePort } from './ports.ts'

const run = promisify(execFile)

/** `subPath` is such as `/git`. With `tls`, the certificate comes from a private authority, whose own is at `caFile`. */
export async function startGitea({ subPath = '', tls = false, largestPage = 50 } = {}) {
  const tools = process.env.VANTAGE_TEST_TOOLS
  if (!tools) throw new Error('VANTAGE_TEST_TOOLS is not set. Run the tests with `npm test`.')
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'vantage-gitea-')))
  const port = await freePort()
  const url = `${tls ? 'https' : 'http'}://127.0.0.1:${port}${subPath}`
  const caFile = path.join(folder, 'ca.pem')
  fs.writeFileSync(
    path.join(folder, 'app.ini'),
    `[server]
PROTOCOL=${tls ? 'https' : 'http'}
HTTP_ADDR=127.0.0.1
HTTP_PORT=${port}
ROOT_URL=${url}/
LOCAL_ROOT_URL=${url}/
USE_SUB_URL_PATH=${subPath !== ''}
CERT_FILE=${folder}/server.pem
KEY_FILE=${folder}/server.key
DISABLE_SSH=true
OFFLINE_MODE=true
[api]
MAX_RESPONSE_ITEMS=${largestPage}
[database]
DB_TYPE=sqlite3
SQLITE_JOURNAL_MODE=WAL
[security]
INSTALL_LOCK=true
[cron.update_checker]
ENABLED=false
`,
  )
  // Gitea refuses to run as root.
  const account = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : null
  if (account) for (const name of ['.', 'app.ini']) fs.chownSync(path.join(folder, name), account.uid, account.gid)
  const USER = account ? 'nobody' : os.userInfo().username
  // That account may not be allowed into the checkout, where the tools are.
  fs.mkdirSync(path.join(folder, 'bin'))
  fs.copyFileSync(path.join(tools, 'gitea/bin/gitea'), path.join(folder, 'bin/gitea'))
  const options = { ...account, cwd: folder, env: { HOME: folder, USER, PATH: `${folder}/bin:/usr/bin:/bin` } }
  const place = ['-w', folder, '-c', path.join(folder, 'app.ini')]
  const gitea = async (words: string) => (await run('gitea', [...place, ...words.split(' ')], options)).stdout.trim()

  if (tls) {
    const certify = (words: string) =>
      run('openssl', `req -x509 -nodes -days 2 -newkey rsa:2048 ${words}`.split(' '), options)
    await certify('-subj /CN=test-ca -keyout ca.key -out ca.pem')
    await certify(
      '-subj /CN=gitea -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE',
    )
  }
  await gitea('migrate')
  const addUser = (name: string) =>
    gitea(
      `admin user create --username ${name} --random-password --email ${name}@example.invalid --must-change-password=false`,
    )
  await addUser('dev')
  const tokenFor = (scopes: string, user = 'dev') =>
    gitea(`admin user generate-access-token -u ${user} -t ${scopes} --scopes ${scopes} --raw`)
  const ownerToken = await tokenFor('all')
  const token = await tokenFor('read:issue,read:repository')
  const dispatcher = new Agent({ connect: tls ? { ca: fs.readFileSync(caFile) } : {} })

  /** Calls the API, with every right of `dev` unless another token is given. */
  async function api(method: string, route: string, body?: unknown, as = ownerToken) {
    const headers = { authorization: `token ${as}`, 'content-type': 'application/json' }
    const reply = await fetch(`${url}/api/v1/${route}`, { method, headers, dispatcher, body: JSON.stringify(body) })
    const text = await reply.text()
    if (!reply.ok) throw new Error(`${method} ${route}: ${reply.status} ${text}`)
    return text === '' ? null : JSON.parse(text)
  }

  let server: ChildProcess | undefined
  async function up() {
    server = spawn('gitea', [...place, 'web'], { ...options, stdio: 'ignore' })
    await vi.waitFor(() => api('GET', 'version'), { timeout: 90_000, interval: 200 })
  }
  async function down() {
    if (server?.kill('SIGKILL')) await once(server, 'exit')
  }
  async function stop() {
    await down()
    await dispatcher.destroy()
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
  }
  await up().catch(async (error: unknown) => {
    await stop()
    throw error
  })

  return {
    url,
    caFile,
    /** Has only the scopes that Vantage asks for. */
    token,
    ownerToken,
    tokenFor,
    api,
    up,
    down,
    stop,
    /** Makes the user `reviewer`, who may write to `dev/NAME`, and gives their token. Nobody can review their own work. */
    async addReviewer(name: string) {
      await addUser('reviewer')
      await api('PUT', `repos/dev/${name}/collaborators/reviewer`, { permission: 'write' })
      return tokenFor('all', 'reviewer')
    },
    /** Makes the private repository `dev/NAME`, with issues numbered from 1, and gives its clone address. */
    async addRepository(name: string, issues: string[]) {
      await api('POST', 'user/repos', { name, private: true, auto_init: true, default_branch: 'main' })
      for (const title of issues) await api('POST', `repos/dev/${name}/issues`, { title })
      return `${url}/dev/${name}.git`
    },
  }
}
