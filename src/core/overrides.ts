import { parseJson } from './text.ts'

/**
 * Tests shorten waits, and the mining and stretching that take as long, by name and in every process that they start:
 * `AGENTBRIDGE_TIMING='{"sendWait":300}'`.
 */
export function withOverrides<Waits extends Record<string, number>>(waits: Waits): Waits {
  const overrides = Object.entries(parseJson(process.env.AGENTBRIDGE_TIMING ?? '') ?? {})
  const usable = overrides.filter(([name, value]) => name in waits && typeof value === 'number' && value > 0)
  return { ...waits, ...Object.fromEntries(usable) }
}
