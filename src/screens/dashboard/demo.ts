import { openLiveDemo } from '../../core/api/demo.ts'
import { demoWords } from '../../i18n/demo.ts'
import type { Stage } from '../stage.ts'
import { runDashboard } from './run.ts'

export async function runDemo(stage: Stage, options: { folder?: string; engine?: string } = {}): Promise<void> {
  const demo = await openLiveDemo({ ...options, askAbout: demoWords().askAbout })
  await runDashboard(stage, demo.home, { demo: true }).finally(demo.close)
}
