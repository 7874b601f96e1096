/** Reads JSON with comments as people save it, and says where and why its syntax is wrong. */
import { isUtf8 } from 'node:buffer'
import { getNodeValue, parseTree, printParseErrorCode } from 'jsonc-parser'
import type { Node, ParseError } from 'jsonc-parser'
import { decodeText } from '../../shared/decode-text.ts'
import { ConfigError } from '../../shared/errors.ts'
import { excerpt } from '../../shared/excerpt.ts'

const maxDepth = 50

const stringOrComment = /"(?:[^"\\\r\n]|\\.)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/.source
/** Text pasted from a web page brings spaces that JSON doesn't know. */
const oddSpace = new RegExp(String.raw`(${stringOrComment})|[\p{Zs}\u200b\ufeff]`, 'gu')
const bracket = new RegExp(String.raw`${stringOrComment}|[[\]{}]`, 'g')

const syntaxFaults: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  CommaExpected: 'a comma is missing before this',
  ColonExpected: 'a colon is missing after the key',
  ValueExpected: 'a value is missing',
  PropertyNameExpected: 'a key in double quotes is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more text after the closing }',
  UnexpectedEndOfComment: 'a comment is never closed with */',
  UnexpectedEndOfString: 'a closing quote is missing',
  InvalidEscapeCharacter: String.raw`a backslash in text must be written as \\`,
  InvalidCharacter: 'text holds a tab or another control character',
}

/** Notepad's "ANSI" has no mark. */
export function decodeConfig(bytes: Uint8Array): string {
  return decodeText(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252')
}

/** Undefined for a file that holds only comments, or nothing. */
export function configTree(file: string, text: string): Node | undefined {
  refuseDeepNesting(file, text)
  const errors: ParseError[] = []
  const plain = text.replace(oddSpace, (_space, kept: string | undefined) => kept ?? ' ')
  const tree = parseTree(plain, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [error] = errors
  if (error) throw located(file, text, error.offset, syntaxFault(text, error))
  const repeated = tree && repeatedKey(tree)
  if (repeated) throw located(file, text, repeated.offset, `"${String(repeated.value)}" is given twice; keep one`)
  return tree
}

export function writtenValue(tree: Node | undefined): unknown {
  // The parser's objects have no prototype, which deep comparison and IPC trip over.
  return tree ? structuredClone(getNodeValue(tree)) : {}
}

export function located(file: string, text: string, offset: number, message: string): ConfigError {
  const line = text.slice(0, offset).split(/\r\n?|\n/).length
  return new ConfigError(`${file}, line ${line}: ${excerpt(message, 300)}`)
}

function syntaxFault(text: string, { error, offset }: ParseError): string {
  const start = text.charAt(offset)
  if (/['‘’“”„]/.test(start)) return `use straight double quotes (") in place of ${start}`
  if (start === '`') return 'remove the ``` lines around the config'
  if (start === '#') return 'comments start with //, not #'
  if (start === '\0') return 'this is a NUL character; remove it, or save the file as UTF-8'
  return syntaxFaults[printParseErrorCode(error)] ?? 'this is not JSON; keys and text go in double quotes'
}

/** The parser recurses once for each level. */
function refuseDeepNesting(file: string, text: string): void {
  let depth = 0
  for (const { 0: token, index } of text.matchAll(bracket)) {
    if (token === '[' || token === '{') depth++
    else if (token === ']' || token === '}') depth--
    if (depth > maxDepth) throw located(file, text, index, `nested more than ${maxDepth} levels deep`)
  }
}

function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<unknown>()
  for (const child of node.children ?? []) {
    const key = child.type === 'property' ? child.children?.[0] : undefined
    if (key && seen.has(key.value)) return key
    if (key) seen.add(key.value)
    const inner = repeatedKey(child)
    if (inner) return inner
  }
  return undefined
}
