import type { Config, Secrets } from '../../shared/config.ts'

/** Tokens for a run with no keychain. The one Gitea variable belongs to the first server, and no other is sent it. */
export function environmentSecrets(environment: NodeJS.ProcessEnv, config: () => Config): Secrets {
  return {
    get(name) {
      const variable = (value: string | undefined): Promise<string | null> => Promise.resolve(value?.trim() || null)
      if (name === 'tailscale') return variable(environment.VANTAGE_TAILSCALE_KEY)
      return variable(name === `gitea:${config().gitea[0]?.url}` ? environment.VANTAGE_GITEA_TOKEN : undefined)
    },
  }
}
