/**
 * Whether a prompt asks for something or tells what happened. Most complaints name no fault: they only describe what
 * the program did. Grammar tells those from requests better than any list of symptoms.
 */
import { anyOf, anyPhrase } from './prose.ts'

export type Form =
  /** It states or shows what is so, and asks for nothing but a repair. */
  | 'description'
  /** It could be either: a fragment, a "why", another language, or a statement beside a request. */
  | 'remark'

type Clause = Form | 'request' | 'repair' | 'praise' | 'aside'

const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`

const fillers = new RegExp(
  String.raw`^(?:${oneOf('ok(?:ay)? h+m+ u+[hm]+ a+h+ o+h+ well so and also now then next yes yeah yep no nope hey wait actually just still again lol wtf ugh dude bro sorry please pls plz')}\b\W*)+`,
  'i',
)
const commands =
  oneOf(`add address adjust allow apply build bump cache change check clean commit continue convert copy create
  delete deploy disable do document drop enable ensure explain extract finish generate get give go handle hide implement
  improve include increase install keep leave let list look make merge migrate move open proceed push put read reduce
  perform rebase refactor remove rename replace resolve restore retry return review rewrite run send set ship show skip sort split start stop
  summari[sz]e support switch take tell test tidy try turn update upgrade use verify wrap write \\w{3,}(?:i[sz]e|ify|ate)`)
const auxiliary = String.raw`(?:is|are|was|were|has|have|had|does|did|got|went|came|took|gave|won'?t|can'?t|cannot|(?:is|are|was|does|did|has)n'?t)\b`
/** A noun can be spelled like a command, as in "build is slow". An unknown word before an object is a verb. */
const imperative = new RegExp(
  String.raw`^(?:${commands}\b(?! (?:(?:button|page|screen|step|link) )?${auxiliary})|don'?t\b(?! see)|(?!\w+(?:ing|ed|[^s]s)\b|${oneOf('on in at for from with after before when all only both half but got i not')}\b)[a-z]+ (?:the|an?|it|this|that|these|those|them|me|my|our|every\w*|up|out)\b)`,
  'i',
)
const wish = anyPhrase(
  /(?:should|must|needs?|ought|let'?s|please|pls|plz|would|could|maybe|prefer|wants?|wanna|next)\b/,
  /how about|what about|can (?:you|we|u)\b|(?:I|we)'d\b|(?:I|we)(?:'ll| will| think| guess| wonder| decided)/,
  /(?:I'?m|I am|we're|we are) (?:going to|gonna|planning)|I(?: was|'m| am) (?:hoping|wondering|thinking)|^I mean\b/,
  /same (?:for|in|with|thing for)|time to|go(?:ing)? with|option \w\b|not sure|to confirm/,
)
const suggestion = anyPhrase(
  /(?:can|could|should|shall|do|can'?t) (?:we|you|I)\b|let'?s|maybe|perhaps|what about|how about|why not|I (?:think|feel)|wonder/,
)
const foreignWish =
  /^(?:ahora|agora|jetzt|maintenant|ora|теперь|再|现在|接下来)|por favor|\bbitte\b|s'il (?:te|vous)|пожалуйста|добавь|сделай|请|帮我|添加|改成|ください|お願い|して$|해 ?줘|주세요/i
const repair = anyPhrase(
  /^(?:can|could) (?:you|u) (?:please )?(?:check|(?:take a |have a )?look)\W*$/,
  String.raw`^(?:(?:can|could) (?:you|u) )?(?:please )?(?:fix|debug|investigate|look into|undo|revert|try again|figure out)\b(?: (?:it|this|that|them|why|please)\b.*)?$`,
  String.raw`^(?:(?:can|could) (?:you|u) )?(?:check|look)(?: at)? (?:again|(?:the|this|my) (?:console|logs?|screenshot|output))\W*$`,
)
const question = new RegExp(
  String.raw`^${oneOf('what which who how where is are do does did can will shall any')}\b(?! not\b|n'?t)`,
  'i',
)
const suspicion = /^(?:why|how come|where(?:'s| is| are| did)|what happened|are you sure|did you)\b/i
const undenied = String.raw`(?<!(?:not|n'?t|only|never|stopped|longer|no|nothing|what) (?:\w+ )?)`
const approval = oneOf(
  'great good nice perfect lovely excellent awesome sweet cool fine better beautiful brilliant love',
)
const praise = anyPhrase(
  String.raw`${undenied}(?:${approval}|thank\w*|thx|lgtm|makes sense|looks right|there we go)\b`,
  String.raw`${undenied}(?:work(?:s|ed|ing)|fixed it|did it|did the trick)\b(?! (?:on|directory|tree))`,
  String.raw`${undenied}(?:pass(?:e[sd]|ing)|(?:is|are|all) green|correct(?:ly)?|as expected)\b(?! on\b)`,
  /(?:no|without) (?:more )?(?:errors?|failures?|problems?|issues?)|not a problem|nothing (?:is )?(?:missing|wrong|broken)/,
  /(?:error|bug|issue|problem|crash|warning)s? (?:is|are) (?:now )?gone/,
)
const foreignPraise =
  /gracias|perfecto|obrigad|perfeito|valeu|merci|parfait|danke|grazie|bedankt|спасибо|отлично|谢谢|可以了|很好|好的|ありがとう|감사|고마워|좋아|👍|🎉/i
/** What the user did before looking, as in "I restarted it". */
const ownDoing =
  /^(?:(?:I|we)(?:'ve| have| just| already)* (?!ended|expected|noticed)\w+ed\b|I(?:'m| am) (?!getting|seeing|being|still)\w+ing\b|(?:done|merged|pushed|deployed|applied|restarted|installed)\b)/i
/** Where something is or what it is called, told so that the work can go on. */
const informs = /^(?:the|my|our) (?:\w+ ){1,3}(?:is|are|lives?) (?:(?:in|at|under|called|named) )?\S*[./_`]\S+$/i
/** The part before the comma only sets the scene. */
const setting = /^(?:when\w*|after|before|once|until|since|while)\b[^,.]{0,80},/i
const finiteVerb = anyOf(
  new RegExp(String.raw`\S (?:${auxiliary}|\w{2,}ed\b)`),
  // A word that ends in "s", and is not followed as a plural would be.
  /\S (?:\w+ly )?(?!its)[a-z]+[^\Wsui]s (?!(?:for|by|of|per|in|from|and|or)\b)\S/,
  /^(?:it|that|there|they|you|i|we|the|my|nothing|every\w+|when\w*|after)(?:'?s|'re)?\b.* \S+/,
  /^(?:looks?|seems?|feels?|shows?|says)\b.* \S+|^(?:its|it's|too|way too) \S/,
  /^\w+s \w+ (?:after|when|on|while|every)\b|\w (?:keeps?|stays?|comes?|goes|appears?|shows?)\b/,
)
const attachment = /\[(?:Image|Pasted|Screenshot)[^\]\n]{0,200}\]|<\/?image[^>\n]{0,80}>/gi

/** An "also" that starts a new sentence, in typing with no full stops. */
export const afterthought =
  /(?<!\b(?:I|we|you|it|they|is|are|was|can|should|will|but|that|which)) also,? (?=the |when |there |it |I )/i

/** A longer prompt is a specification, a review or a log. */
const maxLength = 400

export function praises(text: string): boolean {
  return praise.test(text) || foreignPraise.test(text)
}

export function suggests(text: string): boolean {
  return suggestion.test(text)
}

export function asksForWork(text: string): boolean {
  return clausesOf(text).some((clause) => clause === 'request' || clause === 'repair')
}

function classify(typed: string): Clause {
  const clause = typed
    .replace(/^[\s"'`*>-]+|^\d{1,2}\) ?/, '')
    .replace(fillers, '')
    .replace(/[\s.!]+$/, '')
  if (clause === '') return 'aside'
  if (repair.test(clause)) return 'repair'
  if (suspicion.test(clause)) return 'remark'
  if (question.test(clause) || /[^?][?？]$/.test(clause) || imperative.test(clause) || wish.test(clause))
    return 'request'
  if (foreignWish.test(clause)) return 'request'
  if (praises(clause)) return 'praise'
  if (informs.test(clause) || (ownDoing.test(clause) && !clause.includes(' and '))) return 'aside'
  return finiteVerb.test(clause.toLowerCase()) ? 'description' : 'remark'
}

/** Null for a request, a question or praise. */
export function formOf(prose: string): Form | null {
  const text = prose.replace(attachment, '').replaceAll('’', "'").trim()
  if (text === '') return prose.trim() === '' ? null : 'description'
  if (text.length > maxLength || text.startsWith('/')) return null
  // Praise before a "but" only softens what follows.
  const [before = '', ...after] = text.split(/\b(?:but|however|except)\b/i)
  const softened = after.length > 0 && !clausesOf(before).includes('request')
  const clauses = clausesOf(softened ? after.join(',') : text).filter(
    (clause) => clause !== 'praise' || !/\btho(?:ugh)?\b/i.test(text),
  )
  const [first] = clauses
  if (first === undefined || clauses.includes('praise')) return null
  // A fault can be told in passing, after a request. "Also" marks it as a matter of its own, and not as the reason.
  if (first === 'request') return clausesOf(text.split(afterthought)[1] ?? '')[0] === 'description' ? 'remark' : null
  return clauses.includes('description') && !clauses.includes('request') ? 'description' : 'remark'
}

function clausesOf(text: string): Clause[] {
  return text
    .replace(setting, '')
    .split(
      /(?<=[.!?;,])\s+|(?<=[。，！？\n])| - | (?=(?:please|pls|(?:can|could) you) fix\b)| and (?=I\b|it\b|now\b|the\b)/,
    )
    .map((clause) => classify(clause.trim().replace(/[,;]$/, '')))
    .filter((clause) => clause !== 'aside')
}
