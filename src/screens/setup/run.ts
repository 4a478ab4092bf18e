import type { Home } from '../../core/api/home.ts'
import { setupWords } from '../../i18n/screens/setup.ts'
import { Cancelled, orBack, problemOf } from '../dialogs/dialogs.ts'
import type { Stage } from '../stage.ts'
import { blank, type Drawn, drawBar } from '../ui/draw.tsx'
import { accent, bold, dim } from '../ui/text.ts'
import { type Guide, type GuideOptions, STEPS } from './steps.ts'

/** A longer line is hard to read. */
const LARGEST = { width: 88, height: 22 }

function drawSetup({ size, screenReader, dialogs: { prompt } }: Stage, step: number): Drawn {
  const { columns, rows } = size.value
  const words = setupWords()
  const width = Math.min(columns, LARGEST.width)
  // A link's QR code needs the height.
  const height = Math.max(3, prompt?.page.size === 'open' ? rows - 2 : Math.min(rows - 2, LARGEST.height))
  const progress = [accent('●'.repeat(step + 1)), dim('○'.repeat(STEPS.length - step - 1))]
  const lines = [
    drawBar(width, [accent('agentbridge'), dim(' · '), bold(words.title)], progress),
    ...(prompt?.draw({ width, height }, screenReader) ?? []),
    prompt?.drawHints(width, step > 0 ? words.back : words.quit) ?? '',
  ]
  const above = Array<string>(Math.max(0, rows - height - 2) >> 1).fill('')
  return [...above, ...lines.map((line) => blank((columns - width) >> 1) + line)]
}

/** True if it was followed to its end. Each step saves its own answer, and Esc goes back one. */
export async function runSetup(stage: Stage, home: Home, options: GuideOptions = {}): Promise<boolean> {
  const { dialogs } = stage
  const guide: Guide = { ...stage, home, options, fresh: !home.hasIdentity, role: 'both' }
  const asked: number[] = []
  let step: number | undefined = 0
  while (step !== undefined && step < STEPS.length && !stage.signal.aborted) {
    const shown = step
    stage.show({ draw: () => drawSetup(stage, shown) })
    try {
      const outcome = await STEPS[step]?.(guide)
      if (outcome === 'demo') {
        dialogs.close()
        const { runDemo } = await import('../dashboard/demo.ts')
        await runDemo(stage)
        continue
      }
      if (outcome !== 'skipped') asked.push(step)
      step++
    } catch (error) {
      if (!(error instanceof Cancelled))
        await orBack(dialogs.show({ title: setupWords().title, body: await problemOf(error) }))
      step = asked.pop()
    }
  }
  dialogs.close()
  stage.show()
  return step === STEPS.length && !stage.signal.aborted
}
