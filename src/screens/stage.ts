// Where screens and dialogs meet a terminal: it draws whatever is showing, and routes the keys to it.
import type { Home } from '../core/api/home.ts'
import { Dialogs } from './dialogs/dialogs.ts'
import type { KeyTarget } from './terminal/keyboard.ts'
import type { Drawn } from './ui/draw.tsx'
import type { Live } from './ui/live.ts'

export interface TerminalSize {
  readonly columns: number
  readonly rows: number
}

export interface Program {
  readonly command: string
  readonly args: readonly string[]
  readonly env: NodeJS.ProcessEnv
  /** For its standard input. */
  readonly input?: AsyncIterable<string>
}

/** What the screens need of a terminal. */
export interface ScreenHost {
  /** Aborts on Ctrl+C, a signal or a crash. */
  readonly signal: AbortSignal
  readonly size: Live<TerminalSize>
  readonly screenReader: boolean
  paint(frame: Drawn): void
  /** Gives the terminal to another program until it ends. True if it ended well. */
  lend(program: Program): Promise<boolean>
  /** Asks the terminal to put the text on its own clipboard. It does not say whether it did. */
  offerToClipboard(text: string): void
  bell(): void
}

export interface Screen {
  draw(): Drawn
  /** Takes the keys while no dialog does. */
  readonly press?: KeyTarget['press']
}

export interface Stage extends ScreenHost {
  readonly dialogs: Dialogs
  readonly keys: KeyTarget
  show(screen?: Screen): void
  /** Draws once, after all that is happening now. */
  redraw(): void
}

/** What a flow works with. */
export interface Context extends Pick<Stage, 'dialogs' | 'lend' | 'size' | 'offerToClipboard'> {
  readonly home: Home
  /** Nothing may be dialled. */
  readonly offline?: boolean
}

export function createStage(host: ScreenHost): Stage {
  let screen: Screen | undefined
  let due = false
  let wakeKeys = (): void => {}

  function redraw(): void {
    wakeKeys()
    if (due) return
    due = true
    setImmediate(() => {
      due = false
      if (screen) host.paint(screen.draw())
    })
  }
  const dialogs = new Dialogs(host.signal, redraw)
  const listening = (): Dialogs['prompt'] => (dialogs.prompt?.answered ? undefined : dialogs.prompt)
  host.size.subscribe(redraw)

  const keys: KeyTarget = {
    opened: () => dialogs.opened,
    // Between two prompts of a flow nothing listens, so what is typed ahead waits for the next.
    async ready() {
      while (!listening() && (dialogs.active || !screen?.press)) {
        await new Promise<void>((resolve) => {
          wakeKeys = resolve
        })
      }
    },
    typing: () => Boolean(listening()?.control.insert),
    insert(text) {
      listening()?.control.insert?.(text)
      redraw()
    },
    async press(key, doubtful) {
      const taken = listening()?.press(key, doubtful) ?? (await screen?.press?.(key, doubtful)) ?? false
      redraw()
      return taken
    },
  }
  const show = (next?: Screen): void => {
    screen = next
    redraw()
  }
  return { ...host, dialogs, keys, show, redraw }
}
