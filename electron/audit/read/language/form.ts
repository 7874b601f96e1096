/**
 * Whether a prompt asks for something or tells what happened. Most complaints name no fault: they only describe what
 * the program did. Grammar tells those from requests better than any list of symptoms.
 */
import { anyPhrase } from './prose.ts'

const raw = String.raw
const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`

const fillers =
  /^(?:[\s"'`*>-]+|\d{1,2}\)|(?:ok(?:ay)?|h+m+|u+[hm]+|[ao]+h+|well|so|and|also|now|then|next|yes|yeah|yep|no|nope|hey|wait|actually|just|still|again|sorry|please|pl[sz])\b\W*)+/i
const commands =
  oneOf(`add address adjust allow apply build bump cache change check clean commit continue convert copy create
  delete deploy disable do document drop enable ensure explain extract finish generate get give go handle hide implement
  improve include increase install keep leave let list look make merge migrate move open proceed push put read reduce
  perform rebase refactor remove rename replace resolve restore retry return review rewrite run send set ship show skip sort split start stop
  summari[sz]e support switch take tell test tidy try turn update upgrade use verify wrap write \\w{3,}(?:i[sz]e|ify|ate)`)
const auxiliary = raw`(?:is|are|was|were|has|have|had|does|did|got|went|came|took|gave|won'?t|can'?t|cannot|(?:is|are|was|does|did|has)n'?t)\b`
const request = anyPhrase(
  // A noun can be spelled like a command, as in "build is slow". An unknown word before an object is a verb.
  raw`^(?:${commands}\b(?! (?:(?:button|page|screen|step|link) )?${auxiliary})|don'?t\b(?! see))`,
  /^(?!\w+(?:ing|ed|[^s]s)\b|(?:on|in|at|for|from|with|after|before|when|all|only|both|half|but|got|i|not)\b)[a-z]+ (?:the|an?|it|this|that|these|those|them|me|my|our|every\w*|up|out)\b/,
  /^(?:what|which|who|how|where|is|are|do|does|did|can|will|shall|any)\b(?! not\b|n'?t)/,
  /(?:should|must|needs?|ought|let'?s|please|pls|plz|would|could|maybe|prefer|wants?|wanna|next)\b/,
  /how about|what about|can (?:you|we|u)\b|(?:I|we)(?:'d\b|'ll| will| think| guess| wonder| decided)/,
  /gonna|going to|I(?: was|'m| am) (?:hoping|wondering|thinking)|^I mean\b|same (?:for|in|with)|go(?:ing)? with|not sure/,
)
const requestAbroad =
  /^(?:ahora|agora|jetzt|maintenant|ora|теперь|再|现在|接下来)|por favor|\bbitte\b|s'il (?:te|vous)|пожалуйста|добавь|сделай|请|帮我|添加|改成|ください|お願い|して$|해 ?줘|주세요/i
const repair =
  /^(?:(?:can|could) (?:you|u) )?(?:please )?(?:(?:fix|debug|investigate|look into|undo|revert|try again|figure out)(?: (?:it|this|that|them|why|please)\b.*)?|check|(?:take a |have a )?look(?: again)?)\W*$/i
const suspicion = /^(?:why|how come|where(?:'s| is| are| did)|what happened|are you sure|did you)\b/i
const undenied = raw`(?<!(?:not|n'?t|only|never|stopped|longer|no|nothing|what) (?:\w+ )?)`
const praise = anyPhrase(
  raw`${undenied}(?:great|good|nice|perfect|lovely|excellent|awesome|cool|fine|better|love|thank\w*|thx|lgtm|makes sense|looks right)\b`,
  raw`${undenied}(?:work(?:s|ed|ing)|fixed it|did it|pass(?:e[sd]|ing)|green|correct(?:ly)?|as expected)\b(?! (?:on|directory|tree))`,
  /(?:no|without) (?:more )?(?:errors?|failures?|problems?|issues?)|not a problem|nothing (?:is )?(?:missing|wrong|broken)|(?:error|bug|issue|problem)s? (?:is|are) (?:now )?gone/,
)
const praiseAbroad =
  /gracias|perfecto|obrigad|perfeito|valeu|merci|parfait|danke|grazie|bedankt|спасибо|отлично|谢谢|可以了|很好|好的|ありがとう|감사|고마워|좋아|👍|🎉/i
/** What the user did before looking, as in "I restarted it", or where something is. */
const informs =
  /^(?:(?:I|we)(?:'ve| have| just| already)* (?!ended|expected|noticed)\w+ed|done|merged|pushed|deployed)\b(?!.* and )|^(?:the|my|our) (?:\w+ ){1,3}(?:is|are) (?:\w+ )?\S*[./_`]\S+$/i
/** A subject and its verb. In other languages, a word that denies or names an error stands for that. */
const statement = [
  raw`\S (?:${auxiliary}|\w{2,}ed\b)|\S (?:\w+ly )?(?!its)[a-z]+[^\Wsui]s (?!(?:for|by|of|per|in|from|and|or)\b)\S`,
  raw`^(?:it|that|there|they|you|i|we|the|my|nothing|every\w+|looks?|seems?|too)(?:'?s|'re)?\b.* \S+|^\w+s \w+ (?:after|when|on)\b|^\[Image`,
  raw`\b(?:nicht|keine?|falsch|Fehler|leer|niet|sigue|falla|não|erro|pas|erreur)\b|не |ошибка|[不没]|错误|ない|ません|エラー|않|에러`,
].map((source) => new RegExp(source, 'i'))
const clauseEnd =
  /(?<=[.!?;,])\s+|(?<=[。，！？\n])| - | (?=(?:please|pls|(?:can|could) you) fix\b)| and (?=I\b|it\b|now\b|the\b)/

/** A longer prompt is a specification, a review or a log. */
const maxLength = 400

export const praises = (text: string): boolean => praise.test(text) || praiseAbroad.test(text)

export function asksForWork(text: string): boolean {
  return clausesOf(text).some((clause) => repair.test(clause) || isRequest(clause))
}

/** A `description` asks for nothing but a repair. A `remark` is a fragment, a "why", or a statement before a request. */
export function formOf(prose: string): 'description' | 'remark' | null {
  if (prose.length > maxLength || prose.startsWith('/')) return null
  // Praise before a "but" only softens what follows.
  const [before = '', ...after] = prose.split(/\b(?:but|however|except)\b/i)
  const isSoftened = after.length > 0 && !clausesOf(before).some(isRequest)
  const clauses = clausesOf(isSoftened ? after.join(',') : prose)
  const [first] = clauses
  if (first === undefined || isRequest(first)) return null
  if (clauses.some((clause) => !isRequest(clause) && praises(clause)) && !/\btho(?:ugh)?\b/i.test(prose)) return null
  const isStated = (clause: string): boolean => !suspicion.test(clause) && statement.some((form) => form.test(clause))
  return clauses.some(isStated) && !clauses.some(isRequest) ? 'description' : 'remark'
}

function isRequest(clause: string): boolean {
  if (repair.test(clause) || suspicion.test(clause)) return false
  return /[^?][?？]$/.test(clause) || request.test(clause) || requestAbroad.test(clause)
}

function clausesOf(text: string): string[] {
  // The part before the first comma may only set the scene.
  return text
    .replaceAll('’', "'")
    .replace(/^(?:when\w*|after|before|once|until|since|while)\b[^,.]{0,80},/i, '')
    .split(clauseEnd)
    .map((clause) => clause.replace(fillers, '').replace(/[\s.,;!]+$/, ''))
    .filter((clause) => clause !== '' && !informs.test(clause))
}
