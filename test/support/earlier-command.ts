// The command as an earlier commit builds it. A copy of the project without its history has none.
import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'

export const lacksCommit = (commit: string) => spawnSync('git', ['cat-file', '-e', commit]).status !== 0

export function unpack(commit: string, folder: string) {
  const parts = 'electron shared build vite.cli.config.ts package.json'
  execFileSync('sh', ['-c', `git archive ${commit} ${parts} | tar -xC "$1"`, 'sh', folder])
}

export function commandOf(commit: string) {
  const built = path.resolve(`out/vantage-${commit}.mjs`)
  if (fs.existsSync(built)) return built
  fs.mkdirSync(path.dirname(built), { recursive: true })
  const source = fs.mkdtempSync(`${built}-`)
  unpack(commit, source)
  execFileSync(path.resolve('node_modules/.bin/vite'), ['build', '-c', 'vite.cli.config.ts'], { cwd: source })
  fs.renameSync(path.join(source, 'out/cli/vantage.mjs'), built)
  fs.rmSync(source, { recursive: true })
  return built
}
