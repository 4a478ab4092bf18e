// Reads objects through one `git cat-file --batch` for each repository, which ends when it has been idle for a moment.
import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import type { Socket } from 'node:net'
import { SECOND } from '../../time.ts'
import { type Repository, startGit } from './git.ts'

export interface GitObject {
  readonly id: string
  readonly size: number
  /** Empty when the object is larger than any file that we read. */
  readonly bytes: Buffer
}

const MAX_BYTES = 32 * 1024 * 1024
const LINGER = 2 * SECOND
const NEWLINE = 0x0a

const readers = new Map<string, ObjectReader>()

class ObjectReader {
  readonly #child: ChildProcessWithoutNullStreams
  readonly #waiting: ((object: GitObject | undefined) => void)[] = []
  readonly #idle = setTimeout(() => this.#waiting.length === 0 && this.#end(), LINGER).unref()
  #header = ''
  /** The object that is arriving. A newline follows its bytes. */
  #body?: GitObject & { received: number }

  constructor(private readonly repository: Repository) {
    this.#child = startGit(repository, ['cat-file', '--batch'])
    this.#child.stdout.on('data', (chunk) => this.#receive(chunk)).on('close', () => this.#end())
    for (const handle of [this.#child, this.#child.stdin, this.#child.stderr]) (handle as Socket).unref()
  }

  read(name: string): Promise<GitObject | undefined> {
    ;(this.#child.stdout as Socket).ref()
    this.#child.stdin.write(`${name}\n`)
    return new Promise((resolve) => this.#waiting.push(resolve))
  }

  #receive(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; )
      at = this.#body ? this.#takeBody(this.#body, chunk, at) : this.#takeHeader(chunk, at)
  }

  #takeHeader(chunk: Buffer, start: number): number {
    const end = chunk.indexOf(NEWLINE, start)
    this.#header += chunk.toString('latin1', start, end < 0 ? undefined : end)
    if (end < 0) return chunk.length
    const [, id, length] = /^([0-9a-f]+) \w+ (\d+)$/.exec(this.#header) ?? []
    const size = Number(length)
    this.#header = ''
    if (id) this.#body = { id, size, bytes: Buffer.allocUnsafe(size > MAX_BYTES ? 0 : size), received: 0 }
    else this.#answer(undefined)
    return end + 1
  }

  #takeBody(body: GitObject & { received: number }, chunk: Buffer, start: number): number {
    const end = Math.min(chunk.length, start + body.size + 1 - body.received)
    if (body.received < body.bytes.length) chunk.copy(body.bytes, body.received, start, end)
    body.received += end - start
    if (body.received > body.size) this.#answer(body)
    return end
  }

  #answer(object: GitObject | undefined): void {
    this.#body = undefined
    this.#waiting.shift()?.(object)
    if (this.#waiting.length > 0) return
    ;(this.#child.stdout as Socket).unref()
    this.#idle.refresh()
  }

  #end(): void {
    if (readers.get(this.repository.common) === this) readers.delete(this.repository.common)
    this.#child.stdin.end()
    for (const resolve of this.#waiting.splice(0)) resolve(undefined)
  }
}

function read(repository: Repository, name: string): Promise<GitObject | undefined> {
  const reader = readers.get(repository.common) ?? new ObjectReader(repository)
  readers.set(repository.common, reader)
  return reader.read(name)
}

const isObjectId = (text: string): boolean => /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/.test(text)

/** Undefined if the repository does not hold it, as in a partial clone. */
export async function readBlob(repository: Repository, id: string): Promise<GitObject | undefined> {
  return isObjectId(id) ? read(repository, id) : undefined
}

/** The commit that a ref's id stands for, which for an annotated tag is another id. */
export async function commitBehind(repository: Repository, id: string): Promise<string | undefined> {
  return isObjectId(id) ? (await read(repository, `${id}^{commit}`))?.id : undefined
}
