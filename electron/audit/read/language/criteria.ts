/** Tells the commands in a "Done when" from its words, file names and expected output. */
import { isKnownProgram } from '../commands/programs.ts'
import { invocationsOf } from '../commands/shell.ts'

export interface Criteria {
  commands: string[]
  /** Null if it says no more than that the commands pass. */
  words: string | null
}

const codeSpan = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g
const shellPrompt = /^[$%❯] +/
const passes = String.raw`(?:(?:all|both|also|still|must|should) )*(?:pass(?:es)?|succeeds?|works?|(?:is|are|goes|stays) (?:green|clean|passing)|runs? clean(?:ly)?|(?:exits?|returns?) (?:with )?(?:(?:code|status) )?(?:0|zero|cleanly))\b`
const saidToPass = new RegExp(String.raw`^[*_]* ${passes}`, 'i')
const passWords = new RegExp(String.raw`\b${passes}(?: again)?`, 'gi')
const fillers = /\b(?:and|then|also|plus|both|all|of|these|this|the|following|commands?|run|running|you)\b/gi
/** Its exit status is not what is asked for, or it is a thing that is spoken of. */
const saidOtherwise =
  /^[*_]* (?:(?:still |now )?fails|errors|rejects|refuses|exits? (?:with )?(?:(?:code|status) )?(?:[1-9]|non-?zero|an error)|(?:finds|returns|matches) no|exists|is (?:gone|removed|deleted|created|documented|renamed|executable)|contains|mentions)/i
const isObject =
  /\b(?:prints?|outputs?|says?|shows?|returns?|contains?|mentions?|documents?|logs?|reads?|not|never|instead of|without|(?:n['’]t|not|never|without) (?:run|us|touch|chang|edit)\w*)[: ]+[*_]*$/i
const english = /^(?:the|an?|is|are|sure|to|it|that|with|of|in|on|for|has|have|no|not|should|and|or|when|can|all)$/i
const keywords =
  /^(?:true|false|null|nil|none|ok|return|const|let|var|import|from|class|def|function|new|async|await|select)$/

/** `sure` is where nothing but a command would be expected, so that the program need not be a known one. */
function isCommand(text: string, sure: boolean): boolean {
  if (/^[\w.$]+\(|^[<{]|^\w+ (?:[=!<>]=+|=) /.test(text)) return false
  const [call] = invocationsOf(text)
  const [name = '', ...rest] = call?.typed ?? []
  if (!call || keywords.test(name)) return false
  if (name.includes('/')) {
    const isProgram =
      /^\.\/(?:[\w.-]+\/)*[\w-]+(?:\.(?:py|rb|pl|[cm]?js))?$|\.(?:ba)?sh$|(?:^|\/)(?:\.?bin|scripts?)\/[\w.-]+$/
    return isProgram.test(name) || (rest.length > 0 && sure && /^[\w.~/-]+$/.test(name))
  }
  if (isKnownProgram(name) || call.words[0] !== name) return rest.length > 0 || sure
  return /^[a-z][a-z\d_-]*$/.test(name) && (sure || rest.some((word) => /^--?[a-z]/.test(word)))
}

/** With no backticks, only what can't be a sentence is taken for a command. */
function bareCommand(text: string): string | null {
  const typed = text.trim()
  const command =
    typed
      .replace(shellPrompt, '')
      .split(passWords)[0]
      ?.replace(/(?<=\w)\.$/, '')
      .trim() ?? ''
  if (shellPrompt.test(typed)) return command
  const words = command.replace(/(["']).*?\1/g, 'S').split(/\s+/)
  if (words.some((word) => english.test(word) || /^(?:prints|shows|returns|fails|exists|runs)$/.test(word))) return null
  const [name = ''] = words
  const isPlain = words.length <= 3 || words.some((word) => /^-|[/.=]/.test(word))
  const isAlsoWord =
    /^(?:test|find|open|sort|file|date|type|read|diff|touch|export|source|patch|next|flow|standard|wait|which|time|exit|head|tree|command|install)$/.test(
      name,
    )
  if (!isPlain || (isAlsoWord && !words[1]?.startsWith('-'))) return null
  const isKnown = name.includes('/') || /^[A-Z_]+=|^cd$/.test(name) || isKnownProgram(name)
  return isKnown && isCommand(command, true) ? command : null
}

function wordsBeside(rest: string, whole: string): string | null {
  return /[\p{L}\d]/u.test(rest.replace(passWords, '').replace(fillers, ''))
    ? whole.replace(/^[*_]+ |[*_]+$/g, '')
    : null
}

export function criteriaInLine(line: string): Criteria {
  const spans = [...line.matchAll(codeSpan)]
  if (spans.length === 0) {
    const [sentence = ''] = line.replace(/^[*_]+|[*_]+$/g, '').split(/(?<=\w)\. (?=[A-Z])/)
    const quoted = sentence.replace(/^["“']([^"“”']+)["”']/, '$1')
    const parts = /["']/.test(quoted) ? [quoted] : quoted.split(/,? and |, /)
    const commands = parts.flatMap((part) => bareCommand(part) ?? [])
    return { commands, words: commands.length === parts.length ? null : line }
  }
  const commands: string[] = []
  let rest = ''
  let from = 0
  let firstSentence: { whole: string; rest: string } | undefined
  for (const { 0: span, 2: code = '', index } of [...spans, { 0: '', 2: '', index: line.length }]) {
    const before = line.slice(from, index)
    const stop = before.search(/(?<!\be\.g|\bi\.e)[.!?](?: |$)/)
    if (stop >= 0) firstSentence ??= { whole: line.slice(0, from + stop), rest: rest + before.slice(0, stop) }
    from = index + span.length
    const after = line.slice(from)
    const text = code.trim().replace(shellPrompt, '')
    const isSaidToPass = saidToPass.test(after)
    const standsAlone =
      wordsBeside(rest + before, 'words') === null && /^[*_]*(?:$|[.,;)]| and | then | &&? | \()/.test(after)
    const isAsked =
      !firstSentence || isSaidToPass || /\b(?:check|verify|prove|test)(?: \w+)? (?:with|by running) $/i.test(before)
    const counts = text !== '' && isAsked && !isObject.test(before) && !saidOtherwise.test(after)
    const isOne = counts && (shellPrompt.test(code) || isCommand(text, isSaidToPass || standsAlone))
    if (isOne) commands.push(text)
    rest += isOne ? before : before + span
  }
  const said = firstSentence ?? { whole: line, rest }
  return { commands, words: wordsBeside(said.rest, said.whole) }
}

/** Where some lines follow a shell's prompt, the others are their output. */
export function criteriaInBlock(block: string[]): Criteria {
  const text = block.slice(0, 200).join('\n')
  const lines = text
    .replace(/\s*\\\n\s*|(?<=&&|\|)[ \t]*\n\s*/g, ' ')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'))
  const prompted = lines.filter((line) => shellPrompt.test(line)).map((line) => line.replace(shellPrompt, ''))
  const typed = prompted.length > 0 ? prompted : lines
  // A script's lines mean nothing apart.
  if (typed.some((line) => /^(?:for|while|if) |<<|&$/.test(line))) return { commands: [typed.join('\n')], words: null }
  const commands: string[] = []
  let setUp = ''
  for (const line of typed)
    if (/^(?:cd|export|source|\.) [^&;]+$/.test(line)) setUp += `${line} && `
    else if (isCommand(line, prompted.length > 0 || !line.split(' ').some((word) => english.test(word))))
      commands.push(setUp + line)
  return { commands, words: commands.length === 0 && lines.length > 0 ? lines.join(' ') : null }
}
