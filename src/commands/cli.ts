import { type Home, homeDir, openHome } from '../core/api/home.ts'
import { requireText } from '../core/decode.ts'
import { BridgeError } from '../core/errors.ts'
import { inert, UNSAFE_CHARACTERS } from '../core/text.ts'
import { SECOND } from '../core/time.ts'
import { Output } from './output.ts'

declare module '../core/errors.ts' {
  interface ErrorDetails {
    usage: { problem: string; command: string; suggestion?: string }
    needs_terminal: { flag: string }
    input_too_large: { max: number }
  }
}

export interface GlobalOptions {
  readonly home?: string
  readonly json?: boolean
  readonly offline?: boolean
}

const MAX_STDIN = 8 * 1024 * 1024

/** JSON that is also safe in a terminal. The value is unchanged. */
export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(
    UNSAFE_CHARACTERS,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

export function parseNumber(name: string, value: string, expected = '0, 1, 2…', pattern = /^\d{1,15}$/): number {
  if (!pattern.test(value.trim())) throw new BridgeError('invalid_value', { name, value, expected })
  return Number(value)
}

export function parsePort(value: string): number {
  const port = parseNumber('--port', value, '0–65535')
  if (port > 65_535) throw new BridgeError('invalid_value', { name: '--port', value, expected: '0–65535' })
  return port
}

/** A flag's seconds, in milliseconds. */
export function parseSeconds(name: string, value: string): number {
  return parseNumber(name, value, '0, 2.5, 120…', /^\d{1,9}(\.\d+)?$/) * SECOND
}

/** One run of a command: its home, its streams and its clean-up. All that it prints is made inert. */
export class Cli {
  options: GlobalOptions = {}
  /** The first word of the command. */
  command = ''
  /** Used when the command returns no exit code of its own. */
  exitCode = 0
  readonly #warnings: unknown[] = []
  readonly #cleanups: (() => unknown)[] = []
  #home?: Promise<Home>
  readonly #ending = new AbortController()
  readonly #output = new Output(() => this.#ending.abort())
  #hasSignals = false
  #progressShown = false

  get dir(): string {
    return homeDir(this.options.home)
  }

  get interactive(): boolean {
    return Boolean(process.stdin.isTTY && process.stdout.isTTY)
  }

  /** Aborts on Ctrl+C, SIGTERM or output that fails. Reading it takes over those signals, so only do so to wait on it. */
  get signal(): AbortSignal {
    if (!this.#hasSignals) {
      for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => this.#ending.abort())
      this.#hasSignals = true
    }
    return this.#ending.signal
  }

  home(): Promise<Home> {
    this.#home ??= openHome(this.dir).then((home) => {
      this.defer(() => home.close())
      return home
    })
    return this.#home
  }

  /** Data, on stdout: the value with `--json`, otherwise the words. */
  print(value: unknown, words: string): void {
    this.#clearProgress()
    const text = this.options.json ? toJson(value) : inert(words)
    if (text) this.write(`${text}\n`)
  }

  /** Exactly this text, on stdout. The caller has made it safe for a terminal. */
  write(text: string): void {
    this.#output.write(text)
  }

  /** Waits until all that was printed has been taken, or throws `output_failed`. Await it before marking anything read. */
  flush(): Promise<void> {
    return this.#output.flush()
  }

  /** A hint, on stderr. With `--json` it is left out, so that stderr holds only an error. */
  say(words: string): void {
    if (!this.options.json) this.complain(null, words)
  }

  /** What makes the result doubtful, on stderr. With `--json` it comes last, and only if there was no error. */
  warn(value: unknown, words: string): void {
    if (this.options.json) this.#warnings.push(value)
    else this.say(words)
  }

  /** An error, on stderr: the value with `--json`, otherwise the words. */
  complain(value: unknown, words: string): void {
    this.#clearProgress()
    this.#warnings.length = 0
    process.stderr.write(`${this.options.json ? toJson(value) : inert(words)}\n`)
  }

  /** One line on stderr that the next output replaces. Without a terminal it shows nothing. */
  progress(words: string): void {
    if (!process.stderr.isTTY || this.options.json) return
    this.#clearProgress()
    process.stderr.write(inert(words).slice(0, (process.stderr.columns || 80) - 1))
    this.#progressShown = true
  }

  /** A text argument; `-` reads stdin. */
  async text(argument: string): Promise<string> {
    return argument === '-' ? requireText(await this.stdin(), 'stdin') : argument
  }

  async stdin(): Promise<Buffer> {
    const chunks: Buffer[] = []
    let size = 0
    for await (const chunk of process.stdin) {
      size += chunk.length
      if (size > MAX_STDIN) throw new BridgeError('input_too_large', { max: MAX_STDIN })
      chunks.push(chunk)
    }
    return Buffer.concat(chunks)
  }

  /** Runs when the command ends, latest first. */
  defer(cleanup: () => unknown): void {
    this.#cleanups.push(cleanup)
  }

  async close(): Promise<void> {
    this.#clearProgress()
    for (const cleanup of this.#cleanups.splice(0).reverse()) await cleanup()
    for (const warning of this.#warnings) process.stderr.write(`${toJson({ warning })}\n`)
  }

  #clearProgress(): void {
    if (this.#progressShown) process.stderr.write('\r\x1b[K')
    this.#progressShown = false
  }
}
