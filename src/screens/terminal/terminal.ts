import { pipeline } from 'node:stream/promises'
import chalk from 'chalk'
import { createStage, type Program, type Stage, type TerminalSize } from '../stage.ts'
import type { Drawn } from '../ui/draw.tsx'
import { Live } from '../ui/live.ts'
import { Keyboard } from './keyboard.ts'
import { Painter } from './painter.ts'

/** The alternate screen, marked pastes, no cursor and no wrapping; then the reverse. */
const ENTER = '\x1b[?1049h\x1b[?2004h\x1b[?25l\x1b[?7l'
const LEAVE = '\x1b[0m\x1b[?7h\x1b[?25h\x1b[?2004l\x1b[?1049l'

const { stdin, stdout, env } = process
const measure = (): TerminalSize => ({ columns: stdout.columns || 80, rows: stdout.rows || 24 })

/** The real terminal, taken and given back. */
class Terminal {
  readonly size = new Live(measure())
  readonly #painter = new Painter(!env.NO_COLOR && env.FORCE_COLOR !== '0')
  #state: 'ours' | 'theirs' | 'closed' = 'theirs'
  lent = false

  enter(): void {
    if (this.#state !== 'theirs' || this.lent) return
    this.#state = 'ours'
    stdin.setRawMode(true).resume()
    stdout.write(ENTER)
    this.redraw()
  }

  leave(state: 'theirs' | 'closed' = 'theirs'): void {
    const before = this.#state
    if (before !== 'closed') this.#state = state
    if (before !== 'ours') return
    stdout.write(LEAVE)
    stdin.setRawMode(false).pause()
  }

  paint(frame?: Drawn): void {
    if (frame !== undefined) this.#painter.take(frame)
    const changes = this.#state === 'ours' && this.#painter.changes(this.size.value)
    if (changes) stdout.write(changes)
  }

  redraw(): void {
    this.size.set(measure())
    this.#painter.forget()
    this.paint()
  }

  readonly suspend = (): void => {
    if (process.platform === 'win32') return
    this.leave()
    process.off('SIGTSTP', this.suspend)
    // The whole job, as the terminal itself would do. It returns on `fg`, or at once where no shell could resume it.
    process.kill(0, 'SIGTSTP')
    process.on('SIGTSTP', this.suspend)
    this.enter()
  }

  async lend({ command, args, env, input }: Program): Promise<boolean> {
    const { default: spawn } = await import('cross-spawn')
    this.leave()
    this.lent = true
    const ended = await new Promise<boolean>((resolve) => {
      const child = spawn(command, args, {
        env,
        stdio: [input === undefined ? 'inherit' : 'pipe', 'inherit', 'inherit'],
      })
      // A pager may be left before it has read everything.
      if (input && child.stdin) pipeline(input, child.stdin).catch(() => {})
      child.on('error', () => resolve(false)).on('close', (code) => resolve(code === 0))
    })
    this.lent = false
    this.enter()
    return ended
  }
}

/** Runs `work` on the full screen. However it ends, the terminal is given back as it was. */
export async function inTerminal(work: (stage: Stage) => Promise<void>): Promise<void> {
  // Where CI is set or TERM is new to it, chalk would drop every style, the selection and the text cursor included.
  chalk.level = 1
  const terminal = new Terminal()
  const ending = new AbortController()
  const crashes: unknown[] = []
  const end = (): void => {
    terminal.leave('closed')
    ending.abort()
  }
  const crash = (error: unknown): void => {
    crashes.push(error)
    end()
  }
  const stage = createStage({
    signal: ending.signal,
    size: terminal.size,
    screenReader: env.INK_SCREEN_READER === 'true',
    paint: (frame) => terminal.paint(frame),
    offerToClipboard: (text) => void stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`),
    lend: (program) => terminal.lend(program),
    bell: () => void stdout.write('\x07'),
  })

  const keyboard = new Keyboard(stage.keys, {
    'ctrl+c': () => stage.dialogs.interrupt(end),
    'ctrl+z': terminal.suspend,
    'ctrl+l': () => terminal.redraw(),
  })
  const listeners: [NodeJS.EventEmitter, string, (value: string) => unknown][] = [
    [stdin.setEncoding('utf8'), 'data', (chunk) => keyboard.feed(chunk)],
    [stdin, 'end', end],
    [stdin, 'error', end],
    [stdout, 'resize', () => terminal.redraw()],
    // Ctrl+C belongs to any program that has borrowed the terminal, and a second one does not wait for the clean-up.
    [process, 'SIGINT', () => (ending.signal.aborted ? process.exit(1) : terminal.lent || end())],
    [process, 'SIGTERM', end],
    [process, 'SIGHUP', end],
    [process, 'SIGTSTP', terminal.suspend],
    [process, 'exit', end],
    [process, 'uncaughtException', crash],
  ]
  for (const [emitter, event, listener] of listeners) emitter.on(event, listener)

  terminal.enter()
  await work(stage).catch(crash)
  end()
  for (const [emitter, event, listener] of listeners) emitter.off(event, listener)
  if (crashes.length > 0) throw crashes[0]
}
