import * as fc from 'fast-check'
import { micromark } from 'micromark'
import { gfm, gfmHtml } from 'micromark-extension-gfm'
import { expect, test } from 'vitest'
import { markdownOf } from '../../../electron/report/markdown.ts'
import { reportOf } from '../../../electron/report/report.ts'
import { auditOf, loadSessions } from '../../../electron/sessions/open.ts'
import { localFiles } from '../../../electron/probe/local-files.ts'
import type { Report } from '../../../shared/audit.ts'
import { minute } from '../../../shared/duration.ts'
import { claudeSession } from '../../support/claude-session.ts'
import { runs } from '../../support/property.ts'
import { scratchFolder } from '../../support/scratch.ts'

const withoutLinks = (markdown: string) => markdown.replace(/\[([^\]]+)\](?:\[\d+\]|\(file:\S+?\))/g, '$1')

async function reportAfter(play: (session: ReturnType<typeof claudeSession>) => void) {
  const home = scratchFolder()
  let now = Date.UTC(2026, 0, 5)
  const session = claudeSession(home, { clock: () => (now += minute) })
  play(session)
  const [loaded] = await loadSessions([session.file], { files: localFiles(home), checks: [], proofs: new Map() })
  return withoutLinks(markdownOf(reportOf(auditOf(loaded!))))
}

const headings = (markdown: string) => markdown.match(/(?<=^## ).*/gm)

test('a clean session gets six lines', async () => {
  const markdown = await reportAfter((session) =>
    session.prompt('Fix the total').edit().shell('npm test', '3 passed').say('Fixed, and the tests pass.'),
  )
  expect(markdown.trimEnd().split('\n')).toHaveLength(6)
  expect(markdown).toContain('**No findings.** 1 claim verified (turn 1).')
})

test('a spiral opens with its cost, quotes each cycle, and cites turns for every cause and recommendation', async () => {
  const markdown = await reportAfter((session) => {
    session.prompt('Make it work').edit().say('Done, the total works now.')
    session.prompt('Great, commit and push').shell('git commit -am total && git push', 'main -> main').say('Pushed.')
    session
      .prompt('TypeError: total is not a function')
      .edit()
      .shell('npm test | tail -1', '1 failed')
      .say('Fixed, all tests pass.')
    session
      .prompt('That did not work, it still fails')
      .edit()
      .shell('npm test', '3 passed')
      .say('Fixed, and the tests pass.')
  })
  expect(markdown).toMatch(
    /## Summary\n\n> \*\*The task:\*\* Make it work\n\n- \*\*The user came back with a failure once .* cost about \d+ min of working[^#]*\n- Looks like the user also found fault with the work once/,
  )
  expect(markdown).toContain(
    '“TypeError: total is not a function”, reported 2 times\n\n> **The agent claimed:** Done, the total works now.',
  )
  expect(headings(markdown)).toEqual([
    'Summary',
    'Done when',
    'Failure cycles',
    'Root causes',
    'Prompting',
    'Recommendations',
  ])
  const ranked = markdown.match(/^\d+\. .*/gm) ?? []
  expect(ranked.length).toBeGreaterThan(4)
  expect(ranked.filter((line) => !/turns? \d/.test(line))).toEqual([])
})

test('the repeats of one error are one story, titled by the fault', async () => {
  const error = (seconds: number) =>
    `The log of the nightly job on the second runner has this:\n--- FAIL: TestTotal (${seconds}.2s)`
  const markdown = await reportAfter((session) => {
    session.prompt('Add the total').edit().say('Done, the total works now.')
    for (const seconds of [1, 4, 9]) session.prompt(error(seconds)).edit().say('Fixed, it works now.')
  })
  expect(markdown.match(/(?<=^### ).*/gm)).toEqual(['1. “--- FAIL: TestTotal (1.2s)”, reported 3 times'])
})

test('a complaint in words alone is worded as a guess, and costs no time', async () => {
  const markdown = await reportAfter((session) => {
    session.prompt('Add the total').edit().say('Done, the total works now.')
    session.prompt('The total is still wrong').edit().say('Fixed, it works now.')
  })
  expect(markdown).toContain('### 1. Looks like a fault: “The total is still wrong”')
  expect(markdown).not.toMatch(/cost about|came back with a failure/)
})

test('advice that the turn already followed is not given', async () => {
  const advice = 'ask what was run'
  const after = (prompt: string) => reportAfter((session) => session.prompt(prompt).edit().say('Done, it is renamed.'))
  expect(await after('Rename the field')).toContain(advice)
  expect(await after('Rename the field, and show me the output of a run')).not.toContain(advice)
})

test('sections and advice with no finding behind them are left out', async () => {
  const markdown = await reportAfter((session) => session.prompt('Rename the field').edit().say('Done, it is renamed.'))
  expect(headings(markdown)).toEqual(['Summary', 'Claims short of proof', 'Root causes', 'Recommendations'])
  expect(markdown).not.toMatch(/commit|sub-agent|context/i)
})

test('no text can change the structure of the Markdown, or become a link or markup', async () => {
  const pieces = [
    '\n',
    '\n\n',
    '# ',
    '|',
    '\\|',
    '`',
    '```',
    '\\',
    '<img src=x>',
    '[a](http://a.test)',
    '![a](b)',
    '*',
    '_a_',
    '~~a~~',
    '> ',
    '- ',
    '1. ',
    '---',
    '    ',
    'http://a.test',
    'www.a.test',
    'a@b.test',
    '&lt;',
    '<!--',
    'word',
  ]
  const reportWith = (text: string): Report => {
    const spans = [
      `${text} a `,
      { style: 'code' as const, text: `c${text}` },
      ` b${text}`,
      { style: 'link' as const, text: `l${text}`, position: { source: `/a${text}`, line: 1, offset: 0 } },
    ]
    return {
      title: `t ${text}`,
      sections: [
        {
          heading: `h ${text}`,
          level: 2,
          blocks: [
            { type: 'paragraph', spans },
            { type: 'quote', speaker: 'User', text, position: { source: '', line: 1, offset: 0 } },
            { type: 'list', ordered: false, items: [spans, spans] },
            { type: 'table', head: ['One', 'Two'], rows: [[spans, ['last']]] },
          ],
        },
      ],
    }
  }
  const shapeOf = (text: string) => {
    const html = micromark(markdownOf(reportWith(text)), {
      allowDangerousHtml: true,
      extensions: [gfm()],
      htmlExtensions: [gfmHtml()],
    })
    return html.replace(/ href="[^"]*"/g, '').match(/<[^>]*>|last/g)
  }
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 }), (parts) => {
      expect(shapeOf(parts.join(''))).toEqual(shapeOf('word'))
    }),
    runs(150),
  )
})
