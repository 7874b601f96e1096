import type { Actor } from '../actions/act.ts'
import { warn } from './output.ts'

export const printSignIn: Actor['onSignIn'] = (machine, { signInUrl, detail, fix }) => {
  warn(
    signInUrl
      ? `${machine} needs a Tailscale sign-in. Waiting for it at ${signInUrl}`
      : `${machine}: ${detail}. ${fix}`,
  )
  return () => {}
}
