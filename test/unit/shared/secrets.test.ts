import { createHash } from 'node:crypto'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { excerpt, passage } from '../../../shared/excerpt.ts'
import { maskSecrets } from '../../../shared/secrets.ts'
import { runs } from '../../support/property.ts'

const body = 'Zq7Lm2Xv9Rt4Kp8Wn3Bc6Hd1Jf5Gs0YaEu2Oi7T'

test.each([
  `sk-ant-api03-${body}`,
  `sk-proj-${body}`,
  `sk_live_${body}`,
  `ghp_${body}`,
  `github_pat_${body}`,
  `glpat-${body}`,
  `xoxb-12345-${body}`,
  `tskey-auth-${body}`,
  `npm_${body}`,
  `hf_${body}`,
  `AIza${body}`,
  `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjMifQ.${body}`,
  `-----BEGIN OPENSSH PRIVATE KEY-----\n${body}\n-----END OPENSSH PRIVATE KEY-----`,
  `-----BEGIN PRIVATE KEY-----\n${body}`,
  `postgres://app:${body}@db/shop`,
  `redis://:p@ss${body}@cache`,
  `https://${body}@git.example.com/o/r.git`,
  `https://git.example.com/api?access_token=${body}&page=2`,
  `curl -H "Authorization: token ${body}"`,
  `curl -u admin:${body} localhost`,
  `Bearer ${body}`,
  `export DB_PASSWORD=${body}`,
  `PGPASSWORD='two words ${body}' psql`,
  `AWS_SECRET_ACCESS_KEY = ${body}`,
  `{"apiKey": "${body}"}`,
  `{\\"client_secret\\":\\"${body}\\"}`,
  `password: ${body}`,
  `login --password ${body}`,
  `login --token=${body}`,
  `mysql -u root -p${body} shop`,
  `sshpass -p ${body} ssh box`,
  ...['tk_', 'gsk_', 'xai-', 'hvs.', 'dckr_pat_', 'glsa_', 'shpat_', 'lin_api_', 'GOCSPX-'].map(
    (start) => start + body,
  ),
  ...['DB_PASSWORD_PROD', 'SECRET_KEY_BASE', 'API_TOKEN_2', 'PASS', 'GITHUB_PAT'].map((name) => `${name}=${body}`),
  ...[',', ';', '&'].map((mark) => `DB_PASSWORD=ab${mark}${body} npm test`),
  `Uid=sa;Pwd=${body};`,
  `AccountName=shop;AccountKey=${body}==`,
  `env["STRIPE_SECRET"] = "${body}"`,
  `client-key-data: ${body}`,
  `<password>${body}</password>`,
  `{"auths":{"ghcr.io":{"auth":"${body}"}}}`,
  `machine git.example.com login ann password ${body}`,
  `the password is ${body}`,
  `CREATE USER app IDENTIFIED BY '${body}'`,
  `http://localhost/health?key=${body}`,
  `https://shop.blob.example/a?sv=1&sig=${body}`,
  `https://discord.com/api/webhooks/1234/${body}`,
  `https://api.telegram.org/bot123456789:AA${body}/getMe`,
  `curl -H 'Cookie: theme=dark; sid=${body}' localhost`,
  `curl -b "sid=${body}" localhost`,
  `docker login -u me -p ${body}`,
  `echo "${body}" | docker login --password-stdin`,
  `aws configure set aws_secret_access_key ${body}`,
  `npm config set //localhost/:_authToken ${body}`,
  `redis-cli -h cache -a ${body} ping`,
  `openssl rsa -passin pass:${body}`,
  `gh secret set DEPLOY --body "two words ${body}"`,
  ...['sort_key=', 'max_token=', 'TOKEN_STORE=', 'reset password: ', 'password: the,', 'pk-migration-'].map(
    (start) => start + body,
  ),
  `cache_key="token=${body}"`,
  `sort_key=password: ${body}`,
  `API_KEY="\${API_KEY:-${body}}"`,
])('masks %s', (text) => {
  const masked = maskSecrets(`Before ${text}`)
  expect(masked).toMatch(/^Before .*\[masked\]/s)
  expect(masked).not.toContain(body.slice(0, 8))
  expect(maskSecrets(masked)).toBe(masked)
})

test.each([
  '12 passed, 0 failed',
  'PASS: src/token.test.ts',
  'tests/test_password.py::test_reset PASSED',
  'SyntaxError: Unexpected token: punc',
  'max_tokens=4096',
  '"./token-rules": "./src/rules.ts"',
  'TOKEN_LIMIT=4096 PASSWORD_FILE=/run/secrets/db',
  'PASS=120 FAIL=0 PWD=/home/dev/shop',
  'src/token.test.ts:12: expected 401',
  'docker run -p 8080:80 shop && mkdir -p build/out',
  'docker login -u me -p "$REGISTRY_PASSWORD"',
  'Set the token lifetime, and the password is hashed.',
  'npm_config_registry and hf_hub_download',
  'export TOKEN=$GITEA_TOKEN',
  'function login(password: string)',
  'git@git.example.com:shop/cart.git',
  'http://localhost:3000/@vite/client',
  'commit 3e55e38caad43e9842028915c8b41f814281bd9e',
  'task-runner-configuration-v2-with-a-long-name',
  'Fix the reset password: button stays disabled',
  'Forgot password: spinner never stops',
  'Check the password: field is empty',
  'Fix the reset password: button',
  `Reset password: doesn't send the mail`,
  'def login(password: Optional[str], require_auth=yes)',
  'cache_key=user:{id}:cart',
  'The --token flag is ignored',
  'Use sort_key=created_at, cache_key=user:42 and tenant_key=account_id',
  'The primary_key: uuid4 column is wrong',
  `STORAGE_KEY = 'shop-theme'`,
  'Set max_token=4096 and eos_token="<|end|>"',
  'Delete the branch pk-migration-2026-backup',
  'sk-learn-upgrade-2026-notes is merged',
  'TOKEN_STORE=file SSH_AUTH_SOCK=/run/user/1000/ssh',
  'deploy --token <your-token> API_KEY=...',
  '{"apiKey": "${SHOP_KEY}", "token": "{{ env.TOKEN }}"}',
  'postgres://app:${DB_PASS}@db/shop',
  'needsPassword = false;',
  'password = os.getenv("DB_PASSWORD")',
])('leaves %s', (text) => expect(maskSecrets(text)).toBe(text))

test.each([
  'password: swordfish',
  'Log in with password: swordfish and look',
  'reset password: swordfish',
  'reset password: swordfish and log in',
  'reset password: swordfish2 is the new one',
  'DB_PASSWORD=swordfish',
  'PASSWORD="$swordfish1"',
  'password: swordfish.blue(7',
  'JWT_KEY=swordfish',
  'API_KEY=swordfish_name',
  'SECRET_KEY=swordfish_id',
  'signing_key=swordfish_blue',
  'primary_secret_key=swordfish',
  'TOKEN=swordfish',
  'Uid=sa;Pwd={swordfish};',
  'llm --api-key sk-swordfish-2026-backup',
  'Authorization: Bearer sk-swordfish-2026-backup',
  'Try sk-ant-api03-swordfish-blue',
  'API_KEY=sk-swordfish-2026-backup',
  'deploy --password swordfish now',
])('masks the plain word in %s', (text) => expect(maskSecrets(text)).not.toContain('swordfish'))

test('a generated key is masked under any name, however ordinary', async () => {
  const starts = ['sort_key=', 'public_key: "', 'max_token=', 'TOKEN_STORE=', 'Forgot password: ', 'sk-', 'pk_test_']
  const key = fc
    .uint8Array({ minLength: 18, maxLength: 48 })
    .chain((bytes) =>
      fc.constantFrom('hex', 'base64url').map((encoding) => createHash('sha256').update(bytes).digest(encoding)),
    )
  await fc.assert(
    fc.property(fc.constantFrom(...starts), key, (start, secret) => {
      expect(maskSecrets(`See ${start}7${secret} is wrong`)).not.toContain(secret.slice(0, 12))
    }),
    runs(500),
  )
})

test('an excerpt never holds the start of a secret, wherever it is cut', async () => {
  await fc.assert(
    fc.property(fc.nat(700), fc.constantFrom(' ', 'x ', '\n'), (count, filler) => {
      expect(excerpt(`${filler.repeat(count)} ghp_${body} and more`)).not.toContain(body.slice(0, 3))
    }),
    runs(300),
  )
})

test('an excerpt is one short line with no escapes, and a passage keeps its lines', async () => {
  expect(excerpt('\u001b[31mred\u001b[0m\n\u001b]0;title\u0007next \u202eline')).toBe('red next line')
  expect(passage('one\r\ntwo', 20)).toBe('one\ntwo')
  await fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 900, size: 'max' }), (text) => {
      expect(excerpt(text, 50).length).toBeLessThanOrEqual(50)
      expect(excerpt(text, 50)).not.toMatch(/\p{Cc}/u)
    }),
    runs(),
  )
})

test('only the value is masked', () => {
  expect(maskSecrets(`GET /a?token=${body}&page=2 and f(secret=${body}, n=1)`)).toBe(
    'GET /a?token=[masked]&page=2 and f(secret=[masked], n=1)',
  )
})
