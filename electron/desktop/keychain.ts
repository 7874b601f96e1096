import type * as Keytar from '@github/keytar'
import type { SecretName, Secrets } from '../../shared/config.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Diagnosis } from '../../shared/evidence.ts'

const service = 'Vantage'

const fix =
  process.platform === 'darwin'
    ? 'Unlock the login keychain, and choose Always Allow when macOS asks about Vantage.'
    : 'Install libsecret and unlock a keyring, or set VANTAGE_GITEA_TOKEN and VANTAGE_TAILSCALE_KEY.'

/** Tokens in the system's keychain. Each is read once, since a read can raise a dialog. */
export class Keychain implements Secrets {
  readonly #onFault: (text: string | null) => void
  readonly #known = new Map<SecretName, Promise<string | null>>()

  constructor(onFault: (text: string | null) => void) {
    this.#onFault = onFault
  }

  /** Null also when the keychain can't be read, which is reported as a fault. */
  get(name: SecretName): Promise<string | null> {
    // Everyone is asked for a Tailscale key and few have one, so a Linux desktop with no keyring is not a fault.
    const quiet = name === 'tailscale' && process.platform !== 'darwin'
    const token =
      this.#known.get(name) ?? this.#use((keytar) => keytar.getPassword(service, name), quiet).catch(() => null)
    this.#known.set(name, token)
    return token
  }

  async set(name: SecretName, value: string | null): Promise<void> {
    const token = value?.trim()
    if (token === '') throw new Error('The token is empty.')
    await this.#use<unknown>((keytar) =>
      token === undefined ? keytar.deletePassword(service, name) : keytar.setPassword(service, name, token),
    )
    this.#known.clear()
  }

  /** Also forgets what was read, so that tokens behind a keychain that has since been unlocked are found. */
  async check(): Promise<Diagnosis> {
    this.#known.clear()
    try {
      await this.#use((keytar) => keytar.getPassword(service, 'tailscale'))
      return { subject: 'Keychain', result: 'ok', detail: 'Tokens can be read.', fix: null }
    } catch (error) {
      return { subject: 'Keychain', result: 'failed', detail: messageOf(error instanceof Error && error.cause), fix }
    }
  }

  async #use<Result>(action: (keytar: typeof Keytar) => Promise<Result>, quiet = false): Promise<Result> {
    try {
      // Loaded late, so that a missing libsecret costs the tokens and not the app.
      const result = await action((await import('@github/keytar')).default)
      this.#onFault(null)
      return result
    } catch (cause) {
      if (!quiet) this.#onFault(`${fix} The system said: ${messageOf(cause)}`)
      throw new Error(`The keychain can’t be used. ${fix}`, { cause })
    }
  }
}
