// PDF and Word files are parsed in a process of their own: a hostile one can only cost that process, and the parsers'
// memory goes back to the system when it ends.
import { type ChildProcess, spawn } from 'node:child_process'
import type { Stats } from 'node:fs'
import { MINUTE, SECOND } from '../../time.ts'

const PARSER = `
const load = require('node:module').createRequire(process.argv[1])
const parsers = {
  pdf: async (bytes) => {
    const { extractText, getDocumentProxy } = load('unpdf')
    const pdf = await getDocumentProxy(new Uint8Array(bytes), { isEvalSupported: false })
    return (await extractText(pdf).finally(() => pdf.loadingTask.destroy())).text.join('\\n\\n')
  },
  docx: async (bytes) => (await load('mammoth').extractRawText({ buffer: Buffer.from(bytes) })).value,
}
process.on('message', ({ format, bytes }) => parsers[format](bytes).catch(() => undefined).then((text) => process.send({ text })))
process.on('disconnect', () => process.exit())
setInterval(() => process.memoryUsage.rss() > 2 ** 30 && process.exit(), 100)
`
const TIME_LIMIT = 20 * SECOND
const LINGER = 2 * SECOND
const REMEMBERED_CHARACTERS = 24_000_000
const REMEMBERED_FOR = 10 * MINUTE

let parser: ChildProcess | undefined
let lingering: NodeJS.Timeout | undefined
let queue: Promise<unknown> = Promise.resolve()

function stopParser(): void {
  parser?.kill('SIGKILL')
  parser = undefined
}

function startParser(): ChildProcess {
  const child = spawn(process.execPath, ['--max-old-space-size=512', '-e', PARSER, import.meta.url], {
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    serialization: 'advanced',
    windowsHide: true,
  })
  child.unref()
  child.channel?.unref()
  // A failure shows as an exit, or as the time running out.
  return child.on('error', () => {})
}

async function parse(format: 'pdf' | 'docx', bytes: Buffer): Promise<string | undefined> {
  clearTimeout(lingering)
  const child = parser?.connected ? parser : startParser()
  parser = child
  const reply = await new Promise<{ text?: string } | undefined>((resolve) => {
    const finish = (message?: { text?: string }): void => {
      clearTimeout(timer)
      child.off('message', finish).off('disconnect', finish)
      resolve(message)
    }
    const timer = setTimeout(finish, TIME_LIMIT)
    child.on('message', finish).on('disconnect', finish).send({ format, bytes })
  })
  if (reply) lingering = setTimeout(stopParser, LINGER).unref()
  else stopParser()
  return reply?.text
}

/** One document at a time. Gives undefined for one that is damaged, locked, or too much for the limits. */
export function extract(format: 'pdf' | 'docx', bytes: () => Buffer): Promise<string | undefined> {
  const result = queue.then(() => parse(format, bytes()))
  queue = result.catch(() => {})
  return result
}

const memory = new Map<string, { readonly text?: string }>()
let characters = 0
const forget = setTimeout(() => {
  memory.clear()
  characters = 0
}, REMEMBERED_FOR).unref()

/** Every search needs every document, so their text is kept while questions keep coming. */
export async function remembered<Result extends { readonly text?: string }>(
  stats: Stats,
  make: () => Promise<Result>,
): Promise<Result> {
  forget.refresh()
  const key = [stats.dev, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join()
  const known = memory.get(key)
  if (known) return known as Result
  const result = await make()
  if (characters < REMEMBERED_CHARACTERS) {
    memory.set(key, result)
    characters += key.length + (result.text?.length ?? 0)
  }
  return result
}
