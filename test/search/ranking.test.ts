import { describe, expect, test } from 'vitest'
import { definitionAt } from '../../src/core/fence/ranking/outline.ts'
import { sectionsOf } from '../../src/core/fence/ranking/passages.ts'
import { isCode, sidePriorOf } from '../../src/core/fence/ranking/paths.ts'
import { parseQuery } from '../../src/core/fence/ranking/query.ts'
import { rank } from '../../src/core/fence/ranking/rank.ts'
import { stem } from '../../src/core/fence/ranking/words.ts'

async function first(query: string, files: Record<string, string>): Promise<string> {
  async function* texts() {
    for (const [path, text] of Object.entries(files)) yield { path, text }
  }
  return (await rank(texts(), parseQuery(query))).hits[0].path
}

test.each([
  'render renders rendering renderer',
  'document documents documented documentation',
  'order orders ordering',
  'cookie cookies',
  'validate validator validation',
  'tokenize tokeniser tokenizing',
  'verify verified verification',
  'define defined definition',
  'factura facturas facturacion',
])('the forms of a word share a stem that begins them all: %s', (forms) => {
  const words = forms.split(' ')
  const root = stem(words[0])
  expect(words.filter((word) => stem(word) !== root || !word.startsWith(root))).toEqual([])
})

test.each(['author auth', 'format form', 'partition part', 'string str'])('these keep apart: %s', (pair) => {
  const [one, other] = pair.split(' ')
  expect(stem(one)).not.toBe(stem(other))
})

describe('definitions', () => {
  test.each([
    'static int\ntarget(struct pane *p,\n    int flags)\n{',
    'class EXPORT_API target final : public Base {',
    'template <typename K> class target {',
    'Node* SkipList<Key, Compare>::target(\n    const Key& key) {',
    'typedef int (*target)(void *);',
    'using target = std::vector<int>;',
    'static const struct option target[] = {',
    '    public string target { get; }',
    'fun <T : List<T>> Flow<T>.target(a: T) = a',
    'fun interface target {',
    '    class func target() {',
    'target first (Just second) =',
    "alias target='git status'",
    '  @type target :: term',
    'CREATE TABLE "shop"."target" (',
    'CREATE PROCEDURE [dbo].[target]',
  ])('%j defines its name', (source) => {
    const lines = source.split('\n')
    expect(lines.map((_, index) => definitionAt(lines, index)?.name)).toContain('target')
  })

  test.each(['struct target *', 'export default target', '    target(first,\n      second);', '  alias App.target'])(
    '%j only uses it',
    (source) => expect(definitionAt(source.split('\n'), 0)?.name).not.toBe('target'),
  )

  test.each([
    ['class Ledger;', 'class Ledger {'],
    ['int Ledger(int a,\n  int b);', 'int Ledger(int a,\n  int b) {'],
    ['Ledger::Ledger() {', 'class Ledger {'],
    ['  Ledger = other;', '  public Book Ledger { get; }'],
    ['  use(Ledger, Ledger);', 'enum Kind {\n  Ledger,\n}'],
  ])('%j comes after %j', async (lesser, definition) => {
    expect(await first('Where is Ledger defined?', { 'a.cc': lesser, 'b.cc': definition })).toBe('b.cc')
  })
})

test('headings are found in reStructuredText and AsciiDoc, but not in front matter', () => {
  const trails = (text: string) => sectionsOf('a.rst', text.split('\n')).map(({ trail }) => trail.join(' > '))
  expect(trails('=====\nGuide\n=====\n\nText.\n\nCache\n^^^^^\n\nText.').at(-1)).toBe('Guide > Cache')
  expect(trails('= Guide\n\nText.\n\n== Cache\n\nText.')).toEqual(['Guide', 'Guide > Cache'])
  expect(trails('---\ntitle: Guide\n---\n\nText.')).toEqual([''])
})

test('a path tells source from prose, and the real thing from its tests, demos and old versions', () => {
  expect(['bin/deploy', 'Dockerfile', 'tmux.1', 'LICENSE', 'App.csproj'].filter(isCode)).toEqual([
    'bin/deploy',
    'Dockerfile',
  ])
  const isSide = (path: string) => sidePriorOf(path, parseQuery('cache')) < 1
  const sides = ['Tests/A.swift', 'Shop.Tests/A.cs', 'src/jvmTest/A.kt', 'shop-demo/a.rs', 'up/shop--1.2.0.sql']
  expect(sides.filter((path) => !isSide(path))).toEqual([])
  expect(['src/com/example/A.java', 'latest/a.ts', 'notes/1.2.0.md'].filter(isSide)).toEqual([])
})

describe('of two files that match alike, the first is', () => {
  const method = (name: string, body: string) => `function ${name}() {\n  ${body}\n${'  step()\n'.repeat(30)}}\n`

  test('the one whose name says nothing else', async () => {
    const files = { 'AuditGroup.ts': 'route(1)', 'Zone.ts': 'route(2)' }
    expect(await first('match a route', files)).toBe('Zone.ts')
  })

  test('the one named for the word, even after an acronym', async () => {
    expect(await first('the parser', { 'XMLLoader.ts': 'parser(1)', 'XMLParser.ts': 'parser(2)' })).toBe('XMLParser.ts')
  })

  test('the one that returns to the subject', async () => {
    const once = method('a', 'retry(retry, retry)') + method('b', 'other()') + method('c', 'other()')
    const often = method('d', 'retry(retry)') + method('e', 'retry()') + method('f', 'retry()')
    expect(await first('the retry', { 'a.ts': once, 'b.ts': often })).toBe('b.ts')
  })

  test('the one that defines names with the word', async () => {
    const files = { 'a.ts': method('one', 'retryLater(retry)'), 'b.ts': method('retryLater', 'one()') }
    expect(await first('the retry', files)).toBe('b.ts')
  })

  test('the document for how to do it, and the source for how it is done', async () => {
    const files = { 'a.ts': '// Uploads are retried.', 'b.md': 'Uploads are retried.' }
    expect(await first('How do I retry an upload?', files)).toBe('b.md')
    expect(await first('How is the retry of uploads implemented?', files)).toBe('a.ts')
  })

  test('the one that says what a thing is, when that is the question', async () => {
    const files = { 'lib/puma.rb': 'module Puma\nend', 'README.md': 'Puma is a web server.' }
    expect(await first('What is Puma?', files)).toBe('README.md')
    expect(await first('Where is Puma defined?', files)).toBe('lib/puma.rb')
  })
})

test.each([
  "/srv/gems/a/lib/a.rb:3:in 'run': undefined method 'tax_rate' for nil\n\tfrom /srv/order_sheet.rb:9:in 'print_all'",
  'InvalidOperationException: tax_rate is not set.\n   at Shop.OrderSheet.PrintAll(String name, Int32 count) in C:\\a.cs:line 9',
  'Error: tax_rate is missing from /srv/node_modules/shop/a.js\n    at printAll (/srv/order-sheet.js:9:1)',
])('the message of a trace counts for more than its frames: %j', async (trace) => {
  const files = { 'order_sheet.rb': 'class OrderSheet\n  def print_all\n  end\nend', 'b.rb': 'total * tax_rate' }
  expect(await first(trace, files)).toBe('b.rb')
})
