/** The two things that Vantage writes to an issue: its own comment, and that the issue is open again. */
import * as z from 'zod'
import { Refused } from '../../shared/actions.ts'
import type { Client } from './client.ts'
import type { Place } from './remotes.ts'

const comment = z.object({ id: z.int(), body: z.string(), html_url: z.string() })

export interface IssueWriter {
  /** The address of the comment that bears `mark`. */
  commentUrl(mark: string): Promise<string | null>
  /** Edits that comment, or adds it. */
  put(mark: string, body: string): Promise<{ url: string; edited: boolean }>
  reopen(): Promise<void>
}

const options = {
  fix: 'Posting needs a token with the scope write:issue, for an account that may write to this issue.',
}

const opening = (mark: string): string => `<!-- vantage ${mark} -->\n`

export function issueWriter(client: Client, { name }: Place, number: number, onReopened: () => void): IssueWriter {
  const issues = `repos/${name}/issues`
  async function own(mark: string): Promise<z.infer<typeof comment> | undefined> {
    const comments = z.array(comment).safeParse(await client.get(`${issues}/${number}/comments`))
    if (!comments.success) throw new Refused("Gitea's reply was not understood.")
    // The oldest, since a later one can only be a copy.
    return comments.data.find(({ body }) => body.startsWith(opening(mark)))
  }
  return {
    commentUrl: async (mark) => (await own(mark))?.html_url ?? null,
    async put(mark, text) {
      const [earlier, body] = [await own(mark), opening(mark) + text]
      const written = earlier
        ? await client.write('PATCH', `${issues}/comments/${earlier.id}`, { body }, options)
        : await client.write('POST', `${issues}/${number}/comments`, { body }, options)
      return { url: comment.parse(written).html_url, edited: earlier !== undefined }
    },
    async reopen() {
      await client.write('PATCH', `${issues}/${number}`, { state: 'open' }, options)
      onReopened()
    },
  }
}
