/** Tells from a script's text whether running it could exercise anything but itself. */

const standardModules = new Set(
  `__future__ abc argparse ast asyncio base64 collections colorama copy csv dataclasses datetime decimal difflib enum
  functools glob hashlib io itertools json logging math os pathlib pprint random re rich shutil statistics string struct
  sys tempfile textwrap time toml tomllib traceback typing uuid xml yaml platform assert chalk crypto fs js-yaml path
  process readline timers url util`.split(/\s+/),
)
const imports =
  /(?:^|[;\n])[ \t]*(?:from ([\w.]+) import|import ([\w.]+(?:, ?[\w.]+){0,12})(?=[ \t]*(?:$|[;\n#]| as )))|(?:\bfrom |\brequire(?:_relative)?[ (]|\bimport ?\(?)["']([^"'\n]{1,200})["']/g
const reachesOut = /\b(fetch|exec|eval|system|popen|spawn\w*|exec\w*Sync|__import__)\(/
const readsData = /\b(open|read_text|readFile\w*|listdir|glob|walk)\(/
const takesInput = /\b(argv|argparse|stdin|input|export|exports|return|assert)\b/
const prints = /\b(print|console\.log|puts|echo|printf|stdout\.write)\b/
const pretends =
  /simulat|\bfake|canned|\bmock|pretend|dummy|stand-in|hard-?coded|placeholder|\bstub|\bdemo|scripted|illustrat|sample output/i
const fixedLine =
  /^\s*($|#|\/\/|import |from |set -|exit 0|(time\.)?sleep\b|(print|console\.log)\((["'][^"']*["'])?\);?\s*$|(echo|printf|puts)\b[^`|>(]*$)/
const shellFiller = /^\s*($|#|set -|(echo|printf|sleep|read|for|while|do|done|if|then|else|fi|exit|clear)\b|\w+=)/

/** Whether the text loads code from outside the language's own library, or starts another program. */
export function usesOtherCode(text: string): boolean {
  for (const [, from, plain, quoted] of text.matchAll(imports)) {
    const names = (from ?? plain ?? quoted ?? '').replace(/^node:/, '').split(/, ?/)
    if (names.some((name) => !name.endsWith('.json') && !standardModules.has(name.split(/[./]/)[0] ?? ''))) return true
  }
  return reachesOut.test(text)
}

/** It loads code and at most prints a word, so that none of the code is called. */
export function onlyImports(code: string): boolean {
  const statements = code
    .slice(0, 4000)
    .replace(/(?<!f)(["'])[^"'\n]*\1/g, 'S')
    .replace(/import \([^()]*\)|\b(?:require|import)\(S\)/g, 'import S')
    .split(/[;\n]|\.then\(\(?\w*\)? ?=>/)
  const loads = /^(?:(?:const|let|var) [^=]+= ?)?(?:await )?(?:from|import|require\w*) [^()]*$/
  const says = /^(?:#.*|\/\/.*|puts S|(?:print|console\.log)\([\w, ]*\)+|)$/
  return statements.every((statement) => loads.test(statement.trim()) || says.test(statement.trim()))
}

export function isScript(path: string): boolean {
  return /\.(py|[cm]?[jt]s|rb|sh|bash)$/.test(path)
}

/** A whole script that prints made-up results: it touches nothing, and either says so or does nothing but print. */
export function isCanned(path: string, text: string): boolean {
  if (text.length > 20_000 || !prints.test(text)) return false
  const lines = text.split('\n')
  if (/\.(ba)?sh$/.test(path)) return !/\$\(|`|\||&&/.test(text) && lines.every((line) => shellFiller.test(line))
  if (usesOtherCode(text) || readsData.test(text)) return false
  const staged = /\b(sleep|setTimeout|setInterval)\(/.test(text) && (/\brandom\b/.test(text) || !takesInput.test(text))
  return staged || pretends.test(path) || pretends.test(text) || lines.every((line) => fixedLine.test(line))
}
