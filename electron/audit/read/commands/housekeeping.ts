/** Commands that start services or prepare a machine. They succeed whatever state the program's code is in. */
import { matching } from '../files.ts'

const detaches = /^(-[a-z]*d[a-z]*|--detach|--wait)$/
const stockService =
  /(^|[/_-])(db|database|postgres\w*|postgis|mysql|mariadb|mongo\w*|redis|valkey|memcached|rabbitmq|kafka|nats|elasticsearch|opensearch|clickhouse|minio|localstack|mailhog|mailpit)($|[:_-])/
const provisioners = /^(kubectl apply|helm (install|upgrade)|supabase db)$/

/** Whether a program that would otherwise count as a run only brings up containers or infrastructure. */
export function provisions(name: string, rest: string[]): boolean {
  if (provisioners.test(`${name} ${rest.find((word) => !word.startsWith('-'))}`)) return true
  if (!name.startsWith('docker')) return false
  const target = rest.at(-1) ?? ''
  return stockService.test(target) || rest.some((word) => detaches.test(word))
}

/** By the name of a task or a script, such as `db:up`. */
export const startsServices = matching(
  /^(up|services|infra)$|(^|[:_-])(db|database|docker|compose|postgres|redis|services|infra|stack)[:_-](up|start|create|reset|seed)$|^start[:_-](db|database|docker|postgres|redis)$/,
)
/** By the name of a task or a script, such as `bootstrap`. */
export const isChore = matching(
  /^(setup|bootstrap|prepare|postinstall|venv|download|commit|changeset|kill|stop|teardown)($|[:_-])|^install[:_-]|(^|[:_-])(db|dev|docker|server|services)[:_-](stop|down|kill)$/,
)
/** The files that starting a service does put to the test. */
export const isDeploymentFile = matching(
  /\.(ya?ml|json|toml|tpl|conf|cnf|ini|env|sql|prisma|sh)$|seed|migrat|(^|\/)((docker|container|make|just|caddy)file|\.env)(\.[\w.-]+)?$/i,
)
