/** The commands of the jobs that failed on a commit, from the workflow files as that commit has them. */
import { parse } from 'yaml'
import * as z from 'zod'
import type { Fetch } from './branch-queries.ts'
import { GiteaError } from './client.ts'
import { about, queries } from './queries.ts'
import type { Place } from './remotes.ts'

export interface FailedJob {
  name: string
  /** All that run a script. Gitea's API gives a job's `steps` as null, so which of them failed is not known. */
  steps: { script: string; folder: string | null }[]
}

/** Gitea reads the first of these that exists. */
const folders = ['.gitea/workflows', '.github/workflows']
const mostFiles = 20

const scalar = z.coerce.string().optional()
const inFolder = { 'working-directory': scalar }
const defaults = z.object({ run: z.object(inFolder).optional() }).optional()
const step = z.object({ run: scalar, ...inFolder })
const workflow = z.object({
  name: scalar,
  defaults,
  jobs: z.record(z.string(), z.object({ name: scalar, defaults, steps: z.array(step).default([]) })),
})
const listing = z.array(z.object({ name: z.string() }))
const file = z.object({ content: z.string().nullable() })

function ifMissing(error: unknown): null {
  if (error instanceof GiteaError && error.status === 404) return null
  throw error
}

export async function failedJobs(place: Place, commit: string, fetch: Fetch): Promise<FailedJob[]> {
  const statuses = (await fetch(queries.checks(place, commit)).catch(ifMissing))?.jobs ?? []
  const red = statuses.filter(({ status }) => status === 'failure')
  if (red.length === 0) return []
  const files = await workflowsAt(place, commit, fetch)
  return red.flatMap(({ name }) => files.flatMap((each) => jobIn(each, name) ?? []))
}

/** Gitea Actions names a status "workflow / job (event)", and a job of a matrix "job (values)". */
export function jobIn(source: { name: string; text: string }, status: string): FailedJob | null {
  const flow = workflowOf(source.text)
  const prefix = `${flow?.name ?? source.name} / `
  if (!flow || !status.startsWith(prefix)) return null
  const name = status.slice(prefix.length).replace(/ \(\w+\)$/, '')
  const named = (wanted: string): (typeof flow.jobs)[string] | undefined =>
    Object.entries(flow.jobs).find(([id, job]) => (job.name ?? id) === wanted)?.[1]
  const job = named(name) ?? named(name.replace(/ \(.*\)$/, ''))
  if (!job) return null
  const steps = job.steps.flatMap(({ run, 'working-directory': own }) => {
    if (run === undefined) return []
    const folder = own ?? job.defaults?.run?.['working-directory'] ?? flow.defaults?.run?.['working-directory']
    return { script: run, folder: folder ?? null }
  })
  return { name, steps }
}

function workflowOf(text: string): z.infer<typeof workflow> | null {
  try {
    return workflow.parse(parse(text, { logLevel: 'error' }))
  } catch {
    // Gitea runs no job of a file that it can't read either.
    return null
  }
}

async function workflowsAt(place: Place, commit: string, fetch: Fetch): Promise<{ name: string; text: string }[]> {
  const ref = new URLSearchParams({ ref: commit })
  for (const folder of folders) {
    const entries = await fetch(about(place, `contents/${folder}?${ref}`, listing)).catch(ifMissing)
    if (!entries) continue
    const wanted = entries.filter(({ name }) => /\.ya?ml$/.test(name)).slice(0, mostFiles)
    return Promise.all(
      wanted.map(async ({ name }) => {
        const { content } = await fetch(about(place, `contents/${folder}/${encodeURIComponent(name)}?${ref}`, file))
        return { name, text: Buffer.from(content ?? '', 'base64').toString() }
      }),
    )
  }
  return []
}
