/** What running a program says about the work: tests, a run, a build, lint, or nothing. */
import type { Strength } from '../../../../shared/audit.ts'
import { baseName, isThrowaway } from '../files.ts'
import { type Language, languageOfTool } from '../reach.ts'
import { onlyImports, usesOtherCode } from '../scripts.ts'
import { isChore, provisions, startsServices } from './housekeeping.ts'
import type { Invocation } from './shell.ts'
import { afterOptions } from './wrappers.ts'

export interface Exercise {
  strength: Strength
  /** The file name of the script that it runs. */
  script?: string
  /** A program that is not known here, which counts only if the project goes by its name. */
  unknownProgram?: string
  /** Written on the spot, so that its failure may be its own. */
  probe?: boolean
  /** It only starts services, which counts only if their configuration is what was edited. */
  provisions?: boolean
  /** It shows the results of the forge's own checks. */
  remote?: 'concludes' | 'lists'
  /** The language that its tool is made for. */
  language?: Language
  /** A task that the project defines, which can run several checks. */
  task?: boolean
  /** A task whose name, such as `check`, does not say whether it runs tests. */
  vague?: boolean
  /** What ran in a clean checkout was only a build or a linter. */
  only?: 'build' | 'lint'
  /** The words that pick some of the tests. */
  selection?: string
}

type Known = Strength | 'nothing'

const table = (rows: Partial<Record<Known, string>>): Map<string, Known> =>
  new Map(
    (['clean-checkout', 'tests', 'run', 'build', 'lint', 'nothing'] as const).flatMap((known) =>
      (rows[known]?.split(/,\s*/) ?? []).map((name) => [name, known] as const),
    ),
  )

/** By name, or by name and sub-command. The longer spelling wins. `*` is any program that is not known here. */
const programs = table({
  'clean-checkout': 'vantage verify, vantage.mjs verify',
  tests: `pytest, py.test, unittest, doctest, nose2, tox, nox, behave, jest, vitest, mocha, ava, tap, jasmine, karma, c8, nyc,
    playwright test, cypress run, wdio, rspec, cucumber, phpunit, pest, paratest, bats, ctest, gotestsum, ginkgo, busted,
    prove, go test, cargo test, cargo t, cargo nextest, cargo llvm-cov, cargo tarpaulin, deno test, bun test, forge test,
    terraform test, helm unittest, molecule test, maestro test, dbt test, pg_prove, Invoke-Pester, * test`,
  run: `go run, cargo run, cargo r, cargo bench, uvicorn, gunicorn, flask, streamlit, fastapi, http.server, vite, next dev,
    next start, electron, docker run, docker-compose up, docker-compose run, terraform apply, terraform plan, tofu plan,
    tofu apply, kubectl apply, helm install, helm upgrade, supabase db,
     ansible-playbook, wrangler dev, wrangler deploy, alembic upgrade, prisma migrate, dbt run, act, hugo server,
    jupyter nbconvert, papermill, godot, nix run, java, k6, hurl, newman, agent-browser, playwright-cli, playwright screenshot`,
  build: `tsc, tsgo, vue-tsc, svelte-check, mypy, pyright, basedpyright, ty, pyre, pyrefly, phpstan, psalm, srb, flow, go build,
    go install, go vet, cargo build, cargo b, cargo check, cargo c, cargo clippy, cargo install, rustc, gcc, g++, cc, c++, clang,
    clang++, javac, kotlinc, swiftc, ghc, nvcc, cmake, ninja, msbuild, webpack, rollup, esbuild, tsup, parcel, vite build,
    next build, astro build, astro check, nuxt build, nuxi, hugo, jekyll build, docker build, docker buildx, podman build,
    docker-compose build, deno check, bun build, forge build, nix build, nix flake, nix-build, nixos-rebuild, darwin-rebuild,
    helm template, kustomize build, cdk synth, uv build, poetry build, maturin, wasm-pack, pio run, platformio run, dart analyze,
    flutter analyze, latexmk, pdflatex, * build, * compile, * typecheck, * switch`,
  lint: `eslint, oxlint, biome, tslint, stylelint, standard, xo, knip, ruff, flake8, pylint, pyflakes, bandit, py_compile,
    compileall, json.tool, golangci-lint, staticcheck, revive, rubocop, standardrb, shellcheck, hadolint, yamllint, actionlint,
    swiftlint, ktlint, detekt, phpcs, luacheck, clang-tidy, cppcheck, tflint, terraform validate, helm lint, ansible-lint,
    pre-commit run, prek run, deno lint, next lint, xmllint, docker-compose config, prisma validate,
    * check, * validate, * lint`,
  nothing: `go, cargo, git, gh, docker, docker-compose, podman, kubectl, helm, terraform, uv, pip, pip3, poetry, brew, apt,
    apt-get, vantage, playwright, venv, ruff format, biome format, vitest list, cat, ls, cd, echo, printf, grep, egrep, rg, find,
    fd, sed, awk, head, tail, wc, sort, uniq, cut, tr, tee, diff, cmp, jq, yq, nl, tree, stat, file, du, df, pwd, which, type,
    command, test, [, true, false, sleep, wait, kill, pkill, pgrep, ps, lsof, date, env, export, source, ., read, exit, mkdir,
    touch, rm, rmdir, mv, cp, ln, chmod, chown, tar, unzip, open, mktemp, basename, dirname, prettier, black, isort, gofmt,
    goimports, gofumpt, rustfmt, shfmt, clang-format, pint, php-cs-fixer, stylua, patch, apply_patch, rsync, scp, sqlite3, psql, comm, seq, xxd, sd, dasel,
    bat, less, more, tmux, journalctl`,
})

/** Programs whose first operand is a task that the project names. */
const taskRunners =
  /^(npm|pnpm|yarn|bun|make|gmake|just|task|mise|rake|turbo|nx|lerna|moon|invoke|poe|mage|composer|gradlew?|mvnw?|sbt|lein|mill|bazel(isk)?|buck2|dotnet|swift|xcodebuild|flutter|dart|mix|rebar3|stack|cabal|dune|zig|meson|ng|rails|artisan|manage\.py|react-scripts|expo|tauri|grunt|gulp|fastlane)$/
const taskOptions =
  '-C -f -j -w -F -p -pl --prefix --filter --workspace --cwd --dir --project -project -scheme -workspace -destination -configuration -sdk -derivedDataPath'
const vagueTask = /(^|[:_-])(check|checks|verify|validate|ci|qa|quality|pre-?commit|pre-?push|preflight)($|[:_-])/i
const tasks: [RegExp, Known][] = [
  // A generator's name can hold any word, as in `make:test`.
  [/^make:|\.gen\./, 'nothing'],
  [
    /^(install|i|ci|add|remove|rm|uninstall|update|upgrade|ls|list|view|info|why|outdated|audit|config|init|link|publish|pack|version|help|tasks|trust|use|which|where|new|create|get|pub|restore|cache|whoami|search|show|env|exec|dlx|pkg|store|devices|doctor|routes|login|prune|dedupe|tool|workload|sln|dependencies|wrapper|simctl)$/,
    'nothing',
  ],
  [/type-?check|check-?types|check[:_-]types?|(^|[:_-])(tsc|types|mypy|pyright|vet|clippy|analyze)($|[:_-])/i, 'build'],
  [/^(spotless|ktlint)\w*(Apply|Format)$/, 'nothing'],
  [
    /^(spotless|detekt|checkstyle)|lint|(format|fmt|prettier)[:_-]?check|check[:_-]?(format|fmt)|^(style|ruff|biome|knip|credo)$/i,
    'lint',
  ],
  [/test|spec($|s|[:_-])|e2e|^t$|(^|[:_-])(unit|integration|cov|coverage|jest|smoke)($|[:_-])/i, 'tests'],
  [vagueTask, 'tests'],
  [/build|compile|bundle|assemble|^(all|package|dist|release)$/i, 'build'],
  [/format|fmt|prettier|clean|generate|codegen|docs?$|setup|deps|tidy|^(fix|stop|down|logs|status|sync)$/i, 'nothing'],
  [
    /(^|:)(projects|dependenc\w+|properties|wrapper|routes?|sln|store)($|:)|:(clear|list)$|^make\w+$|^(g|d|destroy)$/,
    'nothing',
  ],
]
const interpreters =
  /^(python[\d.]*|py|pypy3?|node|nodejs|tsx|ts-node|bun|deno|ruby|php|perl|lua|Rscript|julia|elixir|(ba|z|da)?sh)$/
const reachesOtherPrograms = /subprocess|child_process|spawn|http|fetch|requests|playwright/
const runsNothing =
  /^(--version|-version|--help|--collect-only|--co|--list|--listTests|--list-tests|-list|--showConfig|-showBuildSettings|--init)$/
const ownServer =
  /\b(localhost|127\.0\.0\.1|0\.0\.0\.0|[\w-]{1,60}\.(local|test))\b|\[::1\]|^:\d|^\$\{?(BASE|BASE_URL|HOST|URL|APP_URL|SERVER)\b/
/** Agents report to a tracker on the same machine too. It is the program under test only if the project has such a part. */
const trackerRoute = /\/(issues|tickets)\b/

type Call = Pick<Invocation, 'words' | 'input' | 'inProject'>

export function isKnownProgram(name: string): boolean {
  const isTool = /^(curl|wget|xcodebuild)$/.test(name) || taskRunners.test(name) || interpreters.test(name)
  return isTool || programs.keys().some((known) => known.split(' ')[0] === name)
}

export function exerciseOf(call: Call, depth = 0): Exercise | null {
  const name = baseName(call.words[0] ?? '').replace(/\.(exe|cmd|bat)$|(?<=.)@[\w.^~-]+$/g, '')
  const exercise = byName(name, call, depth)
  const language = name === 'bun' && call.words[1] === 'test' ? 'javascript' : languageOfTool(name)
  // A program or a script that is run can start others, in any language.
  const isTool = exercise && exercise.strength !== 'run' && exercise.script === undefined && !exercise.task
  return isTool && language && !/^(node|python)/.test(name) ? { ...exercise, language } : exercise
}

function byName(name: string, call: Call, depth: number): Exercise | null {
  const [path = '', ...rest] = call.words
  const again = (words: string[], inProject = call.inProject): Exercise | null =>
    depth < 4 && words.length > 0 ? exerciseOf({ ...call, words, inProject }, depth + 1) : null
  const verb = rest.find((word) => !/^[-+]/.test(word))
  const known = programs.get(`${name} ${verb}`) ?? programs.get(name)
  const isTool = known !== undefined || taskRunners.test(name) || interpreters.test(name)
  // In `cargo run -- --help`, the option is the project's.
  const runsOwnProgram = known === 'run' && (/^(go|cargo|docker.*|nix)$/.test(name) || rest.includes('-jar'))
  if (isTool && rest.some((word) => runsNothing.test(word)) && !runsOwnProgram && !interpreters.test(name)) return null

  if (known === 'clean-checkout' && rest.includes('--')) {
    const inner = again(rest.slice(rest.indexOf('--') + 1))
    if (!inner || inner.strength === 'lint' || inner.unknownProgram !== undefined) return inner
    if (inner.strength === 'build' && !rest.slice(rest.indexOf('--')).includes('&&'))
      return { strength: known, only: 'build' }
  }
  if (name === 'go' && verb === 'test' && rest.includes('-c')) return { strength: 'build' }
  if (known === 'tests' && rest.some((word) => /^(--no-run|-run=?\^\$|\^\$)$/.test(word))) return { strength: 'build' }
  if (name === 'gh' && rest.some((word) => /^--(exit-status|watch)$/.test(word)))
    return { strength: 'tests', remote: 'concludes' }
  if (name === 'gh' && /^(pr checks|run watch)$/.test(rest.slice(0, 2).join(' ')))
    return { strength: 'tests', remote: 'lists' }
  if (/^(psql|n?vim|emacs)$/.test(name) && rest.some((word) => /^(-f|--headless|--batch)$/.test(word)))
    return { strength: 'run' }

  if (known === undefined && name.endsWith('lint') && !path.includes('/')) return { strength: 'lint' }
  if (known === undefined && /\w(spec|test|unit)$/.test(name) && !path.includes('/')) return { strength: 'tests' }
  if ((known === 'nothing' || name.endsWith('fmt')) && rest.includes('--check'))
    return name === 'git' ? null : { strength: 'lint' }
  if (known === 'nothing' && !/^\.{1,2}\/(?!.*(?:node_modules|venv|vendor)\/)/.test(path)) return null
  if (`${name} ${verb}` === 'nix flake' && !rest.includes('check')) return null
  if (`${name} ${verb}` === 'swift package') return null
  if (known === 'run' && name === 'go' && rest.some(isThrowaway)) return { strength: known, probe: true }
  if (known === 'run' && provisions(name, rest))
    return rest.includes('--build') ? { strength: 'build' } : { strength: known, provisions: true }
  if (known === 'run' && name === 'prisma' && rest.includes('status')) return null
  if (known !== undefined && known !== 'nothing') return { strength: known }
  if (/^(curl|wget|https?|xh|grpcurl|websocat|chromium(-browser)?|google-chrome|firefox)$/.test(name))
    return ofRequest(rest.find((word) => ownServer.test(word)))
  if (interpreters.test(name) && !(name === 'bun' && !/\.[cm]?[jt]sx?$|^-e$/.test(rest[0] ?? '')))
    return interpreted(name, rest, call.input, again)
  if (taskRunners.test(name)) return ofTask(name, rest, again)
  // A wrapper that is not known here most often puts the real command after two dashes.
  const wrapped = rest.includes('--') ? again(rest.slice(rest.indexOf('--') + 1)) : null
  if (wrapped && wrapped.strength !== 'run') return wrapped
  if (path.includes('/') && !/^\/(usr|bin|sbin|opt|Applications|System)\/|\/\.(local|cargo)\/bin\//.test(path))
    return ofScript(path, verb)
  if (call.inProject) return ofScript(path, verb)
  const byVerb = programs.get(`* ${verb}`)
  if (byVerb && byVerb !== 'nothing') return { strength: byVerb }
  return /^[\w.-]{2,40}$/.test(name) ? { strength: 'run', unknownProgram: name } : null
}

type Again = (words: string[], inProject?: boolean) => Exercise | null

function ofRequest(address: string | undefined): Exercise | null {
  return address ? { strength: 'run', probe: true, unknownProgram: trackerRoute.exec(address)?.[1] } : null
}

function taskKind(task: string): Known | undefined {
  return tasks.find(([pattern]) => pattern.test(task))?.[1]
}

function ofTask(name: string, rest: string[], again: Again): Exercise | null {
  let words = afterOptions(rest, { valued: taskOptions })
  if (words[0] === 'workspace') words = words.slice(2)
  if (words[0] === 'exec') return again(words.slice(1))
  const named = /^(run|run-script|run-many)$/.test(words[0] ?? '')
  if (named) words = afterOptions(words.slice(1), { valued: taskOptions })
  const [task] = words
  if (task === undefined)
    return named && /^(dotnet|swift|flutter|dart|mix|stack|cabal)$/.test(name)
      ? { strength: 'run' }
      : /make$|^xcodebuild$/.test(name) && !rest.includes('-n')
        ? { strength: 'build' }
        : null
  if (
    /^(pnpm|yarn|bun)$/.test(name) &&
    (/^(tests|build|lint)$/.test(programs.get(task) ?? '') ||
      /^(node|tsx|playwright|cypress|vite|next|prettier)$/.test(task))
  )
    return again(words)
  if (/^(make|just|task|mise|mvnw?|gradlew?)$/.test(name) || named) {
    if (task === 'ci') return { strength: 'tests', task: true, vague: true }
    if (task === 'install' && name !== 'mise') return { strength: 'build' }
  }
  // These take several goals at once, as in `make clean test`.
  const goals = /^(g?make|gradlew?|mvnw?|sbt|xcodebuild|just|turbo|zig|lein)$/.test(name)
    ? words.filter((word) => /^[\w:-]+$/.test(word) && !word.startsWith('-'))
    : [task]
  if (goals.length === 1 && startsServices(task)) return { strength: 'run', provisions: true }
  const kinds = goals.map(taskKind)
  if (rest.some((word) => /^-D(skipTests|maven\.test\.skip)/.test(word))) return { strength: 'build' }
  const strength = (['tests', 'build', 'lint'] as const).find((kind) => kinds.includes(kind))
  const vague = strength === 'tests' && !goals.some((goal) => /test|spec|e2e/i.test(goal)) && vagueTask.test(task)
  if (strength) return { strength, task: languageOfTool(name) === undefined, vague }
  if (kinds.includes('nothing')) return null
  return { strength: 'run', task: true, script: baseName(task), ...(isChore(task) && { unknownProgram: task }) }
}

function ofScript(path: string, verb: string | undefined): Exercise | null {
  const script = baseName(path)
  if (/\/(skills|\.(claude|codex)\/plugins)\//.test(path)) return null
  const stem = script.replace(/\.\w+$/, '')
  if (startsServices(stem)) return { strength: 'run', script, provisions: true }
  const isScratchBinary = stem === script && path.startsWith('/')
  const named =
    !isScratchBinary && /(^|[._-])(tests?|specs?)([._-]|$)/.test(stem)
      ? 'tests'
      : /^(lint|build|check|verify|format|fmt)([_-]|$)/.test(stem)
        ? taskKind(stem)
        : verb === 'test'
          ? 'tests'
          : undefined
  if (named === 'nothing' || /^(bump|clean|changelog)([_-]|$)/.test(stem)) return null
  // A chore counts only where its script is itself the work.
  if (named === undefined && isChore(stem) && script !== 'setup.py')
    return { strength: 'run', script, unknownProgram: stem }
  return { strength: named ?? 'run', script, ...(isThrowaway(path) && { probe: true }) }
}

function interpreted(name: string, rest: string[], input: string | null, again: Again): Exercise | null {
  const operands = afterOptions(rest, { valued: '-r --require --import --loader -W -X -I --config' })
  const options = rest.slice(0, rest.length - operands.length)
  const has = (pattern: RegExp): boolean => options.some((option) => pattern.test(option))
  if (has(/^--(version|help)$/)) return null
  if (has(/^--test$/)) return { strength: 'tests' }
  if (has(/^--run$/) || (name === 'deno' && operands[0] === 'task'))
    return again(['npm', 'run', ...operands.slice(name === 'deno' ? 1 : 0)])
  if (has(/^-m$/)) return operands[0] === 'build' ? { strength: 'build' } : again(operands, true)
  if (has(name.endsWith('sh') ? /^-n$/ : name === 'php' ? /^-l$/ : name.startsWith('py') ? /^$/ : /^(-w?c|--check)$/))
    return { strength: 'lint' }
  if (name === 'perl' && has(/^-\w*[pni]/)) return null
  const code = inlineCode([name, ...rest], input)
  if (code !== null) {
    const parses =
      /\b(safe_load\w*|ast\.parse|py_compile|tomllib\.load|(yaml|YAML)\.(load|parse)\w*|new Function)\b/.test(code)
    if (/\b(testthat|devtools)::test|\bPkg\.test\(/.test(code)) return { strength: 'tests' }
    if (usesOtherCode(code) && onlyImports(code))
      return code.includes('__version__') ? null : { strength: 'lint', probe: true }
    if (usesOtherCode(code) && !/py_compile|__version__/.test(code))
      return {
        strength: 'run',
        probe: true,
        language: reachesOtherPrograms.test(code) ? undefined : languageOfTool(name),
      }
    return parses ? { strength: 'lint' } : null
  }
  const [file, ...more] = name === 'deno' && operands[0] === 'run' ? afterOptions(operands.slice(1), {}) : operands
  if (file === undefined || (name === 'deno' && !/[./]/.test(file))) return null
  const tool = baseName(file).replace(/\.[cm]?js$/, '')
  const isTool = taskRunners.test(tool) || tool === 'vantage' || (file.includes('node_modules/') && programs.has(tool))
  return isTool ? again([tool, ...more]) : ofScript(file, more[0])
}

/** The program text given to an interpreter on its command line or its input. */
export function inlineCode([path = '', ...rest]: string[], input: string | null): string | null {
  if (!interpreters.test(baseName(path))) return null
  const flag = rest.findIndex((word) => /^(-c|-e|-p|--eval|eval)$/.test(word))
  if (flag >= 0 && rest.slice(0, flag).every((word) => word.startsWith('-'))) return rest[flag + 1] ?? null
  return rest[0] === '-' || rest.every((word) => word.startsWith('-')) ? input : null
}
