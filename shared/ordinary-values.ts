/**
 * Tells ordinary text from a secret, where a name such as `sort_key` or `password` has made a value suspect. A password
 * can be any word, so a value is a secret unless one of these rules says what else it is.
 */

const { raw } = String
const anyOf = (...patterns: string[]): string => `(?:${patterns.join('|')})`
const whole = (pattern: string, flags = ''): RegExp => new RegExp(`^(?:${pattern})$`, flags)

/** The text before a value, if that ends with this name and its `=` or `:`. */
const named = (name: string): RegExp =>
  new RegExp(raw`(?<![a-z\d])${name}\\?["']?\]?\s*(?:=>|:=|[:=])\s*\\?["']?$`, 'i')

/** What a sentence or a call leaves on the end of a value that has no quotes. */
const closing = raw`(?:[\x60)\]}.,:;]|\\n)*`
const word = raw`(?:[A-Za-z][a-z]{0,13}(?:[A-Z][a-z]{2,13}){0,4}\d{0,3}|[A-Z]{2,12}\d{0,3}|\d{1,8})`
/** Words and small numbers, as people name things. No generated key reads so. */
const words = whole(raw`[-_./~^<|[]{0,3}${word}(?:[-_./:#, ({}$]{1,3}${word}){0,9}[|>]{0,2}${closing}`)

const placeholder = anyOf(
  raw`<[A-Za-z][a-z]*(?:[-_ ]?[A-Z]?[a-z]+\b|[-_ ][A-Z]+\b){0,5}>|<[A-Z_]+>`,
  raw`(?:[a-z]{1,8}[-_]){0,2}(?:\.{3}|…)|\*{3,}|\[?(?:REDACTED|redacted)\]?`,
  raw`\$[A-Z]+(?:_[A-Z]+)+|\$\{\w+\}|\$?\{\{ ?\.?[A-Za-z_][\w.]* ?\}\}|%[svq]`,
)

const lookupKey = anyOf(
  'sort|sorting|order|group|primary|foreign|unique|composite|natural|surrogate|partition|range|row|column|index|join',
  'cache|storage|lookup|map|dict|object|item|field|parent|type|config|settings?|meta|routing|shard|dedupe?|idempotency',
  'translation|i18n|locale|message|label|query|search|filter|project|issue|s3|hot|shortcut|modifier|arrow|public',
  'state|redis|event|feature|flag|entity|record|resource|tab|view|form|name|id|value|path|lock|queue|topic|tag|by',
)
const textToken = 'max|min|num|n|total|per|first|last|input|output|eos|bos|pad|unk|sep|cls|mask|stop|color|design'
const property = anyOf(
  'sock|socket|store|status|summary|audience|issuer|scopes?|provider|method|mode|policy|format|label',
  'timeout|lifetime|expires|expiration|version|algorithm|strategy|backend|column|attempts|rounds|cost|savings',
)
/** Words with which a sentence about a password goes on, and that nobody takes for one. */
const sentenceWord = anyOf(
  'the|this|that|your|its|when|after|for|and|not|must|should|cannot|does|requires?|required|optional|missing|invalid',
  'add|fix|make|use|show|field|button|link|form|input|page|screen|dialog|prompt|label|error|flag|option|string',
  'validation|users|minimum|too',
)

interface Rule {
  before?: RegExp
  value: RegExp
  after?: RegExp
}

const rules: Record<string, Rule> = {
  placeholder: { value: whole(`["']?${placeholder}["']?${closing}`) },
  // ODBC puts a real password in braces.
  template: { before: /(?<!(?:pwd|password)=)$/i, value: whole(raw`\{[a-z]+(?:[_.][a-z]+|[A-Z][a-z]+)*\}${closing}`) },
  type: {
    before: /: $/,
    value: whole(raw`(?:Optional\[\w+\]|Option<\w+>|SecretStr|bytes|bool(?:ean)?|varchar\(\d+\))${closing}`),
  },
  constant: {
    before: /[:=]\s*$/,
    value: whole(`(?:true|false|yes|off|enabled|disabled|null|nil|none|undefined)${closing}`, 'i'),
  },
  // As in `password = os.getenv(`. A shell's assignment has no space.
  code: {
    before: /[:=] +$/,
    value:
      /^!{0,2}(?:(?:process\.env|self|this)\.[A-Za-z_.]+[!)]*$|[a-z][A-Za-z_]*(?:\.[A-Za-z_]+)+(?:\(\)?|\[)(?:$|\d\)|\.[a-z]))/,
  },
  keyOfLookup: { before: named(`${lookupKey}_key`), value: words },
  // A key of any other kind, whose value is the name of a field.
  keyOfField: {
    before: named('(?!(?:api|access|private|secret|master|signing|encryption|license)_)[a-z]+_key'),
    value: whole(`(?:[a-z]{1,14}[_.]){0,3}(?:id|at|name|date|type)${closing}`),
  },
  tokenOfText: { before: named(raw`(?:${textToken})[_-]?token`), value: words },
  passOfWork: { before: named('(?:first|second|last|single|multi|render|compiler)_pass'), value: words },
  propertyOfSecret: { before: named(raw`[a-z]+(?:[_-][a-z]+){0,3}[_-]${property}`), value: words },
  sentence: { before: /(?:[a-z]: |\s--[a-z-]+ )$/i, value: whole(sentenceWord + closing, 'i') },
  // As in "reset password: spinner never stops", where the password is a feature's name.
  feature: {
    before: /\b(?:reset|forgot|forgotten|hide|empty|blank|missing)[ -]password: $/i,
    value: /^[A-Za-z][a-z]{1,13}$/,
    after: /^(?:'t)? +(?!(?:and|then|for|to|on|in|please)\b)[a-z]+\b(?![:=])/,
  },
  // A branch or a file that only starts as a key does.
  name: {
    before: /^(?![^]*(?:key|token|secret|bearer|auth|pass))[^]*(?<![:=]\s*["']?)$/i,
    value: whole(
      raw`(?!.*(?:key|secret)|..[-_](?:ant|proj|live|test|or)[-_])[spr]k(?:[-_](?:[a-z]{1,14}\d{0,3}|\d{1,8}|[A-Z]{2,6})){2,9}`,
    ),
  },
}

const longest = 120

export function isOrdinary(before: string, value: string, after: string): boolean {
  if (value.length > longest) return false
  return Object.values(rules).some(
    (rule) => rule.value.test(value) && (rule.before?.test(before) ?? true) && (rule.after?.test(after) ?? true),
  )
}

export function ordinaryRules(): string {
  return Object.values(rules)
    .flatMap(({ before, value, after }) => [before, value, after])
    .join()
}
