/**
 * Masks secrets in transcript text before it is stored or shown. Each pattern's first group is kept, and the rest of its
 * match is masked, unless that is ordinary text. The prefixes follow the tokens' issuers, as secretlint and gitleaks list them. secretlint itself is
 * asynchronous and takes 30 times as long, and knows no names or flags.
 */

import { isOrdinary, ordinaryRules } from './ordinary-values.ts'

const masked = '[masked]'
/** How much of the text on each side of a value tells what it is. */
const context = 80
const { raw } = String

const anyOf = (...patterns: string[]): string => `(?:${patterns.join('|')})`

const secretWord = anyOf(
  'pass(?:word|wd|phrase)|secret|token|credentials?',
  '(?:api|access|private|secret|account|master|signing|encryption|license|subscription)[_-]?key',
  '[_-]pass|[_-]pwd|_key|_auth|_salt|_pat|key-data|accesssignature',
)
/** A name that ends in one of these says something about a secret, and is none. */
const aboutSecret = anyOf(
  'files?|path|dir|url|uri|endpoint|name|id|type|header|prefix|env|var',
  'count|limit|length|len|size|budget|usage|rate|ttl|expiry|at|in|enabled|required',
)
/** `token-exchange` and the like name parts of a program. */
const secretName = raw`${secretWord}(?:(?!(?<=token)-)(?:[_-][a-z\d]{1,20}){1,3}(?<![_-]${aboutSecret}))?`

/** A variable, a comparison or an arrow. */
const noValue = raw`(?![$=>]|\[masked\])`
/** Runs on over punctuation, unless the next `name=value` starts there. */
const bareValue = raw`${noValue}(?:[^\s"'&;,]|[&;,](?![\s"'&]|$|\w{1,20}=[^=\s])){3,}`
const argument = raw`(?![$-]|["']\$|["']?\[masked\])(?:"[^"\n]{3,}"|'[^'\n]{3,}'|["']?[^\s"']{3,})`
const hasDigit = raw`(?=[^\s"']{0,80}[\d!@#%])`
/** Further on in the same command. */
const later = raw`\b[^\n;&|]{0,200}?\s`

const tokenPrefixes = anyOf(
  'gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt|oas|cbt|ft)-|xox[abeoprs]-|xapp-|tskey-|dckr_pat_',
  raw`pypi-(?=Ag)|AIza|ya29\.|GOCSPX-|do[opr]_v1_|whsec_|SG\.[\w-]{16,30}\.|shp(?:at|ca|pa|ss)_|sq0(?:atp|csp)-`,
  raw`lin_api_|figd_|glsa_|glc_|hv[sbr]\.|ops_(?=ey)|dp\.(?:pt|st|sa)\.|pscale_\w{2,5}_|sntry[su]_|sb_secret_`,
  'ATATT3|PMAK-|NRAK-|AGE-SECRET-KEY-1|xkeysib-|rubygems_(?=[a-f\\d]{40})|dapi(?=[a-f\\d]{32})',
  // Short enough to start an ordinary name too.
  raw`(?:npm_|hf_|gsk_|ntn_|tk_|r8_|sbp_|nfp_|pul-|xai-|pplx-|vc[pciark]_)(?=[a-zA-Z\d]{24})`,
)

/** A group is tried only on text that has its hint, which nearly all text lacks. */
const groups: { hint: RegExp; patterns: RegExp[] }[] = [
  {
    hint: /PRIVATE KEY/,
    patterns: [
      /()-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----|$)/g,
    ],
  },
  // Addresses.
  {
    hint: /:\/\/|hooks\.slack/,
    patterns: [
      /(\b[a-z][a-z0-9+.-]{1,20}:\/\/[^\s:/@]{0,100}:)[^\s/]{1,300}(?=@)/gi,
      /(\bhttps?:\/\/)[\w-]{20,300}(?=@)/gi,
      /(\b(?:hooks\.slack\.com\/\w+|discord(?:app)?\.com\/api\/webhooks|hc-ping\.com)\/)[\w/-]+/g,
      /([?&](?:key|auth|sig|code|jwt|session|[\w-]{0,10}signature)=)(?![${<]|\[masked\])[^\s"'&#]{6,}/gi,
    ],
  },
  // Tokens that have a shape of their own.
  {
    hint: /(?:^|[^\w.-])[\w.-]{16}/,
    patterns: [
      /()\b(?:sk|pk|rk)[-_](?:[a-z]{1,12}[-_]){0,3}(?=[\w-]{0,80}[\dA-Z])[\w-]{16,}/g,
      new RegExp(raw`()\b${tokenPrefixes}[\w-]{12,}(?:[+/][\w+/]{8,})?=*`, 'g'),
      /()\b(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}\b/g,
      /()\beyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]*/g,
      /(\d{8}:)AA[\w-]{30,}/g,
    ],
  },
  // Headers.
  {
    hint: /auth|bearer|token|cookie|sess|\.sid/i,
    patterns: [
      /(\bauthorization["']?\s{0,3}[:=]\s{0,3}["']?(?:(?:bearer|basic|token)\s{1,3})?)[\w.~+/=-]{8,}/gi,
      /(\b(?:bearer|token)\s{1,3})(?=[\w.~+/=-]{0,80}\d)[\w.~+/=-]{20,}/gi,
      /(\bcookies?["']?\s{0,3}[:=]\s{0,3}["']?[\w.-]{1,80}=)(?![$=]|\[masked\])[^\s"';]+(?:; ?[\w.-]+=[^\s"';]*)*/gi,
      /(\b(?:sessionid|jsessionid|phpsessid|connect\.sid)=)[\w%.+/=-]{16,}/gi,
      /("auth"\s{0,3}:\s{0,3}")[\w+/=]{12,}/g,
    ],
  },
  // A value under a name that says what it is.
  {
    hint: new RegExp(`${secretWord}|pass=|pwd=`, 'i'),
    patterns: [
      raw`(${secretName}\\?["']?\]?\s{0,3}(?:=>|:=|[:=])\s{0,3}\\?(["']))(?:(?!\\?\2)[^\n]){3,}`,
      raw`(${secretName}(?:=|\s{0,3}[:=] {1,3}${hasDigit}))${bareValue}`,
      raw`(pass(?:word|wd|phrase)\s{0,3}[:=] {0,3})(?!str(?:ing)?\b)(?=\S{4})${bareValue}`,
      // Not a count of passed tests, nor the shell's working folder.
      raw`(\b(?:pass|pwd)=)(?!["']?(?:[/~(]|(?:\d{1,5}|true|false)\b))(?:(?=["'])${argument}|${bareValue})`,
      raw`(<[\w:-]{0,30}${secretWord}>)[^<\n]{3,}(?=</)`,
      raw`(\bpass(?:word|phrase) (?:is )?["'\x60]?)(?=[^\s"']{0,80}\d)(?=[^\s"']{0,80}[a-z])${noValue}[^\s"'\x60]{6,}`,
      raw`(\b(?:set|setenv|ENV) (?:-\w+ )?[\w./:-]{0,80}?${secretWord} )(?=\S{0,80}\d)${argument}`,
    ].map((source) => new RegExp(source, 'gi')),
  },
  // Arguments of commands.
  {
    hint: /(?:^|\s)-|identified by|password '/i,
    patterns: [
      raw`(--(?:[a-z]+-){0,2}(?:pass(?:word|wd|phrase)?|token|secret|(?:api|access|secret|account|auth)-?key)\s{1,3})${argument}`,
      raw`(\b(?:curl|https?)${later}(?:-[ua]|--user|--auth)[ =]?["']?[^\s:"']{1,100}:)(?![$/])[^\s"']+`,
      raw`(\bcurl${later}(?:-b|--cookie) ["']?[\w.-]{1,80}=)(?!\$)[^\s"';]+(?:; ?[\w.-]+=[^\s"';]*)*`,
      raw`(\b(?:mysql\w{0,5}|mariadb)${later}-p|\bsshpass\s{1,3}-p\s?)${argument}`,
      raw`(\b(?:(?:docker|podman|buildah|skopeo|oras|registry|az|oc|cf) login|mongo\w{0,7}|twine)${later}-p[ =]?)${argument}`,
      raw`(\b(?:redis-cli${later}-a|(?:sqlcmd|mosquitto_[ps]ub|zip)${later}-P|ldap\w{1,8}${later}-w) )${argument}`,
      raw`(\bgh secret set${later}(?:-b|--body)[ =]|\bhtpasswd -\w{0,4}b\w{0,4} \S+ \S+ |-pass(?:in|out)? pass:)${argument}`,
      raw`(\b(?:echo|printf) (?:-n )?)${argument}(?= ?\| ?(?:sudo -S|[^\n|]{0,200}--(?:password-stdin|with-token)))`,
      raw`(\b(?:IDENTIFIED BY|identified by|PASSWORD|with password) ')[^'\n]{3,}`,
    ].map((source) => new RegExp(source, 'g')),
  },
]

/** Differs whenever the rules do, so that what was stored under earlier ones can be masked again. */
export function maskingRules(): string {
  return [...groups.flatMap(({ patterns }) => patterns), ordinaryRules()].join()
}

export function maskSecrets(text: string): string {
  let result = text
  for (const { hint, patterns } of groups) {
    if (hint.test(result)) for (const pattern of patterns) result = maskMatches(result, pattern)
  }
  return result
}

function maskMatches(text: string, pattern: RegExp): string {
  let [result, done] = ['', 0]
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [start, end] = [match.index + (match[1]?.length ?? 0), pattern.lastIndex]
    const [before, after] = [text.slice(Math.max(0, start - context), start), text.slice(end, end + context)]
    // An ordinary value may still hold the start of another match.
    if (isOrdinary(before, text.slice(start, end), after)) pattern.lastIndex = Math.max(start, match.index + 1)
    else [result, done] = [result + text.slice(done, start) + masked, end]
  }
  return result + text.slice(done)
}
