/** Masks secrets in transcript text before it is stored or shown. */

const masked = '[masked]'

const secretWord = String.raw`(?:pass(?:word|wd|phrase)|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|credentials?|[_-]pass|[_-]pwd|_key)`
const secretName = String.raw`[\w.-]{0,40}${secretWord}`

const assignments = [
  new RegExp(String.raw`(\b${secretName}\\?["']?\s{0,3}(?:=>|:=|[:=])\s{0,3}\\?(["']))(?:(?!\\?\2)[^\n]){3,}`, 'gi'),
  new RegExp(
    String.raw`(\b${secretName}(?:=|\s{0,3}[:=] {1,3}(?=[^\s"']{0,80}[\d!@#%])))(?![$=>]|\[masked\])[^\s"'&;,]{3,}`,
    'gi',
  ),
]
/** Those try every word as a name, which is slow. Neither matches without this. */
const assignmentHint = new RegExp(String.raw`${secretWord}\\?["']?\s{0,3}[:=]`, 'i')

/** Each pattern's first group is kept, and the rest of the match is masked. */
const patterns: RegExp[] = [
  /()-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----|$)/g,
  /(\b[a-z][a-z0-9+.-]{1,20}:\/\/[^\s:/@]{0,100}:)[^\s/]{1,300}(?=@)/gi,
  /(\bhttps?:\/\/)[\w-]{20,300}(?=@)/gi,
  /(\bhooks\.slack\.com\/services\/)[\w/]+/g,
  /()\b(?:sk|pk|rk)[-_](?:[a-z]+[-_])*(?=[\w-]{0,80}[\dA-Z])[\w-]{16,}/g,
  /()\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|tskey-|npm_(?=[a-zA-Z\d]{30})|hf_(?=[a-zA-Z\d]{30})|pypi-(?=Ag)|AIza|ya29\.|dop_v1_|whsec_|SG\.[\w-]{16,30}\.)[\w-]{12,}/g,
  /()\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  /()\beyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]*/g,
  /(\bauthorization["']?\s{0,3}[:=]\s{0,3}["']?(?:(?:bearer|basic|token)\s{1,3})?)[\w.~+/=-]{8,}/gi,
  /(\b(?:bearer|token)\s{1,3})(?=[\w.~+/=-]{0,80}\d)[\w.~+/=-]{20,}/gi,
  ...assignments,
  /(\bpass(?:word|wd|phrase)\s{0,3}[:=] {0,3})(?![$=>]|\[masked\]|str(?:ing)?\b)[^\s"'&;,]{4,}/gi,
  /(--(?:[a-z]+-){0,2}(?:password|token|secret|api-key)\s{1,3}["']?)(?![$-])[^\s"']{3,}/gi,
  /(\bcurl\b[^\n]{0,200}?\s(?:-u|--user)[ =]["']?[^\s:"']{1,100}:)(?!\$)[^\s"']+/g,
  /(\b(?:mysql\w{0,5}\b[^\n]{0,200}?\s-p|sshpass\s{1,3}-p\s?)["']?)(?!\$)[^\s"']{3,}/g,
]

/** Nearly all text has none of these, and so skips the patterns. */
const hint =
  /pass|secret|token|key|credential|pwd|auth|bearer|:\/\/|slack|curl|mysql|[spr]k[-_]|gh[pousr]_|_pat_|glpat|xox|xapp|npm_|hf_|pypi-|AIza|ya29|dop_v1|whsec|SG\.|A[KS]IA|eyJ/i

export function maskSecrets(text: string): string {
  if (!hint.test(text)) return text
  const possible = assignmentHint.test(text) ? patterns : patterns.filter((pattern) => !assignments.includes(pattern))
  return possible.reduce((result, pattern) => result.replace(pattern, `$1${masked}`), text)
}
