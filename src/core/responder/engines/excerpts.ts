// The engine with no model: it quotes the passages that best match the question, or says that there are none.
import type { Engine } from '../engine.ts'

export const excerpts: Engine = {
  hasModel: false,
  async answer(_setup, { tools }) {
    const { quoteBest } = await import('../excerpts.ts')
    await quoteBest(tools)
    return {}
  },
}
