import type { Plugin } from 'vite'
import { nodeGuard } from './node-guard.ts'

const libraryPrefix = 'library-'

/** A chunk for each of these packages, which is run only when one of its exports is first used. They must be ES modules. */
export function loadedOnUse(packages: string[]): { name: string; test: RegExp }[] {
  return packages.map((name) => ({
    name: `${libraryPrefix}${name.replace(/\W/g, '')}`,
    test: new RegExp(`/node_modules/${name}/`),
  }))
}

/** Runs each chunk as a CommonJS module when it is first required. Its `__filename` is that of the whole file. */
const loader = `
const { createRequire } = process.getBuiltinModule('node:module')
const { Script } = process.getBuiltinModule('node:vm')
const requireOutside = createRequire(import.meta.url)
const modules = new Map()

function load(name) {
  if (!Object.hasOwn(chunks, name)) return requireOutside(name)
  return name.startsWith('./${libraryPrefix}') ? new Proxy({}, { get: (_, key) => run(name)[key] }) : run(name)
}

function run(name) {
  if (!modules.has(name)) {
    const module = { exports: {} }
    modules.set(name, module)
    const holder = String(chunks[name])
    const source = JSON.parse(holder.slice(holder.indexOf('"'), -1))
    new Script(source, { filename: name }).runInThisContext()(module, module.exports, load, import.meta.filename)
  }
  return modules.get(name).exports
}`

/** V8 holds an ASCII source in half the space, and scans it faster. */
function asciiLiteral(text: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify(text).replace(/[\u007f-\uffff]/g, escaped)
}

/**
 * Packs a split CommonJS build into one executable file, with each chunk in a comment. V8 parses all of a script before it
 * runs any, so in a plain bundle every command would pay for the code of all the others.
 */
export function packChunks(fileName: string): Plugin {
  return {
    name: 'pack-chunks',
    enforce: 'post',
    generateBundle(_options, bundle) {
      const chunks = Object.values(bundle).filter((file) => file.type === 'chunk')
      for (const chunk of chunks) delete bundle[chunk.fileName]
      const entries = chunks.map(({ fileName: name, code }) => {
        const source = `(function (module, exports, require, __filename) {${code}\n})`
        return `  './${name}': () => { // ${asciiLiteral(source)}\n},`
      })
      const start = `load('./${chunks.find(({ isEntry }) => isEntry)?.fileName}')`
      const source = ['#!/usr/bin/env node', nodeGuard, 'const chunks = {', ...entries, '}', loader, start, ''].join(
        '\n',
      )
      this.emitFile({ type: 'prebuilt-chunk', fileName, code: source })
    },
  }
}
