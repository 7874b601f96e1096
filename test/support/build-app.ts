import { execFileSync } from 'node:child_process'

/** Runs once before the end-to-end tests. The test mode adds the entry with the scripted engine. */
export default function build() {
  const run = (tool: string, ...words: string[]) =>
    execFileSync(`node_modules/.bin/${tool}`, [...words, '--logLevel', 'warn'], {
      stdio: 'inherit',
      env: { ...process.env, NODE_ENV: 'production' },
    })
  run('electron-vite', 'build', '--mode', 'test')
  run('vite', 'build', '--config', 'vite.cli.config.ts')
}
