/** The set phrases in which users find fault. Each group's examples are in its test. */
import { anyOf, anyPhrase } from './prose.ts'

const not = String.raw`(?:(?:does|do|did|is|are|was|were|has|have|wo|ca)n'?t|not|never|cannot|no longer)`
const doesNot = String.raw`(?:(?:does|did|is|are|was)n'?t|(?:does|did|is|are|'s|still|it) not|(?<!to )never|(?<!^)don'?t)`
const hedge = '(?:seem to |appear to |even |actually |really |being |getting |get |be )*'
/** What working software does, by the start of the word. */
const functions = [
  'load|show|appear|render|display|visible|scroll|refresh|open|clos',
  'start|compil|build|pass|run|connect|respond|fir(?:e|ing)|trigger|called|happen',
  'sav|persist|updat|written|stored|arriv|receiv|sent|send|return|chang|appl(?:y|i)',
  String.raw`fix|help|pick|check|match|find|found|recogni[sz]|tak(?:e|ing) effect|do(?:ing)? anything|(?:there|right|correct|good)\b`,
].join('|')
const check = String.raw`(?:CI|builds?|pipeline|tests?|specs?|checks?|lint\w*|type-?check\w*|workflow)`

const doesNotWork = anyPhrase(
  String.raw`${not} (?:\w+ ){0,3}?work(?:s|ing|ed)?\b(?! on\b)`,
  String.raw`${doesNot} ${hedge}(?:${functions})`,
  /won'?t (?:even )?(?:load|start|compile|build|open|run|launch|boot|let me)/,
  /could(?: not|n't) be (?:run|started|built|loaded|opened|found)|^can'?t \w+|only works/,
  /I (?:still )?(?:don'?t|do not|can'?t|cannot) (?:even )?see (?!why|how|a (?:reason|need|point))/,
  /I (?:still )?(?:can'?t|cannot) (?:even )?(?:log ?in|click|open|scroll|connect|access|find the)/,
)

const persists = anyPhrase(
  String.raw`still (?:\w+ ){0,2}?(?:${not}(?! sure)|no\b|nothing|the same|there\b)`,
  /still (?:\w+ ){0,2}?(?:fail|broken|crash|hang|wrong|error|missing|empty|blank|red\b|stuck|slow|off\b)/,
  /still (?:\w+ ){0,2}?(?:get(?:s|ting)?\b|see(?:ing)?\b|show|happen|return|throw|say|appear|occur|ha(?:s|ve) the)/,
  /^still\b(?! (?:need|want|to do))|(?<!can |should )did still\b|there(?:'s| is| are) still\b/,
  /(?<!(?:I|we|you|can|should|could|must|will|to|but|while) )still (?!needs?|wants?|has to|applies|works)(?:\w+s|\w+ing|an?)\b/,
  /(?:is|are|'s|it) still (?!ok|fine|good|valid|relevant|the case|open|true|work|pass|in progress|want|need|left|to do)/,
  /same (?:problem|issue|result|thing happen|as before)|(?:issue|problem|error|bug) (?:persists|remains|is back)/,
  /not (?:yet )?(?:fixed|solved|resolved)|didn'?t do (?:it|the trick)|^not quite/,
)

const unchanged = anyPhrase(
  /^no (?:change|improvement)\b|^(?:the )?same\W*$|no (?:effect|difference|luck|dice|joy)\b|any effect/,
  /^(?:\w+ )?(?:looks?|is|behaves) (?:exactly |just )?(?:the same|identical|like before)\W*$/,
  /nothing (?:\w+ )?(?:happen|chang|show|appear|load|arriv|work|comes)|(?:does|did) nothing/,
)

const wentAway = anyPhrase(
  /(?<!(?:we|I|it's|is|are) )no longer (?!need|want|use|relevant|necessary|requir|support|fail|crash|an? )\w+/,
  /stopped \w+ing|made (?:it|things) worse|(?:we|you|I) (?:\w+ )?lost\b|disappear(?:s|ed)\b|(?:is|are) (?:now )?gone\b/,
)

const looksWrong = anyPhrase(
  /(?:is|are|'s|looks?|seems?|was|got|now|all|completely|totally) (?:\w+ )?(?:broken|wrong|incorrect|worse|stuck)\b/,
  /(?:is|are|'s|looks?|seems?|was|got) (?:\w+ )?(?:blank|garbled|misaligned|messed up|cut off|failing|crashing)\b/,
  /(?:something is|(?:is|are) (?:way|a bit|slightly)|looks?|seems?|feels?) (?:\w+ )?off\b|went wrong/,
  /(?:turns|comes) (?:out|back|up) (?:empty|blank|wrong)|(?:white|blank|black) (?:screen|page)/,
  /I expected [^.]{0,80}\b(?:but|got)|should (?:be|have|show)\b[^.]{0,80}\bbut (?:it|I|is|they|the)/,
)

const errors = anyPhrase(
  /(?:it|this|that|you|which|change|fix|app|page|server|script|\w+ing) (?:\w+ )?(?:broke|crashe[sd]|fails|failed)\b/,
  /(?:it|this|that|app|page|server|script|\w+ing) (?:\w+ )?(?:hangs|freezes|errors out|errored|segfaults|times out|die[sd])\b/,
  /^(?:\S+ ){1,3}(?:failed|fails)(?:[,.!]|$)/,
  /bl(?:ows|ew) up|falls over|(?:not found|[45]\d\d) error\W*$|^(?:getting|got) (?:\w+ ){0,3}?error|now I(?:'m| am)? get/,
  /(?:same|another|new|different) (?:error|failure|crash|exception)\b(?! (?:handl|messag|type|class|code|format))/,
  /(?:I|we|I'm|I am|now|keep) (?:\w+ )?(?:get|got|see|hit|receiv|encounter|facing)\w* (?:\w+ ){0,3}?(?:error|exception|crash|failure|[45]\d\d\b|blank|nothing)/,
  /(?:returns?|gives?|throws?|responds with) (?:me )?(?:an? )?(?:[45]\d\d|error|exception)(?= ?(?:now|when|on|for|again|[.:!]|$))/,
  /^(?!fix|add|show|handle|log)(?:there (?:are|is) |I have )?(?:\w+ ){0,2}(?:errors|an? (?:\w+ )?(?:error|bug))(?: in\b| on\b| when\b|:|\W*$)/,
)

/** One of the project's own checks is red, or is to be mended. */
export const failingCheck = anyPhrase(
  String.raw`${check}\W{1,3}(?:\w+ ){0,3}?(?:fail(?:s|ed|ing|ures?)?\b|broke|red\b)`,
  String.raw`(?<!(?:an?|write|add) )(?:failing|failed|broken|red) (?:\w+ )?${check}\b`,
  String.raw`(?:fix|mend|address|resolve) (?:the |all )*(?:issues|errors|failures) (?:in|from|of) .{0,20}\b${check}\b`,
  String.raw`^(?:\w+,? ){0,3}(?:fix|mend|repair) (?:the |this |that |these |those )?${check}(?: (?:errors?|issues?|failures?|please|pls))*\W*$`,
)

const brokenInOtherLanguages = anyOf(
  /[Nn](?:o|ão) funciona|[Ss]igue (?:fallando|igual)|[Cc]ontinua (?:igual|dando)|[Nn]on funziona/,
  /[Tt]oujours pareil|ne (?:marche|fonctionne) (?:toujours )?(?:pas|plus)/,
  /(?:[Ff]unktioniert|[Gg]eht) (?:immer noch |leider )?nicht|[Ww]erkt niet|[Nn]ie działa|[Нн]е работает/,
  /不工作|不起作用|还是(?:不|没|一样|有问题)|不对|不行|失败了|报错|没有生效/,
  /動かない|動きません|エラーが|直ってい?ない|안 ?돼|안 ?됩니다|에러가|오류가/,
)

export const broken = [doesNotWork, persists, unchanged, wentAway, looksWrong, errors, brokenInOtherLanguages]

const misunderstood = anyPhrase(
  /not (?:quite |really |exactly )?what I|I (?:didn'?t|did not|never) (?:ask|want|say|tell|mean)/,
  /I (?:asked|told) (?:you|for)|I (?:\w+ )?(?:said|meant(?! to))\b|I(?: was|'?m| am) (?:talking about|referring to)/,
  /^no\W{1,3}(?:the other|I mean|not )|^(?:no|nope)\W{1,3}(?:\w+ )?(?:revert|undo|that'?s not|not that|wrong)/,
  /wrong (?:file|place|one|branch|approach|thing)|^(?:please )?(?:revert|undo|roll back)(?: (?:that|this|it|those)\b|\W*$)/,
)

const blamesAgent = anyPhrase(
  /you (?:\w+ )?(?:forgot|missed|messed|ignored|skipped|misunderstood|misread|removed|deleted|overwrote)\b/,
  /you (?:\w+ )?(?:didn'?t|did not|haven'?t|have not|shouldn'?t have|should have \w+(?:ed|en))\b/,
  /why (?:did|would) you (?:\w+ )?(?:remove|delete|drop|revert|overwrite|break|skip|ignore|touch|change)\b/,
)

const shouldBeOtherwise = anyPhrase(
  /^(?:it|that|they) should (?:[^.]{0,60}, not \w|not\b)|^not .{1,60}\bbut\b/,
  /should(?:n'?t| not) (?:have )?(?:be|been) \w+ed\b|(?:was|were|is|'s|are) supposed to/,
)

const faked = anyPhrase(
  /(?:is|are|'s|was) (?:\w+ )?(?:just|only|all) (?:an? )?(?:fake|mock|simulat|stub|hard-?coded|canned|made.up)/,
  /(?:only|just) (?:prints|pretends|simulates)/,
)

export const notAsAsked = [misunderstood, blamesAgent, shouldBeOtherwise, faked]

export const duplicate = anyPhrase(
  /(?:we|repo\w*|project|codebase)(?:'ve)? already (?:have|has|had|got|ships?|uses?)\b(?! (?:\w+ )?(?:test|doc|an? (?:PR|issue|branch)|that covered|committed|pushed))/,
  /^there(?:'s| is) already an?\b|already (?:exists?|does|provides|handles|covers|implements|comes with)/,
  /(?:does|provides|handles|covers|exists|(?:we|project|repo) (?:have|has))\b[^.]{0,25}\balready\b/,
  /re-?invent|you (?:\w+ )?(?:rolled|wrote|built|made) your own|(?:you|that|this) (?:\w+ )?(?:duplicate[sd]|re-?implement(?:s|ed))/,
  /(?:that|this)(?:'s| is) what \S+ (?:\w+ )?(?:is for|does)|(?:should have|could have|were meant to) (?:just )?(?:re)?used/,
  /why [^.]{0,50}(?:a second|your own|from scratch|another one|a new one)/,
  /why (?:not|didn'?t you|aren'?t (?:you|we)) (?:just )?(?:re)?us(?:e|ing) (?:the existing|our)/,
)

/** A word that could name a symptom, and could as well be part of a request. */
export const symptom = anyPhrase(
  String.raw`(?:${not}|nothing|none|no \w+|zero|empty|missing|(?<!^)instead of|twice|forever|again\W*$|NaN)\b`,
  /(?:wrong|bad|ugly|weird|odd|strange|invalid|unexpected|ignored|slow|stale|too \w+|is back|behind|[45]\d\d)\b/,
  /even (?:after|though|when|with)\b|whatever|regardless|errors?(?! (?:page|handl|messag|state|code))/,
  /duplicat|overlap|overflow|flicker|vanish|jump|tim(?:es|ing|ed) out|fail|crash|cut off|truncat|garbl|leak/,
)

const foreignSymptoms = [
  'nicht|keine?|kaputt|falsch|Fehler|leer|niet|nie',
  'sigue|mal|falla|não|continua|errado|erro|pas|toujours|erreur|non',
  'не|нет|опять|снова|ошибка',
].join('|')
export const symptomInOtherLanguages = new RegExp(
  String.raw`(?<!\p{L})(?:${foreignSymptoms})(?!\p{L})|[不没]|错误|还是|ない|ません|エラー|안 |않|에러|오류`,
  'iu',
)

export const challenges = anyPhrase(
  /^(?:\w+, )?(?:are you sure|is (?:this|that|it) (?:even |actually )?real|how come|where did)\b|^(?:nope|wrong)\W*$/,
  /^(?:\w+, )?(?:why (?:is|are|does|do I|am I|did)|where (?:is|are))\b.{0,80}\b(?:now|still|here|empty|missing|null|zero|negative|fail\w*)\b/,
  /^(?:\w+, )?why (?:is|are|does|do I|am I|did) (?:\S+ ){1,3}not\b(?! an?\b)|^why can'?t I/,
  /^(?:[\w ]{1,30}, )?why (?:is|are|does|do) .{0,60}\b(?:like (?:this|that)|(?:so|this|that) (?:big|small|slow|wide|long|dark))\b/,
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

/** What comes before a fault that is imagined, forbidden or asked about, and so has not been reported. */
export const imagined = anyPhrase(
  /^(?:\w+,? )?(?:if(?![^,]{0,40}, why)|what if|in case|suppose|whenever|when (?:an?|any)|unless)\b/,
  /^(?:\w+,? )?(?:add|write|create|implement|handle|raise|throw|catch|return|show|log|explain)\b(?! (?:is|was|fail|doesn))/,
  /^(?:\w+,? )?(?<!I )(?:never|don'?t|do not|always)\b/,
  /(?:what (?:happens|would|should)|in case|so (?:that|it|we|they)|make sure|ensure|whether|would|I guess|I wonder)\b/,
  /if (?:it|the|an?|that|this|there|they|any\w*|some\w*)\b|(?:for|of|all|any) \w+s (?:that|which|who)\b/,
  /^(?:does|will|is|can) (?:it|this|that)\b|\b(?:can|could) you (?:check|see|confirm)\b/,
)

/** What comes before a fault that is only the reason for being rid of something, or the time at which something happened. */
export const inPassing = anyPhrase(
  /(?:remove|drop|delete|disable|get rid of)\b.{0,120}(?:,|\bsince|\bbecause|\bas) (?:it|they|that)\b/,
  /(?:noticed|remember|earlier|back) when\b/,
)
