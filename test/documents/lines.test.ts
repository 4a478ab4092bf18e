import { execFileSync } from 'node:child_process'
import { rgPath } from '@vscode/ripgrep'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { decodeText } from '../../src/core/decode.ts'
import { contentsFrom } from '../../src/core/fence/documents/contents.ts'
import { STRAY_HINT } from '../../src/core/fence/documents/stray-lines.ts'
import { columnTitles } from '../../src/core/fence/documents/titles.ts'
import { normalize } from '../../src/core/unicode.ts'
import { fenceOver } from '../fence/tree.ts'
import { folder } from '../support/files.ts'

const inLatin1 = (name: string, text: string) =>
  contentsFrom({ name, size: text.length, bytes: () => Buffer.from(text, 'latin1') })

describe('a line with a stray byte or a NUL', () => {
  test.each(['user José logged in', 'user \0\0\0 logged in'])('such as %j is withheld alone', async (line) => {
    expect(await inLatin1('a.log', `up\r\n${line}\r\ndown\r\n`)).toEqual({
      text: 'up\n[masked]\ndown\n',
      withheld: [2],
    })
  })

  test.each([
    ['its column', 'a.csv', 'user;contraseña;city\nana;§;Oslo\nben;§;Rome', '\nana;[masked];Oslo\nben;[masked];Rome'],
    [
      'its block',
      'a.yml',
      'contraseñas:\n  a: §\n  b:\n    c: §\nhost: db',
      '\n[masked]\n[masked]\n[masked]\nhost: db',
    ],
    ['the next line', 'a.txt', 'Contraseña\n\n§ and more\nThe end.', '\n\n[masked]\nThe end.'],
    ['its sibling', 'a.yml', '- name: CONTRASEÑA\n  value: §\n- name: b', '\n  value: [masked]\n- name: b'],
    ['what it names once mended', 'a.yml', 'kind: Sec\0ret\ndata:\n  a: §', '\ndata:\n  a: [masked]'],
  ])('takes %s with it', async (_, name, text, rest) => {
    expect((await inLatin1(name, text.replaceAll('§', 'pumpkin'))).text).toBe(`[masked]${rest}`)
  })

  test('does not make an archive readable', async () => {
    const header = ['notes/.env', '0000644', '0001750', '0001750', 'ustar'].join('\0\0')
    expect(await inLatin1('backup', `${header}\0\0A=1\nB=2\nC=3\nD=4\n`)).toEqual({ problem: 'binary' })
  })

  test("is found by ripgrep's hint in just the files that have one", () => {
    const pieces = [...'a\né€😀'].map((text) => [...Buffer.from(text)])
    const odd = [0, 0x80, 0xa0, 0xbf, 0xc0, 0xc3, 0xe0, 0xe2, 0xed, 0xf0, 0xf4, 0xf5].map((byte) => [byte])
    const bytes = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.constantFrom(...odd)), { maxLength: 5 })
    const files = fc.sample(bytes, { seed: 16, numRuns: 600 }).map((parts) => Buffer.from(parts.flat()))
    const flags = ['--no-config', '--ignore-case', '--text', '--crlf', '-l', `--regexp=${STRAY_HINT}`, '.']
    const hinted = execFileSync(rgPath, flags, { cwd: folder({ ...files }), encoding: 'utf8' }).match(/\d+/g)
    const stray = [...files.keys()].filter((at) => decodeText(files[at]).hasBadByte || files[at].includes(0))
    expect(hinted.map(Number).sort()).toEqual(stray.sort())
  })
})

test.each([
  ['a.csv', 'sku,qty\nS0,5\nhinge,60', 'sku,qty'],
  ['a.csv', 'sep=;\nStock, May;;\n;;\n\nsku;name;qty\nS0;a;5\n\nS1;hinge;60', 'sku;name;qty'],
  ['a.csv', 'Report,2026\nregion,2025,2026\nhinge,1,2', 'region,2025,2026'],
  ['a.csv', ',"Hotel\ncap",Taxi\nhinge,130,13', ',"Hotel cap",Taxi'],
  ['a.tsv', 'sku\tname, long\nS1\thinge', 'sku\tname, long'],
  ['a.md', '| a | b |\n|---|---|\n| 1 | 2 |\n\nsku | qty\n--- | ---\nhinge | 60', 'sku | qty'],
  ['a.xlsx', '# Stock\n\n| Stock |  |\n| sku | qty |\n| hinge | 60 |', '| sku | qty |'],
  ['a.sh', 'ls | sort | uniq\ngrep hinge | sort | uniq', undefined],
])('in %s, the last row of %j has its titles', (path, text, titles) => {
  const lines = text.split('\n')
  expect(columnTitles(path, lines, lines.length)).toBe(titles)
  expect(columnTitles(path, lines, 1)).toBeUndefined()
})

test('a page that starts inside a table has its titles', async () => {
  const fence = fenceOver(folder({ 'a.csv': 'sku,qty\nS0,5\nS1,60\n' }))
  expect(await fence.read({ path: 'a.csv', from: 3 })).toMatchObject({ text: 'S1,60', titles: 'sku,qty' })
})

test('a long line is read to its end, part by part', async () => {
  const line = Array.from({ length: 9000 }, (_, index) => `"/route/${index}😀"`).join()
  const fence = fenceOver(folder({ 'api.json': `${line}\nThe end.\n` }))
  const pages = [await fence.read({ path: 'api.json' })]
  while (pages.at(-1).nextColumn) pages.push(await fence.read({ path: 'api.json', column: pages.at(-1).nextColumn }))
  expect(pages.map(({ text }) => text).join('')).toBe(line)
  for (const page of pages) {
    expect(page).toMatchObject({ from: 1, to: 1, totalLines: 2, column: expect.any(Number) })
    expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(28_000)
    expect(page.text.isWellFormed()).toBe(true)
  }
})

test('a megabyte of combining marks is read, and ordinary text is normalised as the platform does', async () => {
  const marks = `a${'\u0301\u0316'.repeat(250_000)}\nThe end.`
  expect((await fenceOver(folder({ 'a.txt': marks })).read({ path: 'a.txt', from: 2 })).text).toBe('The end.')
  for (const form of ['NFC', 'NFD', 'NFKC', 'NFKD'] as const)
    expect(normalize('Vie\u0323\u0302t 한국 ｶﾞ', form)).toBe('Vie\u0323\u0302t 한국 ｶﾞ'.normalize(form))
})
