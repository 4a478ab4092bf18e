// Shifts `Date`. As a preload, it follows the offset in the file that CHAOS_CLOCK names, so a running process can jump.
import { readFileSync } from 'node:fs'

export function shiftClock(offset) {
  const RealDate = Date
  const now = () => RealDate.now() + offset()
  globalThis.Date = new Proxy(RealDate, {
    construct: (_, parts) => new RealDate(...(parts.length > 0 ? parts : [now()])),
    get: (_, name) => (name === 'now' ? now : RealDate[name]),
  })
}

if (process.env.CHAOS_CLOCK) shiftClock(() => Number(readFileSync(process.env.CHAOS_CLOCK, 'utf8')))
