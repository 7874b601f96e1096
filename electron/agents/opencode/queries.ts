/** The database also holds credentials. These queries name only `session`, `message` and `part`, and only fields that are used. */

/** Messages are ordered by time, then id. */
export interface MessageKey {
  time: number
  id: string
}

export const pageSize = 20
const longestText = 32_000

function quoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`
}

function fields(table: string, paths: Record<string, string>): string {
  return Object.entries(paths)
    .map(([name, path]) => `'${name}', json_extract(${table}.data, '$.${path}')`)
    .join(', ')
}

/** A long text keeps its two ends: a command's summary and a reply's conclusion come last. */
function ends(path: string): string {
  const text = `json_extract(p.data, '$.${path}')`
  const half = longestText / 2
  return `CASE WHEN length(${text}) > ${longestText} THEN substr(${text}, 1, ${half}) || char(10) || substr(${text}, -${half}) ELSE ${text} END`
}

function oneLine(sql: string): string {
  return sql.replace(/\n\s*/g, ' ')
}

/** Each session with the time of its last change, which only its last few messages can hold. */
export function sessionsQuery(since: number): string {
  const latest = 'FROM message WHERE session_id = s.id ORDER BY time_created DESC LIMIT 3'
  return oneLine(`SELECT json_object('id', s.id, 'changedAt', max(s.time_updated,
      coalesce((SELECT max(time_updated) FROM message WHERE id IN (SELECT id ${latest})), 0),
      coalesce((SELECT max(time_updated) FROM part WHERE message_id IN (SELECT id ${latest})), 0)))
    FROM session s WHERE s.time_updated >= ${Math.floor(since)}`)
}

/** The key before a session's last page. No row if one page is all. */
export function lastPageQuery(sessionId: string): string {
  return oneLine(`SELECT json_object('time', time_created, 'id', id) FROM message WHERE session_id = ${quoted(sessionId)}
    ORDER BY time_created DESC, id DESC LIMIT 1 OFFSET ${pageSize - 1}`)
}

export const messagePaths = {
  role: 'role',
  completed: 'time.completed',
  finish: 'finish',
  model: 'modelID',
  agent: 'agent',
  tokens: 'tokens',
  cost: 'cost',
  errorName: 'error.name',
  errorMessage: 'error.data.message',
  errorStatus: 'error.data.statusCode',
}

export const partPaths = {
  type: 'type',
  synthetic: 'synthetic',
  ignored: 'ignored',
  auto: 'auto',
  textEnded: 'time.end',
  tool: 'tool',
  status: 'state.status',
  started: 'state.time.start',
  ended: 'state.time.end',
  error: 'state.error',
  exit: 'state.metadata.exit',
  childId: 'state.metadata.sessionId',
  command: 'state.input.command',
  workdir: 'state.input.workdir',
  path: 'state.input.filePath',
  pattern: 'state.input.pattern',
  url: 'state.input.url',
  agent: 'state.input.subagent_type',
  task: 'state.input.prompt',
  question: 'state.input.questions[0].question',
  patch: 'state.input.patchText',
}

/** The session, one page of its messages and their parts, in one statement so that they are of one moment. */
export function pageQuery(sessionId: string, after: MessageKey, withInput = false): string {
  const session = quoted(sessionId)
  const isAfter = `(time_created, id) > (${Math.floor(after.time)}, ${quoted(after.id)})`
  return oneLine(`WITH page AS (SELECT id, time_created, data FROM message WHERE session_id = ${session} AND ${isAfter}
      ORDER BY time_created, id LIMIT ${pageSize})
    SELECT json_object('row', 'session', 'parentId', parent_id, 'cwd', directory, 'title', title, 'version', version,
      'time', time_created, 'headless', EXISTS (SELECT 1 FROM json_each(CASE WHEN json_valid(permission) THEN permission END)
        WHERE value LIKE '%"question"%' AND value LIKE '%"deny"%'),
      'total', (SELECT count(*) FROM message WHERE session_id = ${session}),
      'ahead', (SELECT count(*) FROM message WHERE session_id = ${session} AND ${isAfter}))
      FROM session WHERE id = ${session}
    UNION ALL SELECT CASE WHEN json_valid(m.data)
      THEN json_object('row', 'message', 'id', m.id, 'time', m.time_created, ${fields('m', messagePaths)},
        'summary', json_type(m.data, '$.summary') = 'true')
      ELSE json_object('row', 'message', 'id', m.id, 'time', m.time_created, 'corrupt', 1) END FROM page m
    UNION ALL SELECT CASE WHEN json_valid(p.data)
      THEN json_object('row', 'part', 'id', p.id, 'message', m.id, 'time', p.time_created, ${fields('p', partPaths)},
        'text', CASE json_extract(p.data, '$.type') WHEN 'text' THEN ${ends('text')} WHEN 'subtask' THEN ${ends('prompt')} END,
        'input', CASE WHEN (${Number(withInput)} OR json_extract(p.data, '$.tool') = 'question')
          AND json_extract(p.data, '$.state.status') = 'running' AND json_type(p.data, '$.state.input') = 'object'
          THEN json(json_extract(p.data, '$.state.input')) END,
        'added', coalesce(${ends('state.input.newString')}, ${ends('state.input.content')}),
        'removed', ${ends('state.input.oldString')},
        'output', CASE WHEN json_extract(p.data, '$.tool') IN ('bash', 'task') THEN ${ends('state.output')} END)
      ELSE json_object('row', 'part', 'id', p.id, 'message', m.id, 'corrupt', 1) END
      FROM page m JOIN part p ON p.message_id = m.id`)
}
