/** What only a person in front of the screen can tell. */
import { createInterface } from 'node:readline/promises'
import type { Entry } from './text.ts'

const questions = {
  'Menu bar': 'Is the eye in the menu bar, with no icon in the Dock?',
  Popover: 'Click the eye. Does the popover open under it, and close when you click elsewhere?',
  'Popover over a full-screen app':
    'Put another app in full screen and press Control+Option+V. Does the popover open over it, and take keys?',
  'Test banner': 'Open Doctor and send a test notification. Does a banner appear?',
  'Approval banner':
    'Leave an agent waiting for an approval for 45 s. Does a banner appear, and does a click on it open that agent?',
  'Allow button': 'With actions on, does such a banner have an Allow button that lets the agent go on?',
  'Banner after a restart':
    'Quit Vantage while such a banner shows, open it again and answer the agent. Does the banner go away?',
  'Jump to a running agent': 'Choose "Jump to terminal" on a running agent. Does its tab or tmux pane come forward?',
  'Jump to another machine':
    'Choose "Jump to terminal" on an agent of another machine. Does a new terminal window open there?',
}

export async function* ask(stop: AbortController): AsyncGenerator<Entry> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    yield { name: 'Questions', result: 'skipped', note: 'there is no terminal to ask them on' }
    return
  }
  console.log('\nOpen Vantage now: the installed app, or `npm start` in another terminal.')
  console.log('Answer y or n, or press Return to skip. Words after the letter go into the report.')
  const terminal = createInterface(process.stdin, process.stdout)
  // Ctrl-C and Ctrl-D both close it.
  terminal.on('close', () => stop.abort())
  for (const [name, question] of Object.entries(questions)) {
    let answer: string
    do answer = (await terminal.question(`\n${question} `, { signal: stop.signal }).catch(() => '')).trim()
    while (!/^(y(es)?\b|no?\b|$)/i.test(answer))
    const result = answer === '' ? 'skipped' : /^y/i.test(answer) ? 'passed' : 'FAILED'
    yield {
      name,
      result,
      note: answer ? 'answered by the user' : 'no answer',
      output: answer && `${question} ${answer}`,
    }
  }
  terminal.close()
}
