import { writeFileSync } from 'node:fs'
import { Socket } from 'node:net'
import { BridgeError } from '../core/errors.ts'

declare module '../core/errors.ts' {
  interface ErrorDetails {
    output_failed: { cause: string }
  }
}

const STDOUT = 1

/** Standard output, which remembers whether all of it was written. */
export class Output {
  #lastWrite: Promise<void> = Promise.resolve()
  #failure?: BridgeError

  constructor(private readonly onFailure: () => void) {
    // A closed terminal sends SIGHUP too, and is no failure of the command.
    process.stdout.on('error', (error) => process.stdout.isTTY || this.#fail(error))
    process.stderr.on('error', () => {})
  }

  write(text: string): void {
    if (this.#failure) return
    // Node makes a socket of a pipe or a terminal.
    if (process.stdout instanceof Socket) this.#lastWrite = this.#writeToStream(text)
    else this.#writeToFile(text)
  }

  async flush(): Promise<void> {
    await this.#lastWrite
    if (this.#failure) throw this.#failure
  }

  /** `process.stdout` reports success when a full disk takes only the start of a write. */
  #writeToFile(text: string): void {
    try {
      writeFileSync(STDOUT, text)
    } catch (error) {
      this.#fail(error as Error)
    }
  }

  async #writeToStream(text: string): Promise<void> {
    const error = await new Promise<Error | null | undefined>((done) => process.stdout.write(text, done))
    if (error) this.#fail(error)
  }

  #fail({ code = 'EIO' }: NodeJS.ErrnoException): void {
    this.#failure ??= new BridgeError('output_failed', { cause: code })
    this.onFailure()
  }
}

export function isClosedPipe(error: unknown): boolean {
  return error instanceof BridgeError && error.code === 'output_failed' && error.details.cause === 'EPIPE'
}
