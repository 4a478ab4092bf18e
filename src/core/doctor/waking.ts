import { getChannel } from '../channels/channels.ts'
import type { Home } from '../home.ts'
import { attendances, isPaused } from '../wake/attending.ts'
import type { Finding } from './finding.ts'

/** A pause is the guard at work, so it is a warning and no failure. */
export async function checkWaking({ store }: Home): Promise<Finding[]> {
  const findings: Finding[] = []
  for (const { channel, project } of (await attendances(store)).filter(isPaused)) {
    const { name } = await getChannel(store, channel)
    findings.push({ check: 'mcp', ok: true, code: 'waking_paused', channel: name, folder: project })
  }
  return findings
}
