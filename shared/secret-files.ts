const secretNames = [
  /^\.env(\..+)?$|\.env$|^\.dev\.vars$/,
  /^id_(rsa|dsa|ecdsa|ed25519)(_sk)?$/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate|tfstate\.backup)$/,
  /^\.(netrc|pgpass|pypirc|htpasswd|git-credentials)$/,
  /^\.?(credentials|secrets?)\.(json|ya?ml|toml|ini|env)$|^credentials$/,
  /^(client[-_]secret|service[-_]?account).*\.json$/,
]
/** Examples, the public halves of keys, and files that are encrypted so that they can be committed. */
const harmless =
  /(^|[._-])(examples?|samples?|templates?|tmpl|tpl|dist|defaults?|schema|pub|public|pubkey|cert|fullchain|chain|ca|enc|sops|vault)([._-]|$)/

/** Whether a file is of a kind that holds secrets, judged by its name alone. */
export function isSecretFile(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase()
  return secretNames.some((pattern) => pattern.test(name)) && !harmless.test(name)
}
