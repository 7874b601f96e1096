/** Lets the checks use the user's Docker engine, apart from the user's own containers. */
import fs from 'node:fs'
import path from 'node:path'
import { listOf, parseObject } from '../../../shared/json.ts'

const composeFiles = ['compose.yaml', 'compose.yml', 'docker-compose.yaml', 'docker-compose.yml']

export function dockerFolderOf(own: NodeJS.ProcessEnv): string {
  return own.DOCKER_CONFIG || path.join(own.HOME ?? '/', '.docker')
}

/** Gives `home` the plugins, contexts and proxies of the user's Docker folder, and none of its logins. */
export function lendDocker(from: string, home: string): void {
  const to = path.join(home, '.docker')
  if (!fs.existsSync(from)) return
  const [config, contexts] = [path.join(from, 'config.json'), path.join(from, 'contexts')]
  const { currentContext, proxies, cliPluginsExtraDirs } = settingsIn(config)
  const plugins = [...listOf(cliPluginsExtraDirs), path.join(from, 'cli-plugins')]
  fs.mkdirSync(to)
  fs.writeFileSync(
    path.join(to, 'config.json'),
    JSON.stringify({ currentContext, proxies, cliPluginsExtraDirs: plugins }),
  )
  try {
    // A copy, so that a check can't change them.
    fs.cpSync(contexts, path.join(to, 'contexts'), { recursive: true, dereference: true })
  } catch {
    // Docker names a context that it lacks, and a project without Docker needs none.
  }
}

function settingsIn(file: string): Record<string, unknown> {
  try {
    return parseObject(fs.readFileSync(file, 'utf8')) ?? {}
  } catch {
    // There is none, or `sudo docker login` left it to root. Docker then goes on without it too.
    return {}
  }
}

/**
 * Compose names a project by its folder, its file's `name` or `.env`, all of which the copy shares with the user's own
 * stack. COMPOSE_PROJECT_NAME outranks them. Packages with a Compose file each may use the same service names.
 */
export function composeProject(run: string, copy: string, folder: string): string {
  while (folder !== '.' && !composeFiles.some((name) => fs.existsSync(path.join(copy, folder, name))))
    folder = path.dirname(folder)
  return path
    .join(run, folder)
    .toLowerCase()
    .replaceAll(/[^a-z\d]+/g, '-')
    .replace(/-$/, '')
}
