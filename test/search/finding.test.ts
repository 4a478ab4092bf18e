import { describe, expect, test } from 'vitest'
import { definitionAt } from '../../src/core/fence/ranking/outline.ts'
import { FILLER, fenceOver, found, SIZES } from '../fence/tree.ts'
import { folder } from '../support/files.ts'

const numbered = (count: number, make: (n: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => make(n)))

test('a definition is recognised in each language, and a use is not', () => {
  const definitions = `export default async function target(a) {
export const target = async (a) => {
  app.target = function (a) {
  private async target(a: string): Promise<void> {
  target(a) {
export interface target<T> extends Base {
type target = {
    def target(self, a):
class target(Base):
  def self.target?
func (c *Command) target(a int) error {
type target struct {
pub(crate) unsafe fn target<T>(a: T) {
macro_rules! target {
    public static List<String> target(int a) throws IOException {
    private final Map<A,B> target = new HashMap<>();
static const char *target(struct point *p) {
#define target 3
  defp target(conn) when is_map(conn) do
defmodule App.target do
    public function target(array $a): void
suspend fun <T> Flow.target(a: T) {
local function target(a)
target() {
target :: Int -> Int
CREATE TABLE IF NOT EXISTS target (`.split('\n')
  const uses = `  target(a)
  return target(a)
  const b = target(a)
  if (target(a)) {
  await target(a, () => {
const target = require('target')
import { target } from './a'
  // function target is slow
  target('name', function () {
  struct target *p = 0;
  new target(a);`.split('\n')
  const defines = (line: string) => definitionAt([line], 0)?.name === 'target'
  expect(definitions.filter((line) => !defines(line))).toEqual([])
  expect(uses.filter(defines)).toEqual([])
})

describe('among many files that use a name', () => {
  const use = `import { chargeCard } from '../lib/pay'\n${'await chargeCard(order) // charge the card\n'.repeat(6)}`
  const fence = fenceOver(
    folder({
      ...numbered(80, (n) => [`app/card-${n}.ts`, `${use}throw new Error('ERR_CARD_DECLINED_SOFT ${n}')\n`]),
      'lib/pay.ts': `class Till {\n  open() {\n    return 1\n  }\n${'  // filler\n'.repeat(50)}\n  async chargeCard(order) {\n    return order\n  }\n}\n`,
      'test/pay.test.ts': 'function chargeCard() {}\nrefundPolicy()\n',
      'lib/refunds.ts': 'applies(refundPolicy)\n',
      'docs/errors.md': '# Errors\n\n## Payments\n\nERR_CARD_DECLINED means that the bank said no.\n',
    }),
  )
  const first = async (query: string) => (await fence.search({ query })).hits[0]

  test.each([
    'chargeCard',
    'Where is chargeCard defined?',
    'where is the `chargeCard()` method defined',
    '¿Dónde se define chargeCard?',
  ])('"%s" gives its definition first, with what encloses it', async (query) => {
    const hit = await first(query)
    expect(hit).toMatchObject({ path: 'lib/pay.ts', within: 'Till > chargeCard', coverage: 1 })
  })

  test.each([
    'Error: ERR_CARD_DECLINED\n    at processOrder (/srv/app/src/orders.js:41:11)\n    at Layer.handle (/srv/node_modules/express/lib/layer.js:95:5)',
    'Traceback (most recent call last):\n  File "/srv/app/card.py", line 3, in order\n    charge(card, order)\nValueError: ERR_CARD_DECLINED',
    'Why do I get this? Error: ERR_CARD_DECLINED at run (/app/card.js:1:2) at next (node:internal/process/task_queues:95:5)',
  ])('an error code is found exactly inside a stack trace: %j', async (query) => {
    expect(await first(query)).toMatchObject({ path: 'docs/errors.md', within: 'Errors > Payments' })
  })

  test('tests count for less, unless they are asked for', async () => {
    expect((await first('refund policy')).path).toBe('lib/refunds.ts')
    expect((await first('test of the policy')).path).toBe('test/pay.test.ts')
  })
})

describe.each(SIZES)('among %s', (_, filler) => {
  const routes = Array.from({ length: 500 }, (_, n) => `"/v1/route${n}":{"get":{"summary":"Gets thing ${n}"}}`)
  const fence = fenceOver(
    folder({
      ...filler,
      'src/a/one.ts': 'function outer() {\n  a()\n  needle()\n  b()\n  needle()\n  c()\n}\n',
      'src/b/two.md': 'A needle.\n',
      'src/.env': 'needle',
      'api.json': `{${routes.join()}}`,
      'es.json': '{"title": "Facturaci\\u00f3n"}',
      'run.log': Buffer.from('started\n\0\nthe zeppelin landed\n\xff\nstopped\nfine\nfine\nfine\n', 'latin1'),
      'old.doc': 'words',
      'stock.csv': `item,price\n${'bolt,1\n'.repeat(90)}washer,7\n`,
    }),
  )
  const listed = async (request) => (await fence.list(request)).entries.map(({ name }) => name)

  test('list takes a depth and a glob, and shows nothing closed', async () => {
    expect(await listed({ path: 'src', depth: 2 })).toEqual(['a', 'b', 'a/one.ts', 'b/two.md'])
    expect(await listed({ glob: '*.{TS,md}' })).toEqual(['src/a/one.ts', 'src/b/two.md'])
    expect(await listed({ path: 'src', glob: 'b/**/t?o.*' })).toEqual(['b/two.md'])
    for (const glob of ['.env', '../**', `${'*?'.repeat(90)}z`]) expect(await listed({ glob })).toEqual([])
  })

  test('search takes a glob, and a regular expression its context', async () => {
    for (const regex of [false, true]) {
      expect((await fence.search({ query: 'needle', regex, glob: '!*.ts' })).hits).toMatchObject([
        { path: 'src/b/two.md' },
      ])
    }
    const { hits } = await fence.search({ query: 'needle', regex: true, glob: 'src/a/', context: 1 })
    expect(hits).toMatchObject([{ from: 2, to: 6, within: 'outer', text: expect.stringMatching(/^ {2}a.*c\(\)$/s) }])
  })

  test('a long line is cut around the best match, and a row comes with its titles', async () => {
    const [hit] = (await fence.search({ query: 'summary of route437' })).hits
    expect(hit).toMatchObject({ cut: [1], text: expect.stringContaining('/v1/route437') })
    expect((await fence.search({ query: 'washer' })).hits[0].titles).toBe('item,price')
  })

  test("JSON's escapes are searchable, and what could not be searched is named", async () => {
    for (const regex of [false, true]) expect(await found(fence, 'facturación', regex)).toEqual(['es.json'])
    expect((await fence.search({ query: 'needle' })).skipped).toEqual([
      { path: 'old.doc', problem: 'format' },
      { path: 'run.log', problem: 'stray_lines' },
    ])
  })
})

test('a guess at a secret that is dressed as a definition gets what a wrong guess gets', async () => {
  const search = (value: string) =>
    fenceOver(folder({ ...FILLER, 'app.yml': `password: "class ${value} {"\n`, 'b.md': 'The zq class.' })).search({
      query: 'Where is zqXv defined?',
    })
  expect(await search('zqXv')).toEqual(await search('abCd'))
})
