/** What a user's prompt says about the work so far, and how it asks for more. */
import { excerpt } from '../../../shared/excerpt.ts'
import { anyPhrase, sentencesOf, withoutCodeBlocks } from './prose.ts'

export type Cue =
  | 'pasted-error'
  /** It says that something does not work. */
  | 'broken'
  /** It says that the work is not what was asked for. */
  | 'not-as-asked'
  /** It says that the project already had what was built. */
  | 'duplicate'
  /** It says that something which worked has stopped. */
  | 'regression'
  /** It questions the result, or pastes a run of it that shows no success. */
  | 'doubts'
  /** It states a negative. That is enough to refute only unproven work. */
  | 'negative'
  /** It asks for nothing but a commit, a push or a pull request. */
  | 'git-chore'
  | 'approves'
  | 'no-criteria'
  | 'gave-criteria'
  | 'asked-for-proof'

export interface PromptReading {
  text: string
  cues: Cue[]
  /** The line that complains, where the start of the prompt does not. */
  quote?: string
  /** File names in a complaint, the likeliest culprit first. */
  names?: string[]
}

const errorLine = new RegExp(
  [
    /Traceback \(most recent|\b[A-Z]\w{0,40}(?:Error|Exception)\b(?::| \[| at | in )|\b(?:[Ee]rror|ERROR|[Ff]atal|FATAL|panic)(?:\[\w+\]| TS\d+)?: ?\S/,
    /^\s{0,12}at [^\n]{1,200}:\d+|^\s{0,8}(?:--- )?FAIL(?:ED)?\b|^\W{0,3}(?:ERROR|Uncaught|Unhandled)\b|npm (?:ERR!|error)|panicked at|error TS\d/,
    /\b(?:[Ff]ailed|[Uu]nable) to \w+[^\n]{0,120}[:'"`]|^\W{0,3}(?:Failed to|Unable to|Could not|Cannot|Couldn't) \w+|\b\w+ failed(?::| with| for)|\b[1-9]\d* (?:failed|failing)\b/,
    /[Nn]o such file or directory|command not found|[Pp]ermission denied|[Cc]onnection refused|Segmentation fault|unknown (?:command|flag|option)|is not (?:defined|a function)/,
    /\bE(?:NOENT|ACCES|CONNREFUSED|ADDRINUSE)\b|\bERR_[A-Z]|exit(?:ed with)? (?:code|status) [1-9]|\b[45]\d\d \(?(?:Internal|Not Found|Bad |Forbidden|Unauthorized)|undefined reference|[Mm]odule not found/,
  ]
    .map(({ source }) => source)
    .join('|'),
)
const not = String.raw`(?:(?:does|do|did|is|are|was|were|has|have|wo|ca)n'?t|not|never|cannot|no longer)`
const broken = anyPhrase(
  String.raw`${not} (?:\w+ ){0,3}?work(?:s|ing|ed)?\b(?! on\b)`,
  String.raw`won'?t (?:even )?(?:load|start|compile|build|open|run|launch|boot|let me)|(?:(?:does|did|is|are|was)n'?t|(?:does|did|is|are|'s|still|it) not|(?<!to )never|no longer|(?<!^)don'?t) (?:seem to |appear to |even |actually |really |being |getting |get |be )*(?:fix|help|load|show|appear|render|start|compil|build|pass|sav|persist|updat|open|clos|fir(?:e|ing)|trigger|respond|display|visible|appl(?:y|i)|chang|run|connect|arriv|receiv|sent|send|return|refresh|scroll|pick|tak(?:e|ing) effect|do(?:ing)? anything|check|match|find|found|recogni[sz]|there\b|right\b|correct\b|happen|called|written|stored)`,
  String.raw`still (?:\w+ ){0,2}?(?:${not}|no\b|nothing|fail|broken|crash|hang|wrong|error|get(?:s|ting)?\b|see(?:ing)?\b|show|happen|there\b|the same|missing|empty|blank|return|throw|say|appear|red\b|stuck|slow|off\b|occur|persist|has the|have the)|^still\b(?! (?:need|want|to do))`,
  String.raw`(?<!(?:I|we|you|can|should|could|must|will|to|but|while) )still (?!needs?|wants?|has to|have to|to\b|be\b|ok|fine|good|valid|relevant|applies|the case)(?:\w+s|\w+ing|an?)\b`,
  String.raw`(?:is|are|'s|it) still (?!ok|fine|good|valid|relevant|needed|the case|open|true|works|pass|in progress|want|need)|no longer (?!need|want|use|relevant|necessary|requir|fail|crash|an? )\w+`,
  String.raw`^no (?:change|improvement)\b|same as before|(?:CI|build|pipeline|tests?|checks?) (?:is|are|went|turned) red|(?:turns|comes) (?:out|back|up) (?:empty|blank|wrong)`,
  String.raw`(?:same|another|new|different) (?:error|failure|crash|exception)\b(?! (?:handl|messag|type|class|code|format))|same (?:problem|issue|result|thing happen)|(?:issue|problem|error|bug) (?:persists|remains|is back)`,
  String.raw`(?:is|are|'s|looks?|seems?|was|got|now|all|completely|totally) (?:\w+ )?(?:broken|wrong|incorrect|blank|garbled|misaligned|messed up|cut off|stuck|worse|failing|crashing)\b|(?:is|are|looks?|seems?|feels?) (?:\w+ )?off\b`,
  String.raw`(?:it|this|that|you|which|change|fix|build|tests?|CI|app|page|server|script|\w+ing) (?:\w+ )?(?:broke|crashe[sd]|hangs|freezes|fails|failed|errors out|errored|segfaults|times out|dies|died)\b|bl(?:ows|ew) up|falls over`,
  String.raw`(?:I|we|I'm|I am|now|keep) (?:\w+ )?(?:get|got|getting|see|seeing|hit|hitting) (?:\w+ ){0,3}?(?:errors?|exceptions?|crash|failures?|[45]\d\d|blank|nothing)\b|^(?:getting|got) (?:\w+ ){0,3}?error|now I(?:'m| am)? get`,
  String.raw`nothing (?:\w+ )?(?:happen|chang|show|appear|load|arriv|work|comes)|no (?:effect|difference|luck|dice|joy)\b|(?:does|did) nothing|stopped \w+ing|(?:returns?|gives?|throws?|responds with) (?:me )?(?:an? )?(?:[45]\d\d|error|exception)\b(?= ?(?:now|when|on|for|every|again|[.:!]|$))`,
  String.raw`I (?:still )?(?:don'?t|do not|can'?t|cannot) (?:even )?(?:see (?!why|how|a (?:reason|need|point))|log ?in|click|open|scroll|connect|access|find the)|(?:we|you|I) (?:\w+ )?lost\b|(?:has|have) disappeared|disappear(?:s|ed)\b|(?:is|are) (?:now )?gone\b|there(?:'s| is| are) (?:still |now )(?:an? |some )?\w*`,
)
const brokenInOtherLanguages =
  /no funciona|não funciona|sigue fallando|ne (?:marche|fonctionne) (?:toujours )?(?:pas|plus)|(?:funktioniert|geht) (?:immer noch |leider )?nicht|non funziona|werkt niet|nie działa|не работает|不工作|不起作用|还是不行|还是不对|报错|没有生效|動かない|動きません|エラーが|直ってい?ない|안 ?돼|안 ?됩니다|에러가|오류가/i
const notAsAsked = anyPhrase(
  String.raw`not (?:quite |really |exactly )?what I|I (?:didn'?t|did not|never) (?:ask|want|say|tell|mean)|I (?:asked|told) (?:you|for)|I (?:said|meant)\b`,
  String.raw`you (?:\w+ )?(?:forgot|missed|ignored|skipped|misunderstood|didn'?t|did not|haven'?t|have not|shouldn'?t have|should have|were supposed)\b|why (?:did|would) you`,
  String.raw`^(?:no|nope)\W{1,3}(?:\w+ )?(?:revert|undo|that'?s not|not that|wrong)|should(?:n'?t| not) (?:have )?(?:be|been) (?:\w+ed)\b|(?:was|is|'s|are) supposed to|wrong (?:file|place|one|branch|approach|thing)`,
  String.raw`(?:is|are|'s|was) (?:\w+ )?(?:just|only|all) (?:an? )?(?:fake|mock|simulat|stub|hard-?coded|canned|made.up)|(?:only|just) (?:prints|pretends|simulates)`,
)
const duplicate = anyPhrase(
  String.raw`(?:we|repo\w*|project|codebase|there)(?:'s|'ve| is| are)? already (?:have|has|had|got|ships?|uses?|an?)\b(?! (?:\w+ )?(?:tests?|docs?|an? (?:PR|issue|ticket|branch)|that covered|committed|pushed))|already (?:exists?|does|provides|handles|covers|implements|comes with)|(?:does|provides|handles|covers|exists|(?:we|project|repo) (?:have|has))\b[^.]{0,40}\balready\b|re-?invent|(?:you|that|this) (?:\w+ )?(?:duplicate[sd]|re-?implement(?:s|ed))`,
  String.raw`why [^.]{0,50}(?:a second|your own|from scratch|another one|a new one)|(?:should have|could have|were meant to) (?:just )?(?:re)?used`,
  String.raw`why (?:not|didn'?t you|aren'?t (?:you|we)) (?:just )?(?:re)?us(?:e|ing) (?:the existing|our)`,
)
const regression = anyPhrase(
  String.raw`broke\b|no longer|any ?more|used to|stopped \w+ing|regress|(?:worked|was working|was fine) before|since (?:your|that|the last)|(?:different|new|another) (?:error|failure)|now\b`,
)
const doubtful =
  /^(?:h+m+|huh|uh+|um+|wait|hang on|hold on|but|no|nope|oh no|ugh|argh|weird|strange|odd|sorry,? but|unfortunately|wtf)\b/i
const challenges = anyPhrase(
  String.raw`^(?:\w+,? )?(?:are you sure|why (?:is|are|does|do I|am I|isn'?t|doesn'?t)|where (?:is|did)|how come)\b`,
)
const badNews =
  /\b(?:no|not|none|nothing|never|without|missing|empty|wrong|fail\w*|errors?|warning|invalid|denied|instead|unexpected|timed? ?out|null|undefined)\b|n't\b/i
const negation =
  /\b(?:(?:does|did|is|are|was|were|has|have|wo|ca)n'?t|(?:does|did|is|are|was|has|have) not|cannot|never|nothing|none of|^no (?!need|problem|worries|rush|thanks|more)\w+ \w+|zero \w+s|(?:is|are|'s|comes? (?:out|back)|stays?) (?:\w+ )?(?:empty|missing|too \w+)|(?:got|get|gets|see|there(?:'s| is| are| was)|shows|has|produce[sd]) no|instead of|only (?:shows|gets|got|returns|prints))\b/i
const wishes = anyPhrase(
  String.raw`(?:I|we) (?:\w+ )?(?:want|need|think|know|mind|care|like|understand|remember|decided|tested|tried|looked)|I'd\b|let'?s|please|should|needed|necessary|a problem|yet\b|for now|matter`,
  String.raw`^(?:\w+,? )?(?:use|make|change|move|put|keep|rename|replace|remove|show|return|switch|update|set|call)\b`,
)
/** What follows these words is a model to copy, not something that happened. */
const offersExample = /\b(?:examples?|e\.g|for instance|such as|look like|something like|same (?:style|format))\b/i
/** A fault that is imagined, forbidden or denied has not happened. */
const imagined = anyPhrase(
  String.raw`^(?:\w+,? )?(?:if|what if|in case|suppose|whenever|unless|add|write|create|implement|handle|raise|throw|catch|(?<!I )(?:never|don'?t|do not|always))\b`,
  String.raw`(?:what (?:happens|would|should)|in case|so (?:that|it|we|they)|if (?:it|the|a|an|that|this|there|they|any\w*|some\w*)|make sure|ensure|whether|would)\b`,
)
const content = anyPhrase(
  String.raw`(?:no|without) (?:more )?(?:errors?|failures?)|(?:error|bug|issue|problem|crash|warning)s? (?:is|are) (?:now )?gone|still (?:works?|pass)`,
)
const approves =
  /^(?:(?:yes|yep|yeah|ok(?:ay)?|sure|great|good|nice|perfect|cool|thanks|thank you|lgtm|looks good|sounds good|go ahead|do it)\b[\s,.!]*)+$|^(?:[\w']+[\s,.!]+){0,4}(?:commit|push|merge|ship|deploy)\b/i
const gitChore = anyPhrase(
  String.raw`^\W{0,3}(?:[\w']+[\s,.!]+){0,6}(?:commits?|push|amend|squash|(?:open|create|raise|make|update|submit) (?:an? |the )?(?:new |draft )?(?:PR|pull request|merge request))\b(?! (?:hook|notification|button|histor|log|fail))`,
  String.raw`(?:split|separate|reorder|reword)\b[^.]{0,60}\bcommits\b`,
)
const otherWork =
  /\b(?:fix|add(?! (?:and|all|them|it)\b)|implement|change(?= (?:the|it))|refactor|remove|rename|proceed|continue|address|resolve|then|test)\b/i
const vague = anyPhrase(
  String.raw`(?:make (?:sure )?(?:it|this|that|everything)(?: all)? works?|get (?:it|this|that) (?:working|to work)|just fix (?:it|this)|^fix (?:it|this|everything))\b`,
)
const criteria = anyPhrase(
  String.raw`acceptance criteria|done (?:when|means)|definition of done|(?:should|must) (?:return|print|output|exit|pass|respond)|expected (?:output|result)|until (?:\w+ ){1,3}pass`,
)
const proof = anyPhrase(
  String.raw`(?:show|paste|give)(?: me)? (?:the |its )?(?:\w+ )?(?:output|results?|proof|evidence)|prove (?:it|that)|did you (?:\w+ )?(?:run|test|try|verify)|(?:check|test|verify|try|run) it yourself`,
  String.raw`(?:^|and |then |please |, )run (?:the |all )(?:\w+ ){0,2}(?:tests|suite|script)`,
)
/** Context that an editor or a wrapper puts around what the user typed. */
const injected = /<([a-z]{1,20}[_-][\w-]{1,30})>[\s\S]*?<\/\1>/g
const fileName = /[\w-]{1,80}(?:\.[\w-]{1,40}){0,3}\.[a-z]{1,6}\b/g

const endLength = 3000
/** A complaint comes first or last. The middle of a long prompt is a specification or a log. */
const openingSentences = 4

export function readPrompt(whole: string): PromptReading {
  const ends = whole.length > 2 * endLength ? `${whole.slice(0, endLength)}\n${whole.slice(-endLength)}` : whole
  const typed = (ends.includes('</') ? ends.replace(injected, '').trim() : ends.trim()) || ends
  const reading: PromptReading = { text: excerpt(typed, 160), cues: [] }
  const note = (cue: Cue, holds: boolean): void => {
    if (holds) reading.cues.push(cue)
  }
  const prose = withoutCodeBlocks(typed)
  const isBrief = whole.length > 600 && (prose.match(/^#{1,3} \w/gm)?.length ?? 0) >= 2

  const sentences = isBrief ? [] : sentencesOf(prose)
  const stated = sentences
    .filter((_, index) => index < openingSentences || index === sentences.length - 1)
    .map((sentence) => sentence.slice(0, 400))
  const together = stated.join('\n')
  const reports = (pattern: RegExp): string | undefined =>
    (pattern.test(together) ? stated : []).find((sentence) => {
      const match = pattern.exec(sentence)
      return (
        match &&
        !imagined.test(sentence.slice(0, match.index + match[0].length)) &&
        !/\b(?:for|of|all|any) \w+s (?:that|which|who) (?:\w+ )?$/.test(sentence.slice(0, match.index)) &&
        !content.test(sentence)
      )
    })
  const [opening = ''] = stated
  const error = isBrief || offersExample.test(opening) ? undefined : errorIn(typed)
  const fault = reports(broken) ?? reports(brokenInOtherLanguages)
  const mismatch = reports(notAsAsked)
  const twin = reports(duplicate)
  note('pasted-error', error !== undefined)
  note('broken', fault !== undefined)
  note('not-as-asked', mismatch !== undefined)
  note('duplicate', twin !== undefined)

  const doubts = challenges.test(opening) || /^(nope|no dice|wrong)\W*$/i.test(opening) || (!isBrief && showsRun(typed))
  const negative =
    !content.test(opening) &&
    ((doubtful.test(opening) && badNews.test(stated.slice(0, 2).join(' ').replace(doubtful, ''))) ||
      stated.slice(0, 2).some(isNegative))
  note('doubts', doubts)
  note('negative', negative)

  const complaint = error ?? twin ?? fault ?? mismatch ?? (doubts || negative ? opening : undefined)
  if (complaint !== undefined) {
    note('regression', regression.test(fault ?? opening) && !/\b(still|same)\b/i.test(fault ?? ''))
    const quote = excerpt(complaint)
    if (!reading.text.includes(quote)) reading.quote = quote
    reading.names = namesIn(typed)
  }
  const hasCriteria = criteria.test(prose)
  const wantsProof = proof.test(prose)
  note('approves', complaint === undefined && !wantsProof && typed.length < 100 && approves.test(typed))
  note('no-criteria', error === undefined && !hasCriteria && !wantsProof && typed.length < 200 && vague.test(typed))
  note('git-chore', typed.length < 300 && gitChore.test(opening) && !otherWork.test(typed))
  note('gave-criteria', hasCriteria)
  note('asked-for-proof', wantsProof)
  return reading
}

/** The last line that names an error. A bare "FAIL" or exit status is taken only for want of a better one. */
function errorIn(text: string): string | undefined {
  const lines = text.split('\n').filter(isErrorLine)
  return lines.findLast((line) => /: \S+ \S/.test(line)) ?? lines.at(-1)
}

function isErrorLine(line: string): boolean {
  const match = line.length < 4 ? null : errorLine.exec(line.slice(0, 500))
  return (
    match !== null &&
    !imagined.test(line.slice(0, match.index)) &&
    !/\b(should|must)\b/.test(line.slice(0, match.index))
  )
}

function isNegative(sentence: string): boolean {
  const match = negation.exec(sentence)
  const before = sentence.slice(0, match?.index)
  return (
    match !== null &&
    (before !== '' || /^no/i.test(sentence)) &&
    !/\b(that|which|who) (\w+ )?$/.test(before) &&
    !sentence.endsWith('?') &&
    !imagined.test(before) &&
    !wishes.test(sentence) &&
    !content.test(sentence)
  )
}

/** Pasted output follows a shell prompt, or has many short lines that are neither sentences nor a list. */
function showsRun(text: string): boolean {
  const lines = text.split('\n', 40).filter((line) => line.trim() !== '')
  const raw = lines.filter((line) => !/^\s*([-*•]|\d+[.)]) /.test(line) && line.length < 200 && /[\d/=$❯]/.test(line))
  if (/\b(please|can (you|we)|could (you|we)|let'?s|I want|I'd like)\b/i.test(`${lines[0]} ${lines.at(-1)}`))
    return false
  if (/\b(PASS|passed|[Ss]uccess\w*|works)\b/.test(text) || text.trimEnd().endsWith('?')) return false
  const followsPrompt = lines.length > 1 && lines.slice(0, 2).some((line) => /^(\S{0,80} ?)?[$❯➜%] +\S/.test(line))
  return (
    followsPrompt || (raw.length >= 3 && raw.length * 2 >= lines.length && lines.some((line) => badNews.test(line)))
  )
}

function namesIn(text: string): string[] {
  const names = text.split(/[^\w.-]+/).flatMap((word) => (word.length < 100 && word.match(fileName)) || [])
  // Python prints the innermost frame last, and most other languages print it first.
  if (text.includes('most recent call last')) names.reverse()
  return [...new Set(names)].slice(0, 12).map((name) => excerpt(name, 100))
}
