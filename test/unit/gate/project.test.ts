import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { readProject } from '../../../electron/gate/verify/project.ts'
import { scratchFolder } from '../../support/scratch.ts'

function projectOf(files: Record<string, string | object>) {
  const folder = scratchFolder()
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true })
    fs.writeFileSync(path.join(folder, name), typeof content === 'string' ? content : JSON.stringify(content))
  }
  return readProject(folder)
}

const app = { scripts: { build: 'vite build', test: 'vitest' }, devDependencies: { vitest: '5' } }

test.each<[Record<string, string | object>, string[], string[]]>([
  [{ 'package.json': app, 'package-lock.json': '' }, ['npm ci --no-audit --no-fund'], ['npm run build', 'npm test']],
  [{ 'package.json': app, 'pnpm-lock.yaml': '' }, ['pnpm install --frozen-lockfile'], ['pnpm run build', 'pnpm test']],
  [{ 'package.json': { scripts: { test: 'echo "Error: no test specified" && exit 1' } } }, [], []],
  [
    {
      'pyproject.toml': '[project]\n[project.optional-dependencies]\ndocs = []\ntest = ["pytest"]\n[tool.x]\ndev = 1',
      'tests/test_a.py': '',
    },
    ['python3 -m venv ~/venv', "python -m pip install -q -e '.[test]' pytest"],
    ['python -m pytest'],
  ],
  [
    { 'requirements.txt': 'six', 'test_a.py': 'import unittest' },
    ['python3 -m venv ~/venv', 'python -m pip install -q -r requirements.txt'],
    ['python -m unittest discover'],
  ],
  [
    { 'uv.lock': '', 'tests/test_a.py': 'from unittest.mock import Mock' },
    ['uv sync --all-extras'],
    ['uv run --with pytest python -m pytest'],
  ],
  [
    {
      'pyproject.toml':
        '[project]\n[dependency-groups]\ndev = [{ include-group = "async" }]\nasync = ["anyio>=4"]\ndocs = ["sphinx"]',
      'tests/test_a.py': '',
    },
    ['python3 -m venv ~/venv', "python -m pip install -q -e . 'anyio>=4' pytest"],
    ['python -m pytest'],
  ],
  [
    {
      'pyproject.toml':
        '[project.optional-dependencies]\ncpu = []\ngpu = []\ndev = []\n[dependency-groups]\ntest = []\n[tool.uv]\nconflicts = []\nsources = {}',
      'tests/test_a.py': '',
    },
    ['uv sync --extra dev --group test'],
    ['uv run --with pytest python -m pytest'],
  ],
  [
    { 'pyproject.toml': '[tool.poetry.group.dev]\n[tool.poetry.extras]\ntest = []', 'tests/test_a.py': '' },
    ['poetry install --extras test'],
    ['poetry run python -m pytest'],
  ],
  [
    { 'pyproject.toml': '[project]\n[tool.uv.workspace]', 'tests/test_a.py': '' },
    ['uv sync --all-packages --all-extras'],
    ['uv run --with pytest python -m pytest'],
  ],
  [
    { 'uv.lock': '', 'test_a.py': '', justfile: 'test:\n    uv run pytest -m "not slow"\n\nlint:\n    ruff\n' },
    ['uv sync --all-extras'],
    ['uv run --with pytest python -m pytest -m "not slow"'],
  ],
  [
    { 'uv.lock': '', 'test_a.py': '', Makefile: 'test:\n\tpytest unit\n\tpytest slow\n' },
    ['uv sync --all-extras'],
    ['uv run --with pytest python -m pytest'],
  ],
  [{ 'go.mod': '' }, [], ['go build -o /dev/null ./...', 'go test ./...']],
  [{ 'Cargo.toml': '', 'Cargo.lock': '' }, [], ['cargo test --workspace --locked']],
  [{ 'pom.xml': '' }, [], ['mvn -B test']],
  [{ 'pom.xml': '', mvnw: '', '.mvn/wrapper/maven-wrapper.properties': '' }, [], ['./mvnw -B test']],
  [{ Makefile: 'all:\ntest: all\n' }, [], ['make test']],
  [
    { 'package.json': app, '.vantage.jsonc': '// ours\n{ "checks": "./smoke" }' },
    ['npm install --no-audit --no-fund'],
    ['./smoke'],
  ],
])('finds the commands of %j', (files, setup, checks) => {
  expect(projectOf(files)).toMatchObject({ setup, checks })
})

test.each([
  ['{ "checks": [1] }', /"checks" must be text/],
  ['{ "timeout": 30 }', /"timeout" must be a time/],
  ['{ "checks": ["make\\u0000"] }', /"checks" holds a NUL/],
  ['{ "checks": ["make\0"] }', /line 1: text holds a tab or another control character/],
  ['{ "checks": ["make"] }\0', /line 1: this is a NUL character/],
  ['["make"]', /must hold an object/],
  ['{\n"checks": ["a" "b"] }', /line 2: a comma is missing/],
])('explains the project file %s', (text, message) => {
  expect(() => projectOf({ '.vantage.jsonc': text })).toThrow(message)
})
