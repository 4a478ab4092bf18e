import type { Prove } from '../responder/run-engine.ts'

/** The responder's `prove` option. It loads the proof only when an engine needs it. */
export const prove: Prove = async (home, settings, signal) => {
  const { proveFence } = await import('./proof.ts')
  return (await proveFence(settings, home.env, { signal })).held
}
