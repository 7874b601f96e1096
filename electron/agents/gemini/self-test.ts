/** The rows of a session that edits a file and runs nothing, for the stop gate's self-test. */
export function uncheckedEdit(_cwd: string, timestamp: string): object[] {
  const args = { file_path: 'main.js', old_string: '1', new_string: '2' }
  const toolCalls = [{ id: 'call', name: 'replace', args, status: 'success' }]
  return [
    { sessionId: 'self-test', projectHash: '', startTime: timestamp },
    { id: 'prompt', timestamp, type: 'user', content: 'Fix the total' },
    { id: 'reply', timestamp, type: 'gemini', content: '', model: 'gemini', toolCalls },
  ]
}
