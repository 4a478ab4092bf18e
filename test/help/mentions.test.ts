import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterEach, expect, test } from 'vitest'
import { everyCommand } from '../../src/commands/specs.ts'
import { packagePath } from '../../src/core/package.ts'
import { setLanguage } from '../../src/i18n/catalogue.ts'
import { topics } from '../../src/i18n/help/topics.ts'
import { exampleProblem, examplesIn, FLAGS, markdownProblems, mentionProblem } from './mentions.ts'

const read = (path) => readFileSync(packagePath(path), 'utf8')
const filesIn = (folder, ending) =>
  readdirSync(packagePath(folder), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name))

/** The pages also name flags that we pass to other programs, such as an agent binary. */
const passedOn = [...filesIn('src/core', '.ts'), ...filesIn('scripts', '.js'), ...filesIn('test/package', '.ts')]
  .map(read)
  .join('\n')
const isForeign = (flag) => new RegExp(`['\` ]${flag}['\` =]`).test(passedOn)
const pages = [...filesIn('skill', '.md'), ...filesIn('docs', '.md'), 'README.md']

afterEach(() => setLanguage('en'))

test.each(pages)('every command and flag in %s exists', (page) => {
  expect(markdownProblems(read(page), isForeign)).toEqual([])
})

test('the page of commands names every command and every flag', () => {
  const page = read('docs/commands.md')
  const commands = everyCommand().flatMap(({ usage, load }) => (load ? usage.replace(/ [<[].*/, '') : []))
  const unnamed = [...commands, ...FLAGS].filter((word) => !new RegExp(`\`${word}[\` ]`).test(page))
  expect(unnamed).toEqual(['--help'])
})

const prose = (markdown) => markdown.replace(/^ *```[\s\S]*?^ *```/gm, '')

/** As GitHub makes them from headings. */
const anchorsOf = (page) =>
  [...prose(read(page)).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  )

function brokenLinks(page, markdown = read(page)) {
  const links = [...prose(markdown).matchAll(/\]\((?!https?:)(.+?)\)/g)].map(([, link]) => link)
  return links.filter((link) => {
    const [file, anchor] = link.split('#')
    const target = file ? join(dirname(page), file) : page
    return !existsSync(packagePath(target)) || (anchor && !anchorsOf(target).includes(anchor))
  })
}

test.each(pages)('every link in %s leads to a file and a heading that exist', (page) => {
  expect(brokenLinks(page)).toEqual([])
})

test('the check of links catches a missing page and a missing heading', () => {
  const markdown = '[a](#limits) [b](#nowhere) [c](docs/nothing.md) [d](docs/scopes.md#the-vault) [e](docs/ci.md#x)'
  expect(brokenLinks('README.md', markdown)).toEqual(['#nowhere', 'docs/nothing.md', 'docs/ci.md#x'])
})

test.each(['en', 'es'] as const)('the help topics fit 80 columns, in %s', (language) => {
  setLanguage(language)
  const lines = Object.values(topics()).flatMap(({ text }) => text.split('\n'))
  expect(lines.filter((line) => line.length > 80)).toEqual([])
})

test.each(['en', 'es'] as const)('every example in the help topics parses, in %s', (language) => {
  setLanguage(language)
  const examples = Object.values(topics()).flatMap(({ text }) => examplesIn(text))
  expect(examples.length).toBeGreaterThan(15)
  expect(examples.map(exampleProblem).filter(Boolean)).toEqual([])
})

test('every command and flag that a hint or a help text names exists', () => {
  const words = filesIn('src/i18n', '.ts').map(read).join('\n')
  const hints = [...words.matchAll(/[:(] ?agentbridge (?!\[)([^'`\n]+)/g)].map(([, line]) =>
    line.replace(/[.,;] .*/, ''),
  )
  const flags = words
    .replace(/\b(claude|codex|npm|systemctl|journalctl|git) [^'`\n]*/g, '')
    .replace(/--(jinja|enable-auto-tool-choice|ctx-size|max-model-len)/g, 'a flag of a model server')
    .match(/(?<!-)--[a-z][a-z-]+/g)
  expect(hints.length).toBeGreaterThan(50)
  expect(hints.map(mentionProblem).filter(Boolean)).toEqual([])
  expect(flags.filter((flag) => !FLAGS.has(flag) && !isForeign(flag))).toEqual([])
})

test.each([
  '`agentbridge aprove 3fa9`',
  '`approval cancel`',
  '`approval wait --title x`',
  '`--no-such-flag`',
  '```sh\nagentbridge approval request --details x\n```',
  '```sh\necho x | agentbridge link extra\n```',
])('the check catches %j', (markdown) => {
  expect(markdownProblems(markdown)).toHaveLength(1)
})
