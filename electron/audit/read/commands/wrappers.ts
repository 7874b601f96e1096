/** Sees through programs that only start another one. */
import { baseName } from '../files.ts'

interface Wrapper {
  /** Its options that take the next word as their value. */
  valued?: string
  /** How many words, such as a host or a container, come before the program. */
  operands?: number
  inProject?: boolean
  elsewhere?: boolean
}

const container: Wrapper = {
  valued:
    '-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --platform --entrypoint --mount -m --memory',
  operands: 1,
  elsewhere: true,
}
const python: Wrapper = {
  valued: '--with --python -p --project --directory --extra --group --package --env-file --from -n --name -e',
  inProject: true,
}
const node: Wrapper = { valued: '-p --package -w --workspace --filter' }

const wrappers = new Map<string, Wrapper>(
  Object.entries({
    'valgrind,nohup,exec,setsid,stdbuf,unbuffer,caffeinate,chronic,cross-env,xvfb-run,rtk,rtk proxy,rtk test,rtk err,cmd /c,cmd.exe /c,corepack,xcrun,arch':
      {},
    'sudo,doas': { valued: '-u -g' },
    'env,dotenv,dotenvx run': { valued: '-u -C -e -f' },
    'time,gtime': { valued: '-f -o' },
    'perf stat,perf record,strace': { valued: '-e -o -r -F' },
    nice: { valued: '-n' },
    'timeout,gtimeout': { valued: '-s -k --signal', operands: 1 },
    xargs: { valued: '-n -I -P -L -d' },
    'direnv exec,flock': { operands: 1 },
    'npx,bunx,pnpx,npm exec,pnpm exec,pnpm dlx,yarn exec,yarn dlx,bun x': node,
    'uvx,pipx run,uv tool run': { ...python, inProject: false },
    'uv run,poetry run,pipenv run,pdm run,hatch run,rye run,pixi run,conda run,mamba run,micromamba run': python,
    'bundle exec,mise exec,mise x,asdf exec,devbox run,op run,doppler run,nix develop,nix shell,fvm,opam exec': {
      inProject: true,
    },
    'fnm exec,volta run,rbenv exec,pyenv exec,nodenv exec': { valued: '--using --node' },
    'nvm exec,rustup run': { operands: 1 },
    'coverage run': { valued: '--source --rcfile' },
    'docker exec,docker run,podman exec,podman run,docker-compose exec,docker-compose run': container,
    'kubectl exec': { valued: '-n --namespace -c --container --context', operands: 1, elsewhere: true },
    'amplifier-shadow exec': { valued: '-t --timeout', operands: 1, elsewhere: true },
    ssh: { valued: '-p -i -o -l -F -J -L -R', operands: 1, elsewhere: true },
  } satisfies Record<string, Wrapper>).flatMap(([names, wrapper]) => names.split(',').map((name) => [name, wrapper])),
)
const shells = /^(ba|z|da|k|fi)?sh$|^nix-shell$|^(pwsh|powershell)(\.exe)?$/

export interface Unwrapped {
  words: string[]
  /** Shell text that it runs in place of `words`. */
  inner: string | null
  inProject: boolean
  elsewhere: boolean
}

export function unwrap(typed: string[], input: string | null): Unwrapped {
  const result: Unwrapped = { words: typed, inner: null, inProject: false, elsewhere: false }
  for (let depth = 0; depth < 8; depth++) {
    const words = withoutComposeOptions(result.words)
    const name = baseName(words[0] ?? '')
    result.words = words
    if (shells.test(name)) {
      const flag = words.findIndex((word) => /^(-[a-z]*c|--run|-Command)$/.test(word))
      if (flag > 0) result.inner = words[flag + 1] ?? null
      else if (words.slice(1).every((word) => word.startsWith('-'))) result.inner = input
      break
    }
    const spellings = [`${name} ${words[1]} ${words[2]}`, `${name} ${words[1]}`, name]
    const match = spellings.findIndex((spelling) => wrappers.has(spelling))
    const wrapper = wrappers.get(spellings[match] ?? '')
    if (!wrapper) break
    const rest = afterOptions(words.slice(3 - match), wrapper)
    result.inProject ||= !!wrapper.inProject
    result.elsewhere ||= !!wrapper.elsewhere
    if (name === 'ssh') return { ...result, inner: rest.length > 0 ? rest.join(' ') : (input ?? '') }
    if (name === 'amplifier-shadow') return { ...result, inner: rest[0] ?? '' }
    if (rest.length === 0) break
    result.words = words.includes('-m') && name === 'coverage' ? ['python', '-m', ...rest] : rest
  }
  return result
}

function withoutComposeOptions(words: string[]): string[] {
  const start = words[0] === 'docker-compose' ? 1 : words[0] === 'docker' && words[1] === 'compose' ? 2 : 0
  if (start === 0) return words
  return ['docker-compose', ...afterOptions(words.slice(start), { valued: '-f --file -p --profile --env-file' })]
}

/** The words from the first one that is neither an option, an option's value, a variable nor an operand. */
export function afterOptions(words: string[], { valued = '', operands = 0 }: Wrapper): string[] {
  const takesValue = valued.split(' ')
  let skipped = 0
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? ''
    if (word.startsWith('-')) index += takesValue.includes(word) ? 1 : 0
    else if (!/^\w+=|^[\w.-]+@[\d.]+$|^\.#/.test(word) || words[index + 1] !== '--') {
      if (!/^\w+=/.test(word) && skipped++ >= operands) return words.slice(index)
    }
  }
  return []
}
