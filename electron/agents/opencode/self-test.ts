/** A session that edits a file and runs nothing, for the stop gate's self-test. */
import { loadSqlite } from '../../probe/sqlite.ts'

export function uncheckedEdit(): object[] {
  const input = { filePath: 'main.js', oldString: '1', newString: '2' }
  return [
    { role: 'user', part: { type: 'text', text: 'Fix the total' } },
    { role: 'assistant', part: { type: 'tool', tool: 'edit', state: { status: 'completed', input } } },
  ]
}

/** Each row is a message with its one part. The tables have only the columns that are read. */
export function saveRows(folder: string, rows: object[]): string {
  const file = `${folder}/opencode.db`
  const database = new (loadSqlite().DatabaseSync)(file)
  try {
    database.exec(`CREATE TABLE session (id, parent_id, directory, title, version, permission, time_created, time_updated);
      CREATE TABLE message (id, session_id, time_created, time_updated, data);
      CREATE TABLE part (id, message_id, time_created, time_updated, data)`)
    const now = Date.now()
    database.prepare(`INSERT INTO session VALUES ('self-test', NULL, ?, '', '', NULL, ?, ?)`).run(folder, now, now)
    database
      .prepare(`INSERT INTO message SELECT 'row' || key, 'self-test', :now + key, :now, value FROM json_each(:rows)`)
      .run({ now, rows: JSON.stringify(rows) })
    database.exec(`INSERT INTO part SELECT id, id, time_created, time_updated, data -> 'part' FROM message`)
  } finally {
    database.close()
  }
  return `${file}#self-test`
}
