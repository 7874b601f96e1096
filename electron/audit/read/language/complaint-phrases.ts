/** The set phrases in which users find fault. `complaints.test.ts` has examples. */
import { anyPhrase, orAbroad } from './prose.ts'

const raw = String.raw
const not = raw`(?:(?:does|do|did|is|are|was|were|has|have|wo|ca)n'?t|not|never|cannot|no longer)`
const doesNot = raw`(?:(?:does|did|is|are|was|wo)n'?t|(?:does|did|is|are|'s|still|it|could) not|(?<!to )never|(?<!^)don'?t)`
const hedge = '(?:seem to |appear to |even |actually |really |being |getting |get |be )*'
/** What working software does, by the start of the word. */
const functions = [
  'load|show|appear|render|display|visible|scroll|refresh|open|clos',
  'start|compil|build|pass|run|connect|respond|fir(?:e|ing)|trigger|called|happen',
  'sav|persist|updat|written|stored|arriv|receiv|sent|send|return|chang|appl(?:y|i)',
  raw`fix|help|pick|check|match|find|found|recogni[sz]|tak(?:e|ing) effect|do(?:ing)? anything|(?:there|right|correct|good)\b`,
].join('|')
const check = raw`(?:CI|builds?|pipeline|tests?|specs?|checks?|lint\w*|type-?check\w*|workflow)`

/** The surest first. */
export const faults = {
  /** The project already had what was built. */
  duplicate: anyPhrase(
    /(?:we|repo\w*|project|codebase)(?:'ve)? already (?:have|has|had|got|ships?|uses?)\b(?! (?:\w+ )?(?:test|doc|an? (?:PR|issue|branch)|that covered|committed|pushed))/,
    /^there(?:'s| is) already an?\b|already (?:exists?|does|provides|handles|covers|implements|comes with)/,
    /(?:does|provides|handles|covers|exists|(?:we|project|repo) (?:have|has))\b[^.]{0,25}\balready\b/,
    /re-?invent|(?:you|that|this) (?:\w+ )?(?:duplicate[sd]|re-?implement(?:s|ed))|(?:should|could) have (?:just )?(?:re)?used/,
    /(?:that|this)(?:'s| is) what \S+ (?:\w+ )?(?:is for|does)|why [^.]{0,50}(?:your own|from scratch|a new one|the existing)/,
  ),
  /** One of the project's own checks is red, or is to be mended. */
  'failing-check': anyPhrase(
    raw`${check}\W{1,3}(?:\w+ ){0,3}?(?:fail(?:s|ed|ing|ures?)?\b|broke|red\b)`,
    raw`(?<!(?:an?|write|add) )(?:failing|failed|broken|red) (?:\w+ )?${check}\b`,
    raw`(?:fix|mend|address|resolve) (?:the |all )*(?:issues|errors|failures) (?:in|from|of) .{0,20}\b${check}\b`,
    raw`^(?:\w+,? ){0,3}(?:fix|mend|repair) (?:the |this |that |these |those )?${check}(?: (?:errors?|issues?|failures?|please|pls))*\W*$`,
  ),
  broken: orAbroad(
    anyPhrase(
      raw`${not} (?:\w+ ){0,3}?work(?:s|ing|ed)?\b(?! on\b)|${doesNot} ${hedge}(?:${functions})`,
      /I (?:still )?(?:don'?t|do not|can'?t|cannot) (?:even )?see (?!why|how|a (?:reason|need|point))/,
      // The fault is still there.
      raw`still (?:\w+ ){0,2}?(?:${not}(?! sure)|no\b|nothing|the same|there\b|fail|broken|wrong|get(?:s|ting)?\b|see(?:ing)?\b|show)`,
      /(?<!(?:I|we|you|can|should|could|must|will|to|but|while) )still (?!needs?|wants?|has to|applies|works)(?:\w+s|\w+ing|an?)\b/,
      /(?:^|(?:is|are|'s|it|did) )still (?!ok|fine|good|valid|relevant|the case|open|true|work|pass|in progress|want|need|left|to do)/,
      /same (?:problem|issue|result|thing happen|as before)|(?:issue|problem|error|bug) (?:persists|remains|is back)|not (?:yet )?(?:fixed|solved)/,
      // Nothing changed, or something went away.
      /^no (?:change|improvement)\b|^(?:\w+ looks? |the )?(?:the )?(?:same|identical)\W*$|no (?:effect|difference|luck)\b/,
      /nothing (?:\w+ )?(?:happen|chang|show|appear|load|arriv|work|comes)|(?:does|did) nothing/,
      /stopped \w+ing|made (?:it|things) worse|(?:we|you|I) (?:\w+ )?lost\b|disappear(?:s|ed)\b|(?:is|are) (?:now )?gone\b/,
      // It looks wrong, or gives an error.
      /(?:is|are|'s|looks?|seems?|was|got|now|all) (?:\w+ )?(?:broken|wrong|incorrect|worse|stuck|blank|garbled|misaligned|messed up|cut off|failing|crashing)\b/,
      /(?:it|this|that|you|which|change|fix|app|page|server|script|\w+ing) (?:\w+ )?(?:broke|crashe[sd]|fails|failed|hangs|freezes)\b/,
      /^(?:\S+ ){1,3}(?:failed|fails)(?:[,.!]|$)|I expected [^.]{0,80}\b(?:but|got)/,
      /(?:same|another|new|different) (?:error|failure|crash|exception)\b(?! (?:handl|messag|type|class|code|format))/,
      /(?:^|(?:I|we|I'm|I am|now|keep) (?:\w+ )?)(?:get|got|see|hit|receiv|encounter|facing)\w* (?:\w+ ){0,3}?(?:error|exception|crash|failure|[45]\d\d\b|blank|nothing)/,
    ),
    'n(?:o|ão|on) fun[cz]iona|sigue (?:fallando|igual)|continua (?:igual|dando)|ne (?:marche|fonctionne) (?:toujours )?(?:pas|plus)',
    '(?:funktioniert|geht) (?:immer noch |leider )?nicht|werkt niet|nie działa|не работает',
    '不工作|不起作用|还是(?:不|没|一样|有问题)|不对|不行|失败了|报错|没有生效',
    '動かない|動きません|エラーが|直ってい?ない|안 ?돼|안 ?됩니다|에러가|오류가',
  ),
  'not-as-asked': anyPhrase(
    /not (?:quite |really |exactly )?what I|I (?:didn'?t|did not|never) (?:ask|want|say|tell|mean)/,
    /I (?:asked|told) (?:you|for)|I (?:\w+ )?(?:said|meant(?! to))\b|I(?: was|'?m| am) (?:talking about|referring to)/,
    /wrong (?:file|place|one|branch|approach|thing)|^(?:no\W+|please )?(?:revert|undo|roll back)(?: (?:that|this|it|those)\b|\W*$)/,
    /you (?:\w+ )?(?:forgot|missed|messed|ignored|skipped|misunderstood|misread|removed|deleted|overwrote|didn'?t|did not|haven'?t)\b/,
    /why (?:did|would) you (?:\w+ )?(?:remove|delete|drop|revert|overwrite|break|skip|ignore|touch|change)\b/,
    /^(?:it|that|they) should (?:[^.]{0,60}, not \w|not\b)|^not .{1,60}\bbut\b|(?:was|were|is|'s|are) supposed to/,
    /(?:is|are|'s|was) (?:\w+ )?(?:just|only|all) (?:an? )?(?:fake|mock|simulat|stub|hard-?coded|canned|made.up)/,
  ),
}

/** A word that could name a symptom, and could as well be part of a request. */
export const symptom = anyPhrase(
  raw`(?:${not}|nothing|none|no \w+|zero|empty|missing|(?<!^)instead of|twice|forever|again\W*$|NaN)\b`,
  /(?:wrong|bad|ugly|weird|odd|strange|invalid|unexpected|ignored|slow|stale|too \w+|is back|behind|[45]\d\d)\b/,
  /even (?:after|though|when|with)\b|whatever|regardless|errors?(?! (?:page|handl|messag|state|code))/,
  /duplicat|overlap|overflow|flicker|vanish|jump|tim(?:es|ing|ed) out|fail|crash|cut off|truncat|garbl|leak/,
)

export const challenges = anyPhrase(
  /^(?:\w+, )?(?:are you sure|is (?:this|that|it) (?:even |actually )?real|how come|where did)\b|^(?:nope|wrong)\W*$/,
  /^(?:\w+, )?(?:why (?:is|are|does|do I|am I|did)|where (?:is|are))\b.{0,80}\b(?:now|not|so|still|here|empty|missing|null|zero|negative|fail\w*)\b/,
)

/** A pasted code review speaks of what could go wrong, and not of what the user met. */
export const review = anyPhrase(
  /^(?:(?:severity|priority): \w+|\w+ (?:severity|priority))$|^(?:nit|suggestion|suggested change)(?::|$)/,
  /(?:will|would|could|can|may) (?:cause|lead to|result in)\b.*\bconsider \w+ing/,
)

export const movesOn = anyPhrase(
  /(?:next|another|separate|unrelated|different|new) (?:bug|issue|task|thing|ticket|topic|feature)\b|^next\b|moving on/,
  /^unrelated|^separately|ha(?:s|ve) always|since last (?:week|month|year)/,
)

/** What comes before a fault that is imagined, forbidden, asked about or told in passing, and so has not been reported. */
export const unreported = anyPhrase(
  /^(?:\w+,? )?(?:if|what if|in case|suppose|whenever|when (?:an?|any)|unless)\b/,
  /^(?:\w+,? )?(?:add|write|create|implement|handle|raise|throw|catch|return|show|log|explain)\b(?! (?:is|was|fail|doesn))/,
  /^(?:\w+,? )?(?<!I )(?:never|don'?t|do not|always)\b/,
  /(?:what (?:happens|would|should)|in case|so (?:that|it|we|they)|make sure|ensure|whether|would|I guess|I wonder)\b/,
  /if (?:it|the|an?|that|this|there|they|any\w*|some\w*)\b|(?:for|of|all|any) \w+s (?:that|which|who)\b/,
  /^(?:does|will|is|can) (?:it|this|that)\b|\b(?:can|could) you (?:check|see|confirm)\b/,
  /(?:remove|drop|delete|disable|get rid of)\b.{0,120}(?:,|\bsince|\bbecause|\bas) (?:it|they|that)\b|(?:noticed|back) when\b/,
)
