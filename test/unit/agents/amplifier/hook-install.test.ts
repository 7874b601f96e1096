import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { gapsIn } from '../../../../electron/agents/amplifier/hook/gaps.ts'
import { appBundleEntry } from '../../../../electron/agents/amplifier/hook/settings.ts'
import { scratchFolder } from '../../../support/scratch.ts'

const address = "file:///home/dev's home/.amplifier/vantage/bundle.yaml"
const entry = appBundleEntry('settings.yaml', address)
const appOf = (text: string) => parse(text, { version: '1.1', uniqueKeys: false }).bundle.app

test.each([
  ['nothing', '', []],
  ['only comments', '# mine\n', []],
  ['other keys', '# mine\nupdates:\n    auto_prompt: no   # quiet\n\n# the end\n', []],
  ['a mark and CRLF', '\ufeffbundle:\r\n  active: anchors\r\nother: 1\r\n', []],
  ['a mark before a comment', '\ufeff# mine\r\nother: 1\r\n', []],
  ['document markers', '---\nother: 1\n...\n', []],
  ['an indented document', '  other: 1\n', []],
  ['a text block last', 'note: |\n  one\n  two\n', []],
  ['a list as PyYAML writes it', 'bundle:\n  app:\n  - a\n  - b # mine\n  active: x\n', ['a', 'b']],
  ['an indented list', 'bundle:\n    app:\n        - "a"\n        # - b\n# next\nother: 1\n', ['a']],
  ['a list in brackets', 'bundle:\n  app: [a, b] # mine\n', ['a', 'b']],
  ['empty brackets', 'bundle:\n  app: []\n', []],
  ['brackets over lines', 'bundle:\n  app: [\n    a, # mine\n  ]\n', ['a']],
  ['a key given twice', 'bundle:\n  app: [a]\nbundle:\n  app:\n    - b\n', ['b']],
  ['anchors elsewhere', 'one: &key {a: 1}\ntwo:\n  <<: *key\n', []],
])('settings with %s take the address, and give it back to the byte', (_, text, others) => {
  const added = entry.add(text)
  expect(appOf(added)).toEqual([...others, address])
  expect(entry.add(added)).toBe(added)
  expect(entry.remove(added)).toBe(text)
  expect(/(?<!\r)\n/.test(added)).toBe(!text.includes('\r'))
})

test.each([
  'other: 1 # mine',
  '# mine',
  '--- # mine\n',
  '{} # mine\n',
  '{"bundle": {"active": "x"}} # mine',
  '{"bundle": null} # mine',
  'bundle: {} # mine\n',
  'bundle: # mine\nother: 1\n',
  'other: 1 # mine\nbundle:',
  'bundle: ~ # mine\n',
  'bundle:\n  active: # mine\nother: 1\n',
  'bundle:\n  app:\n  # mine\n  active: x\n',
  'bundle:\n  app: null # mine\n',
  'bundle: # mine\n  app:\n    - file:///Users/other/.amplifier/vantage/bundle.yaml\n',
])('%j takes the address, and keeps its comment throughout', (text) => {
  const added = entry.add(text)
  expect(appOf(added)).toEqual([address])
  expect(entry.isIn(entry.remove(added))).toBe(false)
  expect(entry.remove(added)).toContain('# mine')
})

test('the address is found after Amplifier has rewritten the file', () => {
  const rewritten = `bundle:\n  app:\n  - ${address}\n  - later\n`
  expect(entry.remove(rewritten)).toBe('bundle:\n  app:\n  - later\n')
})

test.each([
  ['a: [1\nb: 2\n', /settings.yaml is not valid YAML: .*line 2/],
  ['a: *gone\n', /settings.yaml is not valid YAML: .*gone/],
  ['# mine\rbundle:\r  active: mine\r', /settings.yaml has lines that end in CR/],
  ['bundle: anchors\n', /"bundle" is a mapping/],
  ['bundle:\n  app: one\n', /"bundle.app" a list/],
  ['bundle:\n  app: &list [a]\nother: *list\n', /no anchor or alias/],
  ['other: &list [a]\nbundle:\n  app: *list\n', /no anchor or alias/],
  ['base: &base\n  app: [a]\nbundle:\n  <<: *base\n', /no anchor or alias/],
])('%j is refused with the cause', (text, cause) => {
  expect(() => entry.add(text)).toThrow(cause)
})

test('a project’s own list and a foreman’s workers are named as gaps', () => {
  const home = scratchFolder()
  const write = (name: string, text: string) => {
    fs.mkdirSync(path.dirname(path.join(home, name)), { recursive: true })
    fs.writeFileSync(path.join(home, name), text)
  }
  const gaps = () => gapsIn(`${home}/.amplifier`, `${home}/.amplifier/vantage`, address).map(({ text }) => text)
  const sessions = '.amplifier/projects/-shop/sessions'
  write(`${sessions}/root/events.jsonl`, '')
  write(`${sessions}/root/metadata.json`, JSON.stringify({ working_dir: `${home}/shop` }))
  write('shop/.amplifier/settings.yaml', 'bundle:\n  active: anchors\n')
  expect(gaps()).toEqual([])
  write('shop/.amplifier/settings.yaml', 'bundle:\n  app: []\n')
  expect(gaps()).toEqual([expect.stringContaining(`no stop gate in ${home}/shop`)])
  write('shop/.amplifier/settings.local.yaml', entry.add(''))
  expect(gaps()).toEqual([])
  write(`${sessions}/0000000000000000-013117d6d6064a3e_worker-67c14f52/events.jsonl`, '')
  expect(gaps()).toEqual([expect.stringContaining(`foreman in ${home}/shop`)])
  write('.amplifier/vantage/gated-workers/0000000000000000-013117d6d6064a3e_worker-67c14f52', '')
  expect(gaps()).toEqual([])
})

test.each([
  ['loop-streaming', true],
  ['orchestrator-foreman', false],
])('an update is advised for the unsteered %s: %s', (loop, advised) => {
  const own = scratchFolder()
  fs.mkdirSync(`${own}/unsteered`)
  fs.writeFileSync(`${own}/unsteered/${loop}`, '/home/dev/shop')
  expect(gapsIn(own, own, address).map(({ fix }) => fix.includes('amplifier update'))).toEqual([advised])
})
