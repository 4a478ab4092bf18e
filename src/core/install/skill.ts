// The skill's files. A receipt says what we wrote, so that a file which the owner has changed or added is left alone.

import { hash } from 'node:crypto'
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { decodeText } from '../decode.ts'
import { packagePath } from '../package.ts'
import { type Launcher, shellLine } from './launcher.ts'
import { type InstalledPart, NAME, stateOf } from './parts.ts'

const RECEIPT = '.installed'
const MAIN = 'SKILL.md'

/** The fingerprints of 1.0's files, whose receipt holds only names. */
const RELEASED = 'f20ae9e9eec3 2178f8740756 54079a5ce73e f4a6fd0aeb16 5ff1b6793f4c 4a11888810e9 e8b383e90d13'.split(' ')

/** The one line that differs from machine to machine. It is kept true even in a file that the owner has edited. */
const HOW_TO_RUN = /^(Always run|If the shell does not find it, run) `agentbridge` as `.*`\.(?=\r?$)/m
const HEADING = '\n## On this machine\n\n'

function howToRun(launcher: Launcher): string {
  const when = launcher.args.length > 1 ? 'Always run' : 'If the shell does not find it, run'
  return `${when} \`${NAME}\` as \`${shellLine({ ...launcher, command: 'node' })}\`.`
}

function fingerprint(text: string): string {
  const shipped = text.replaceAll('\r\n', '\n').replace(HOW_TO_RUN, '').replace(`${HEADING}\n`, '')
  return hash('sha256', shipped).slice(0, 12)
}

function shippedFiles(launcher: Launcher): Map<string, string> {
  const source = packagePath('skill')
  const names = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.md'))
  const files = new Map(names.sort().map((name) => [name, readFileSync(join(source, name), 'utf8')]))
  return files.set(MAIN, `${files.get(MAIN)}${HEADING}${howToRun(launcher)}\n`)
}

/** By name, the fingerprint of what we wrote. */
function parseReceipt(text: string): Map<string, string | undefined> {
  const entries = text.split(/\r?\n/).map((line) => line.split(' ') as [string, string?])
  return new Map(
    entries.filter(([name]) => name.endsWith('.md') && !name.includes('..')).map(([name, print]) => [name, print]),
  )
}

export function skillPart(path: string, launcher: Launcher): InstalledPart {
  const read = (name: string): string | undefined =>
    existsSync(join(path, name)) ? decodeText(readFileSync(join(path, name))).text : undefined
  const write = (name: string, text: string): void => {
    mkdirSync(dirname(join(path, name)), { recursive: true })
    if (read(name) !== text) writeFileSync(join(path, name), text)
  }
  const shipped = shippedFiles(launcher)
  const receipt = read(RECEIPT)
  const written = parseReceipt(receipt ?? '')
  const edited = [...new Set([...written.keys(), ...shipped.keys()])].filter((name) => {
    const text = read(name)
    const ours = [written.get(name), fingerprint(shipped.get(name) ?? ''), ...RELEASED]
    return text !== undefined && !ours.includes(fingerprint(text))
  })
  const wanted = new Map(shipped)
  for (const name of edited)
    wanted.set(
      name,
      (read(name) ?? '').replace(HOW_TO_RUN, () => howToRun(launcher)),
    )

  const removeAllBut = (kept: readonly string[]): void => {
    for (const name of written.keys()) if (!kept.includes(name)) rmSync(join(path, name), { force: true })
  }
  const add = (): void => {
    write(RECEIPT, [...shipped].map(([name, text]) => `${name} ${fingerprint(text)}`).join('\n'))
    removeAllBut([...wanted.keys()])
    for (const [name, text] of wanted) write(name, text)
  }
  const remove = (): void => {
    removeAllBut(edited)
    // An empty receipt marks what stays as ours, for the next install.
    if (edited.length > 0) write(RECEIPT, '')
    else rmSync(join(path, RECEIPT), { force: true })
    for (const folder of [join(path, 'references'), path, dirname(path)]) removeIfEmpty(folder)
  }

  const foreign = receipt === undefined && read(MAIN) !== undefined
  const same = [...wanted].every(([name, text]) => read(name) === text)
  return {
    part: 'skill',
    path,
    state: foreign ? 'foreign' : stateOf(written.size > 0, same),
    edited: foreign ? [] : edited.map((name) => join(path, name)),
    add: () => add,
    remove: () => remove,
  }
}

function removeIfEmpty(folder: string): void {
  if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() && readdirSync(folder).length === 0) rmdirSync(folder)
}
