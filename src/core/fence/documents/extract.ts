// Documents are parsed in a process of their own: a hostile one can only cost that process, and the parsers' memory goes
// back to the system when it ends.
import { type ChildProcess, spawn } from 'node:child_process'
import pLimit from 'p-limit'
import { packagePath } from '../../package.ts'
import { MINUTE, SECOND } from '../../time.ts'
import type { DocumentFormat } from './formats.ts'

export interface ParseRequest {
  readonly format: DocumentFormat
  readonly bytes: Uint8Array
  /** Adds what is hidden or deleted, and comments. It is only for the scan of a file that will be sent. */
  readonly withUnseen: boolean
}

export type Extraction =
  | { readonly text: string; readonly problem?: undefined }
  | { readonly text?: undefined; readonly problem: 'damaged' | 'too_large' | 'no_text' }

const TIME_LIMIT = 20 * SECOND
const LINGER = 2 * SECOND
export const CHILD_FLAGS = ['--max-old-space-size=512', '--max-semi-space-size=4']
const REMEMBERED_CHARACTERS = 24_000_000
const REMEMBERED_FOR = 10 * MINUTE

const oneAtATime = pLimit(1)
let parser: ChildProcess | undefined
let lingering: NodeJS.Timeout | undefined

function stopParser(): void {
  parser?.kill('SIGKILL')
  parser = undefined
}

function startParser(): ChildProcess {
  const child = spawn(process.execPath, [...CHILD_FLAGS, packagePath('dist/document-child.js')], {
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    serialization: 'advanced',
    windowsHide: true,
  })
  child.unref()
  child.channel?.unref()
  // A failure shows as an exit, or as the time running out.
  return child.on('error', () => {})
}

async function parse(request: ParseRequest): Promise<Extraction> {
  clearTimeout(lingering)
  const child = parser?.connected ? parser : startParser()
  parser = child
  const reply = await new Promise<Extraction | undefined>((resolve) => {
    const finish = (message?: Extraction): void => {
      clearTimeout(timer)
      child.off('message', finish).off('disconnect', finish)
      resolve(message)
    }
    const timer = setTimeout(finish, TIME_LIMIT)
    child.on('message', finish).on('disconnect', finish).send(request)
  })
  if (reply) lingering = setTimeout(stopParser, LINGER).unref()
  else stopParser()
  return reply ?? { problem: 'damaged' }
}

/** The text is not yet masked. The bytes are asked for only when their turn comes. */
export function extract(
  format: DocumentFormat,
  bytes: () => Promise<Buffer>,
  { withUnseen = false } = {},
): Promise<Extraction> {
  return oneAtATime(async () => parse({ format, bytes: await bytes(), withUnseen }))
}

const memory = new Map<string, { readonly text?: string }>()
let characters = 0
const forget = setTimeout(() => {
  memory.clear()
  characters = 0
}, REMEMBERED_FOR).unref()

/** Every search needs every document, so their text is kept while questions keep coming. */
export async function remembered<Result extends { readonly text?: string }>(
  key: string,
  make: () => Promise<Result>,
): Promise<Result> {
  forget.refresh()
  const known = memory.get(key)
  if (known) return known as Result
  const result = await make()
  if (characters < REMEMBERED_CHARACTERS) {
    memory.set(key, result)
    characters += key.length + (result.text?.length ?? 0)
  }
  return result
}
