// Every command that the skill or a hint prints must work as printed.
import { appendFileSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { everyCommand } from '../../src/commands/specs.ts'
import { packagePath } from '../../src/core/package.ts'
import { json, run, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { testRelay } from '../support/relay.ts'
import { pairQuickly } from '../support/waits.ts'

pairQuickly()

function textsUnder(name: string) {
  const files = readdirSync(packagePath(name), { recursive: true }).filter((file) => /\.(md|ts)$/.test(file))
  return files.map((file) => readFileSync(join(packagePath(name), file), 'utf8'))
}

const wordsOf = (line: string) =>
  [...line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(([bare, one, other]) => one ?? other ?? bare)
const inSkill = textsUnder('skill').flatMap((text) =>
  [...text.matchAll(/(?:`|^ *)agentbridge ([a-z][^`#\n]*)/gm)].map(([, line]) => line.trim()),
)

test('every command in a hint or in the skill exists, and takes the flags that are printed with it', () => {
  const specs = everyCommand().map(({ usage, alias, options = {} }) => ({
    names: [usage.replace(/ [<[].*/, ''), alias],
    flags: [
      ...Object.keys(options).flatMap((flag) => flag.match(/--[\w-]+/g) ?? []),
      '--home',
      '--json',
      '--offline',
      '--help',
    ],
  }))
  const inHints = textsUnder('src/i18n').flatMap((text) =>
    [
      ...text
        .replace(/\$\{[^{}]*\}/g, 'X')
        .matchAll(/(?:: |^ {2})agentbridge ((?!agentbridge)[a-z](?:(?![.,;] |agentbridge )[^`'\n])*)/gm),
    ].map(([, line]) => line),
  )
  expect([inHints.length > 100, inSkill.length > 10]).toEqual([true, true])
  const wrong = [...inHints, ...inSkill].filter((line) => {
    const starts = (name?: string) => name && `${line} `.replace(/[.,;)»"](?=\s)|\\n/g, ' ').startsWith(`${name} `)
    const named = specs.filter(({ names }) => names.some(starts))
    const flags = line.split(' -- ')[0].match(/(?<= )--[\w-]+/g) ?? []
    const isChosenLater = /^\S+ X/.test(line)
    return (
      named.length === 0 || !(isChosenLater || named.some((spec) => flags.every((flag) => spec.flags.includes(flag))))
    )
  })
  expect(wrong).toEqual([])
})

test("the skill's commands work as printed, on two machines that have never run agentbridge", {
  timeout: 240_000,
}, async () => {
  const { url } = await testRelay()
  const files = { 'bug.md': 'B1: charged twice', 'trace.log': 'POST /payments' }
  const [backend, mobile] = [1, 2].map(() => ({ dir: folder(), cwd: folder(files), env: { AGENTBRIDGE_RELAYS: url } }))
  const left = new Set(inSkill)
  const printed = (begins: string, fill = '') =>
    [...left]
      .filter((line) => line.startsWith(begins) && left.delete(line))
      .map((line) => wordsOf(line.replace(/<[a-z -]+>/, fill)))
  const runAll = async (where, begins: string, fill?: string) => {
    let output = ''
    for (const words of printed(begins, fill)) {
      const { code, stdout, stderr } = await run(where, ...words)
      expect(code, `${words.join(' ')}: ${stderr}`).toBe(0)
      output = stdout
    }
    return output.trim()
  }

  const pairing = start(backend, ...printed('pair ')[0])
  await expect.poll(() => pairing.output.stdout).toContain('\n')
  await runAll(mobile, 'join ', pairing.output.stdout.trim())
  expect(await pairing.ended).toBe(0)
  expect((await json(mobile, 'peers'))[0].name).not.toBe('anonymous')
  const posted = await runAll(backend, 'post ')
  expect(await runAll(mobile, 'wait ')).toContain('charged twice')
  appendFileSync(await runAll(mobile, 'case new '), '- a finding\n')
  await runAll(mobile, 'case ')
  const asked = await runAll(backend, 'approval request ', posted.split(' ')[1])
  await runAll(backend, 'approval resolve ', asked.slice(0, 8))
  await runAll(backend, 'approval wait ', asked.slice(0, 8))
  await runAll(backend, 'report ')
  expect([...left]).toEqual([])
})

test("a case's hint keeps the reader and the working copy that were named", async () => {
  const where = { dir: folder(), cwd: folder() }
  const { stderr } = await run(
    where,
    'case',
    'new',
    'bug',
    '--channel',
    'año nuevo',
    '--from',
    'api',
    '--file',
    'my case.md',
  )
  appendFileSync(join(where.cwd, 'my case.md'), '- a finding\n')
  const hint = /agentbridge (case put .*)/.exec(stderr)[1]
  expect(await json(where, ...wordsOf(hint))).toMatchObject({ version: 2 })
})
