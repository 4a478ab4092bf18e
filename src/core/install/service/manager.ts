import spawn from 'cross-spawn'
import { BridgeError } from '../../errors.ts'
import { clip, oneLine } from '../../text.ts'
import { MINUTE } from '../../time.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    no_service_manager: { command: string; cause: string }
    service_refused: { command: string; cause: string }
  }
}

/** What a manager keeps running. No word of it holds a control character. */
export interface ServiceJob {
  readonly words: readonly string[]
  readonly env: Readonly<Record<string, string>>
}

/** One platform's way to run a job at each login, and again whenever it ends. */
export interface ServiceManager {
  readonly kind: 'systemd' | 'launchd' | 'schtasks'
  /** The service's name, as the manager knows it. */
  readonly name: string
  /** The file that describes the job. */
  readonly path: string
  /** Contents by path. The paths do not depend on the job. */
  files(job: ServiceJob): Record<string, string | Buffer>
  /** Fails if the manager is out of reach. */
  check(): void
  /** Registers the files and starts the job. */
  start(): void
  /** Ends the job and unregisters it. It is harmless when there is none. */
  stop(): Promise<void>
}

/** A manager's own command. Only its exit status is relied on, since its words follow the system's language. */
export class ManagerCommand {
  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly command: string,
    private readonly always: readonly string[] = [],
  ) {}

  tries(...args: string[]): boolean {
    return this.#failure(args) === undefined
  }

  runs(...args: string[]): void {
    const failure = this.#failure(args)
    if (failure) throw new BridgeError('service_refused', failure)
  }

  reaches(...args: string[]): void {
    const failure = this.#failure(args)
    if (failure) throw new BridgeError('no_service_manager', failure)
  }

  #failure(args: string[]): { command: string; cause: string } | undefined {
    const words = [...this.always, ...args]
    const { status, error, stderr } = spawn.sync(this.command, words, {
      env: this.env,
      encoding: 'utf8',
      stdio: ['ignore', 'ignore', 'pipe'],
      timeout: 2 * MINUTE,
      windowsHide: true,
    })
    if (status === 0) return undefined
    const cause = (error as NodeJS.ErrnoException | undefined)?.code ?? (clip(oneLine(stderr), 300) || String(status))
    return { command: [this.command, ...words].join(' '), cause }
  }
}

export function escapeXml(text: string): string {
  return text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`)
}
