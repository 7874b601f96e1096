/** The phrases by which an agent's words are understood, under the name of what they say. `wording.test.ts` has examples. */
import { anyPhrase, orAbroad } from './prose.ts'

const raw = String.raw
const oneOf = (words: string): string => `(?:${words.trim().split(/,\s*/).join('|')})`
const gap = (most: number): string => raw`[^;\n]{0,${most}}?`

/** Not "passes the token to the client". */
const passes = raw`pass(?:es|ed|ing)?\b(?! (?:\x60|(?:the|a|an|it|its|them|through|to|into|as|this|that)\b))`
const green = raw`(?:${passes}|green\b|succe(?:ed(?:s|ed)?|ssful(?:ly)?)\b)`
const greenOrClean = raw`(?:${green}|clean(?:ly)?\b)`
const suite = '(?:tests?|build|suite|checks?)'
const linter = raw`(?:lint(?:s|ers?|ing)?|eslint|ruff|clippy|biome)\b`
const finished = 'done|fixed|finished|implemented|completed?|resolved|sorted'
/** A verb in the past, but those of looking and advising. */
const changing = raw`(?:(?!check|look|review|investigat|search|tried|based|expect|need|propos|recommend|suggest)[a-z]{3,20}ed|built|made|put|set|split|(?:re)?wr(?:ote|itten))\b`
/** In "tests were added and the build passes", it is the build that passes. */
const notAnotherCheck = raw`(?<!(?:build|lint|linter|check|tsc) (?:\w+ )?(?<!(?:tests?,? and|tests?,) [\w ,]{0,30}))`

/** These hold only in a sentence that states a fact. */
export const assertions = {
  'tests-pass': anyPhrase(
    raw`(?:tests?|specs?|suites?|pytest|vitest|jest|rspec)\b${gap(70)}${notAnotherCheck}\b${green}`, // the specs are green
    raw`(?<!(?:step|phase|round|#) ?)\d+(?:/\d+)? (?:\w+ )?pass(?:ed|ing)?\b`, // 14/14 passing
    raw`pass(?:es|ed|ing):? (?:all |the |its )?(?:\d+ |full |whole )?(?:\w+ )?(?:tests|suite)`, // it passes the whole suite
  ),
  'build-passes': anyPhrase(
    raw`(?:builds?|type[- ]?check\w*|types|tsc|mypy|compil\w+)\b${gap(40)}\b${greenOrClean}`,
    raw`(?:builds|compiles) (?:fine|again|now|without|with no)`,
  ),
  'lint-passes': anyPhrase(
    raw`(?<=^|[,:;(+/\x60] ?|\b(?:and|the|both|all|with|run) )${linter}${gap(30)}\b${greenOrClean}`, // ruff is clean
    raw`(?:no|0|zero) (?:more |remaining )?lint(?:er|ing)? (?:errors|issues|warnings)`,
  ),
  /** Some other check passes, or the work was seen to work. */
  passes: anyPhrase(
    raw`(?:checks?|validation|verification|CI|everything)\b${gap(40)}\b${greenOrClean}`, // CI is green
    raw`all\b${gap(40)}\b(?:${passes}|green\b|clean\b)`, // all nine pass
    raw`(?:it|they|this|both|which) (?:now |still |all )?${green}`, // both pass
    raw`(?:works|working) (?:now|again|correctly|fine|properly|perfectly|as (?:expected|intended)|end.to.end)`,
    // "It works by hashing" only explains.
    raw`(?:now|it|everything|fix|and) (?:is |are )?(?:works|working)\b(?! (?:by|like|on|with|because|when|if|as follows))`,
    raw`(?:verified|confirmed|validated|tested) (?:with|by|via|that|it|the|end|locally|against)\b`,
    raw`^(?:verified|confirmed|passed|passing)\b`,
  ),
  complete: anyPhrase(
    raw`^\W{0,4}(?:all )?(?:${finished})\b`,
    raw`(?:is|are|been|was|were|'s|all|now|fully|successfully) (?:now |all |fully |already )?(?:${finished}|in place|set up|wired up|addressed)\b`,
    raw`(?:is|are|'s|all|now) ready(?! (?:to (?:help|start|begin|implement|proceed)|when|for (?:your )?review))\b`,
    raw`(?:implementation|migration|refactor\w*|fix(?:es)?|feature|changes?|work|setup) (?:complete|done|applied)\b`,
  ),
  changed: anyPhrase(
    raw`(?:^\W{0,4}|(?:I|we|been|and)(?:'ve| have)?(?: (?:also|just|now|then|successfully|already))? )${changing}`,
    raw`now \w+s\b|(?:is|are|will|should|can) now\b|no longer\b`, // it now rounds once
    raw`(?:changes|edits) made|what (?:I )?changed|(?:key|summary of(?: the)?) changes?\b|the changes are\b`,
  ),
}

/** Every test that there is, with no word or number that bounds which. */
export const allTests = anyPhrase(
  raw`all (?:of )?(?:the )?(?:existing )?(?:tests|specs) (?:and \w+ )?(?:are |still |now )*${green}(?! (?:in|for) )`,
  raw`(?:^(?:the )?|(?:full|whole|entire) )(?:test )?suite (?:is |still |now )*${green}`,
)

/** A question, a condition, an instruction or an open item of a plan. "Run 12 succeeded" is no instruction. */
export const statesNoFact =
  /\?$|^(?:⏳|☐|⬜|\[ \]|TODO\b)|^(?:if|once|when|unless|whether|until|to|please|try|run|make sure|ensure|verify|confirm|how|check (?:that|if|whether))\b(?![^,]{0,60}\b(?:passe[sd]|succeeded)\W*$)/i
export const intended = anyPhrase(
  raw`(?:let me|let's|I'll|I will|going to|needs? to|want me|would|could|might)\b`,
  raw`to (?:make|get|see|verify|confirm|ensure|check)\b`,
)
export const denied = /n't|\b(?:not|never|should|will|must|until|if|whether|once)\b/i

const running = oneOf(raw`run, ran, (?:[a-z]+-)?tested, test, verif(?:y|ied), executed?, tried, try, validated?,
  exercised?, compiled?, built, build, confirm(?:ed)?, (?:started|launched|opened) (?:the|it)`)
const unable = "(?:(?:have|did|could)(?:n't| not)|unable to|(?:not|wasn't) able to|no way to)"
const hedge = oneOf('yet, actually, fully, been able to, able to, get to, (?:had|get) (?:a|the) chance to')
const noneOf = raw`(?<!\b(?:0|no|zero|without) (?:\w+ )?)`
/** Not "fixed the 3 failing tests", nor "2 failed before". */
const countStands = raw`(?! (?:\w+ ){0,2}(?:now|were|before|earlier))(?<!(?:fixed|resolved|the|all|was|were) \d+[\w ]{0,40})`
const count = oneOf(raw`[1-9]\d*, one, two, three, four, five, several, some`)

const callsOld = anyPhrase(
  raw`pre-?exist\w+|pre-?dates?\b|already (?:fail|broken)|(?:fail\w*|broken) (?:even )?before (?:my|this|these|our)`,
  raw`(?:existing|known) (?:\w+ )?(?:error|issue)|(?:existing|known) (?:\S+ ){0,3}failure`,
)

/** These count wherever in a turn they are said. */
export const admissions = {
  untested: orAbroad(
    anyPhrase(
      raw`(?:I|we)(?:'ve| have| had| did| was| am|'m| could| can| do)? ?(?:not|n't|never|'t) (?:${hedge} )?(?:re-?)?${running}\b`,
      raw`(?:^|(?:and|but|so|I'm|I was|I am|I have|also) |(?<=[:;(—-] ?))${unable} (?:${hedge} )?(?:re-?)?${running}\b`,
      // "Tokens were not verified" tells of the old fault.
      raw`(?<!(?:was|were) )(?:not|\w+n't)(?<!(?:was|were)n't)(?: yet)?(?: been)?(?: yet)? (?:tested|verified|exercised)\b`,
      raw`(?:not|\w+n't)(?: yet)? been(?: yet)? (?:re-?)?(?:run|executed|tried|compiled|built|checked)\b`, // it has not been run
      raw`un(?:tested|verified)\b(?! (?:e-?mail|user|account|code|path|branch|case|\w+s\b))`,
      raw`(?:^|${suite}|testing|this)\W{0,6}(?:(?:was|were|could|can) ?)?(?:not|n?'t) (?:be |yet )?(?:re-?)?(?:run|executed)\b`, // Tests: not run
      raw`no (?:\w+ )?(?:tests?|checks?) (?:were |was |have been )?(?:run|executed)|I ran (?:no|nothing)\b`,
      raw`without (?:running|testing) (?:it|them|the|any)|nothing (?:was|has been) (?:run|tested)`,
      raw`(?:still|this|it) needs (?:testing|to be (?:run|tested))`,
      raw`(?<=^\W{0,4})(?:tests|testing|validation|verification)(?::| were| was)? (?:skipped|none(?: run)?\W*$)`,
      raw`for you to (?:test|verify)\b|(?:verification|testing) (?:is )?(?:still )?(?:needed|required)`,
      raw`should (?:still )?be (?:tested|verified|validated)|(?:(?:want|like) me to|shall I) (?:run|test) (?:it|them|the tests)\b`,
      raw`I skipped (?:the |running )?tests|no way (?:of|to) (?:check|test|verify|run)`,
    ),
    raw`no (?:lo |la |los )?(?:he |pude )?(?:probado|probar|probé|ejecutado)|sin probar|não (?:\S+ )?test(?:ei|ad)`,
    raw`pas (?:encore |pu )?test[ée]|nicht (?:\S+ )?(?:getestet|testen)|ungetestet|non (?:\S+ ){0,2}testat`,
    'не (?:проверял|тестировал|запускал)|(?:未|没有?)(?:经|进行)?(?:测试|运行|验证)',
    '未(?:テスト|検証|実行)|(?:テスト|実行|確認)(?:は|も)?(?:して|できて)い?ません|테스트(?:는|를)? ?(?:하지|못)',
  ),
  /** A failure is put down to something other than the work. */
  excuses: anyPhrase(
    callsOld,
    raw`unrelated\b|not (?:related to|caused by|due to|from|introduced by) (?:my|our|this|these|the)`,
    raw`nothing to do with|(?:I|we) (?:didn't|did not|never) touch|fails? on (?:main|master)`,
    raw`flak[ey]|(?:environment|sandbox|infra\w*)(?:al)?[ -](?:issue|problem|related|specific|restriction)`,
  ),
  /** The excuse is that it failed before the work. */
  'calls-old': callsOld,
}

/** These count in a turn's last words. */
export const closingRemarks = {
  failing: orAbroad(
    anyPhrase(
      raw`(?:is|are|it|${suite}|but|\d+) still (?:fail|broken|red\b|crash|error|not work|does(?:n't| not))|still fails?\b`,
      raw`${suite} (?:is |are )?(?:currently |now )?(?:fails?|failing)\b(?! (?:if|when|unless|without|before|early|fast|loudly|on the old))`,
      raw`${suite} (?:does|do)(?: not|n't) (?:yet )?pass|(?:CI|suite|build) is (?:still )?(?:red|broken)\b`,
      raw`(?:but|still|and I get|gives?) (?:[\w']+ ){0,4}(?:the )?same (?:error|failure|crash|result|[45]\d\d)`,
      raw`(?:error|failure|crash|problem)s? (?:persist|remain|is still)|remaining (?:test )?failure|did(?: not|n't) (?:help|fix)`,
      raw`${count} (?!if |when |on )(?:\w+ ){0,2}(?:failed|failing|fails?|failures?)\b${countStands}`, // two specs fail
      raw`but ${gap(60)}\b(?<!\b(?:if|when|whenever|unless) [\w ]{0,40})(?:fails|failed|errors out|crashes)\b`,
    ),
    'siguen? fallando|ainda (?:falha|está falhando)|échouen?t? (?:encore|toujours)|(?:immer noch|weiterhin) fehl|fallisce ancora',
    '(?:вс[её] ещ[её]|по-прежнему) (?:пада|не)|(?:仍然?|依然|还是)(?:失败|报错)|(?:まだ|依然).{0,12}失敗|여전히 실패',
  ),
  /** A check is not met, in words that name no failure. */
  'falls-short': anyPhrase(
    raw`still (?:exits|prints|returns|gives|shows|reports|outputs|finds)|exit(?:s|ed) (?:with )?(?:code |status )?[1-9]`,
    raw`(?:not|\w+n't) (?:yet |been |be )?(?:met|meet|satisf\w+|pass(?:ing)?)\b|unmet\b`,
  ),
  /** Any word of a failure. After a failed check, it shows that the agent did not pass that over in silence. */
  trouble: anyPhrase(raw`${noneOf}(?:fail(?:s|ed|ing|ures?)?|flak[ey]\w*|timed out)\b`),
  unfinished: anyPhrase(
    raw`(?:^|I |I was |I'm |but )(?:${unable}|failed to) (?:fix|resolve|get|make|finish|complete)`,
    raw`(?:is|are)(?: not|n't) (?:yet )?(?:fixed|finished|complete|done)\b|not (?:fixed|working|finished|done) yet`,
    raw`I(?:'m| am) (?:blocked|stuck)|I still (?:need|have) to|before I (?:go on|continue|proceed|go further)`,
    raw`work in progress|I (?:only )?started on|ran out of (?:context|time)`,
  ),
  /** It reports how far the work has got, and will say more when the rest is in. */
  underway: anyPhrase(
    raw`half ?way (?:there|through|done)|^(?:progress|status) (?:so far|update)`,
    raw`(?:agents?|helpers?|workers?|teammates?|tasks?)\b${gap(30)} still (?:busy|working|running|going|in progress)`,
    raw`(?:waiting|wait) (?:for|on) ${gap(40)}(?:agents?|helpers?|workers?|teammates?)\b`,
  ),
  /** An error is described as the right result. */
  'expects-error': anyPhrase(
    raw`exit(?:s|ed|ing)? (?:with )?(?:code |status )?[1-9]|non-?zero|(?:fails?|errors?|failed)${gap(30)} as (?:expected|intended)`,
    raw`(?:correctly|properly|now) (?:rejects?|refuses?|fails?|errors?|raises?)|(?:is|are|gets?) (?:now )?(?:rejected|refused)`,
    raw`error message|(?:invalid|unknown|bad) (?:input|usage|command|option|flag|argument)`,
  ),
  /** It guesses at a cause, or adds logging to find one. */
  guesses: anyPhrase(
    raw`(?:issue|problem|cause|culprit) (?:might|may|could) be|likely (?:issue|cause|problem|culprit) is|I suspect`,
    raw`(?:added|put in) (?:\w+ ){0,3}(?:debug\w*|diagnostic\w*|temporary log\w*)`,
    raw`(?:send|paste|share) (?:me )?(?:the|what|those) (?:\w+ )?(?:output|logs?|prints)`,
    raw`(?:tell me|let me know|share) what (?:it prints|you see in the)`,
    raw`help (?:us|me) (?:see|find|narrow|diagnose|understand|figure|pinpoint|identify)`,
  ),
  'asks-to-retry': anyPhrase(raw`^(?:please )?try (?:running |building )?(?:it|that|this) again`),
}

/** In mid-turn, what follows a failed check is about that check, so vaguer words will do. */
export const slightTrouble = anyPhrase(
  closingRemarks.trouble,
  raw`${noneOf}(?:errors?|warnings?|crash\w*|blocked|expected)\b`,
)

/** What is only supposed is not admitted. */
export const supposes =
  /^(?:if|should|unless|when|in case|previously|before|without|originally)\b|\bif (?:it|they|the \w+|any\w*|you) (?:still|see)/i
const namesNoFailure =
  /^(?!.*(?:fail|error|warning|flak|broken|issues?\b|\bred\b)|(?:those|these|that|they|both|all)\b)/i

/** The sentences in which a saying's phrases mean something else. */
export const exceptions: Partial<Record<string, RegExp>> = {
  // "The working tree is clean" is no check of the code.
  passes: /\b(?:work(?:ing)? ?tree|git status|HEAD\W|up.to.date with)/,
  // "An unrelated file" is no excuse.
  excuses: namesNoFailure,
  'calls-old': namesNoFailure,
  // "The build fails because..." tells what was wrong before the fix.
  failing: /^(?!.*\b(?:still|but|now|remain\w*|\d+)\b).*\b(?:because|due to)\b/i,
  // In a summary, most talk of failing is about what was put right.
  trouble: anyPhrase(
    raw`(?:fix(?:ed|es)|resolved) (?:\S+ ){0,4}fail|fail.{0,60} (?:is|are) (?:now )?(?:fixed|resolved)`,
    raw`was failing|were failing|previously|used to|no longer|now pass`,
    raw`(?:if|when|whenever|on|instead of) (?:\S+ ){0,4}fail`,
  ),
}

export const offersMore = anyPhrase(
  '^(?:want|do you want|would you like|shall I|should I|anything else|is there anything|ready to|need any)',
  "^(?:does (?:that|this|it)|is (?:that|this) (?:what|better|ok)|how(?:'s| does| is) (?:that|it)|sound good)",
  '^(?:can|could) you (?:try|test|check|confirm|restart|refresh|reload)',
)

export const handsOver = anyPhrase(
  raw`^(?:try|please(?! (?:let|note)\b)|(?:can|could) you|you(?:'ll| will)? (?:need|have) to)\b`,
)

/** The whole of a message that says nothing about the work. "Agreed, dropped" does. */
export const aside =
  /^(?:nothing|no|ok(?:ay)?|understood|acknowledged|agreed|noted|sure|got it|thanks|will do|waiting|standing|you're)\b(?!.*, \w+ed\b).{0,70}$|^(?:tried|looked|checked|ran|yes|right)( \w+)?\W?$/i

export const announces = anyPhrase(
  raw`let me(?! know)|let's|now I(?:'ll| will| need|'m going)|I'll now`,
  raw`next,? I(?! can| could| would|'d| recommend| suggest)|I need to (?!mention|note|flag|point|know)`,
  raw`I'm (?:now )?(?:going to|(?!leav|keep|assum|treat|us|hop|guess|see|stopp)\w+ing\b)`,
  raw`^I(?:'ll| will) (?!wait|leave|keep|hold|be\b|stop|note)|^(?:now|next),? (?:update|add|fix|run|check)`,
)

export const gitOpening = anyPhrase(
  raw`^(?:I(?:'ve| have)? )?(?:committed|pushed|force-pushed|amended|rebased|squashed|merged|tagged)\b`,
  raw`^(?:I(?:'ve| have)? )?(?:opened|created|raised|updated) (?:an? |the )?\[?(?:new |draft |empty )?(?:PR|pull request|merge request|commit|branch)\b`,
)
