/** The log of a turn that edits a file and runs nothing. */
export function uncheckedEdit(cwd: string, ts: string): object[] {
  const call = {
    tool_name: 'write_file',
    tool_call_id: 'self-test',
    tool_input: { file_path: `${cwd}/main.js`, content: 'main()\n' },
  }
  return Object.entries({
    'prompt:submit': { prompt: 'Fix the bug.', working_dir: cwd },
    'tool:pre': call,
    'tool:post': { ...call, result: { success: true, output: {} } },
  }).map(([event, data]) => ({ ts, schema: { name: 'amplifier.log' }, event, session_id: 'self-test', data }))
}
