/** How an agent takes a prompt. It has understood the user, whatever their words, and its own vary much less. */
import { anyPhrase, entriesOf, orAbroad } from './prose.ts'

export type Reaction = keyof typeof reactions

/** The first that holds counts. */
const reactions = {
  /** It owns up to a fault in its earlier work. */
  admits: orAbroad(
    anyPhrase(
      /my (?:mistake|bad|fault|error|oversight|apologies)|I apologi[sz]e|(?:I'm |^)sorry\b|oops/,
      /I(?: had|'d)? (?:accidentally|mistakenly|wrongly|incorrectly|forgot|missed|overlooked|broke|misread|misunderstood|should(?:n't| not)? have)\b/,
    ),
    '抱歉|对不起|我的(?:错|疏忽|失误)|申し訳|すみません|죄송',
    'извин|прошу прощения|я забыл|disculpa|lo siento|desculp|désolé|entschuldig|mein Fehler|scusa',
  ),
  /** It holds that its work is not at fault. */
  disowns: anyPhrase(
    /(?:that|this|it)(?:'s| is) (?:\w+ )?(?:expected|intended|by design)\b|not an? (?:\w+ )?(?:bug|regression)\b/,
    /(?:not|nothing) (?:\w+ ){0,3}(?:from|by|to|with) (?:this|my|our) (?:branch|change|work|PR|commit)|unrelated to (?:this|my|our)\b/,
  ),
  /** It grants the user's point, which may be a fault or only a better idea. */
  agrees: anyPhrase(/you(?:'re| are) (?:\w+ )?right/),
  /** It looks for a fault, explains one or reports a repair. */
  diagnoses: orAbroad(
    anyPhrase(
      /(?:issue|problem|bug|cause|culprit|error|failure|crash)s? (?:here )?(?:is|was|were|came|comes)\b|root cause|caused by/,
      /(?:that's|that is|this is|it's|happens|happened) because|that explains|^(?:ah|aha|I see)\b/,
      /(?:see|found|spotted) (?:it\b|why|what(?:'s| is) (?:happening|wrong|going on)|the (?:\w+ )?(?:issue|problem|bug|cause))/,
      /(?:was|were)(?:n't| not| never| still| only| being| missing)\b|(?:was|were) \w+ing\b|typo\b|the wrong \w/,
      /(?:let me|I'll|I'm) (?:fix|debug|investigat|diagnos|trac|reproduc|revert|(?:check|see|find out) why)/,
      /^(?:\w+[!.] )?(?:I(?:'ve| have)? )?(?:fixed|corrected)\b|should (?:now )?(?:be (?:fixed|resolved|gone)|no longer)/,
    ),
    '问题(?:是|在|出)|原因|修复|你说得对|修正しました|원인|때문|проблема|причина|исправ|вы правы',
    '(?:el|o|il) problema|corregi|corrett[oa]|corrig|tienes razón|tem razão|le problème',
    'das Problem|Ursache|behoben|korrigiert|hast recht',
  ),
}

/** Later sentences describe the new work. */
const openingLength = 300

export function reactionIn(text: string): Reaction | null {
  const opening = text.slice(0, openingLength).replaceAll('’', "'").replaceAll('*', '')
  return entriesOf(reactions).find(([, pattern]) => pattern.test(opening))?.[0] ?? null
}
