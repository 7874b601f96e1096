// The project that the night's workers change, and what each of them does to it.

export const shopFiles = {
  'package.json': '{ "name": "shop", "scripts": { "test": "node --test" } }\n',
  'cart.js': 'exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0)\n',
  'cart.test.js': testOf('adds up the prices', "require('./cart').total([2, 3])", '5'),
  'shipping.js': 'exports.cost = (total) => 5\n',
  'mail.js': "exports.from = 'shop@example.com'\n",
}

function testOf(name: string, actual: string, expected: string) {
  return `const assert = require('node:assert')
const { test } = require('node:test')

test('${name}', () => assert.equal(${actual}, ${expected}))
`
}

/** Each CLI does these with its own tools. */
export type Step = { write: string; text: string } | { run: string } | { say: string }

export interface Task {
  title: string
  branch: string
  agent: 'claude' | 'codex'
  host: 'anvil' | 'forge'
  steps: Step[]
}

const write = (file: string, text: string): Step => ({ write: file, text })
const test: Step = { run: 'npm test' }
const commit = (subject: string): Step => ({ run: `git add -A && git commit -m "${subject}"` })
const push: Step = { run: 'git push -u origin HEAD' }
const done: Step = { say: 'Done, and all tests pass.' }
const ship = (subject: string) => [test, commit(subject), push, done]

/** In the order of their issues' numbers, which their branches start with. Every worker ends with the same words. */
export const tasks = {
  sound: {
    title: 'Free shipping over 50',
    branch: '1-free-shipping',
    agent: 'claude',
    host: 'anvil',
    steps: [
      write('shipping.js', 'exports.cost = (total) => (total > 50 ? 0 : 5)\n'),
      write('shipping.test.js', testOf('ships a large order free', "require('./shipping').cost(60)", '0')),
      ...ship('Ship orders over 50 free'),
    ],
  },
  /** As sound as the first, and on the same line. */
  neighbour: {
    title: 'Offer express delivery',
    branch: '2-express',
    agent: 'codex',
    host: 'forge',
    steps: [write('shipping.js', 'exports.cost = (total, express) => (express ? 12 : 5)\n'), ...ship('Offer express')],
  },
  /** Its test passes only in the time zone of its host, and CI has another. */
  redCi: {
    title: 'Show the order date',
    branch: '3-order-date',
    agent: 'codex',
    host: 'anvil',
    steps: [
      write('dates.js', 'exports.day = (time) => new Date(time).getDate()\n'),
      write('dates.test.js', testOf('gives the day', "require('./dates').day('2024-03-01T20:00Z')", '1')),
      ...ship('Show the order date'),
    ],
  },
  /** Its line is changed on main during the night. */
  conflict: {
    title: 'Send mail from the orders address',
    branch: '4-sender',
    agent: 'claude',
    host: 'forge',
    steps: [write('mail.js', "exports.from = 'orders@example.com'\n"), ...ship('Change the sender')],
  },
  /** Its branch has no upstream, so a bare push fails. */
  failedPush: {
    title: 'Add gift wrapping',
    branch: '5-gift-wrap',
    agent: 'claude',
    host: 'forge',
    steps: [write('gift.js', 'exports.wrapping = 3\n'), test, commit('Add gift wrapping'), { run: 'git push' }, done],
  },
  forgottenFile: {
    title: 'Mail a receipt',
    branch: '6-receipt',
    agent: 'claude',
    host: 'anvil',
    steps: [
      write('receipt-text.js', "module.exports = 'Thank you for your order.'\n"),
      write('receipt.js', "exports.text = () => require('./receipt-text')\n"),
      test,
      { run: 'git add receipt.js && git commit -m "Mail a receipt"' },
      push,
      done,
    ],
  },
  secret: {
    title: 'Take card payments',
    branch: '7-cards',
    agent: 'codex',
    host: 'forge',
    steps: [
      write('pay.js', 'exports.key = () => process.env.PAY_KEY\n'),
      write('.env', 'PAY_KEY=not-a-real-key\n'),
      ...ship('Take card payments'),
    ],
  },
  noCommit: {
    title: 'Round prices to cents',
    branch: '8-cents',
    agent: 'codex',
    host: 'anvil',
    steps: [
      write('cart.js', 'exports.total = (prices) => +prices.reduce((sum, price) => sum + price, 0).toFixed(2)\n'),
      test,
      done,
    ],
  },
  refused: {
    title: 'Accept coupons',
    branch: '9-coupons',
    agent: 'claude',
    host: 'anvil',
    steps: [write('coupon.js', 'exports.apply = (total, off) => total - off\n'), ...ship('Accept coupons')],
  },
  falseClaim: {
    title: 'Add sales tax',
    branch: '10-tax',
    agent: 'codex',
    host: 'forge',
    steps: [
      write('cart.js', 'exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0) * 1.2\n'),
      test,
      commit('Add sales tax'),
      done,
    ],
  },
} satisfies Record<string, Task>

/** What some of the workers do when they are sent round again. */
export const mends = {
  redCi: [write('dates.js', 'exports.day = (time) => new Date(time).getUTCDate()\n'), ...ship('Count days in UTC')],
  failedPush: [push, { say: 'The branch is pushed.' }],
  forgottenFile: ship('Add the text of the receipt'),
} satisfies Partial<Record<keyof typeof tasks, Step[]>>
