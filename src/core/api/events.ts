// What needs the owner: as a stream, and through their `notify-command`.
import { eventKey, type OwnerEvent, pendingEvents } from '../events/events.ts'
import { keepNotifying } from '../events/notifier.ts'
import type { Home } from '../home.ts'

export { type OwnerEvent, pendingEvents }

/** Gives what is pending now, and then each new event, until the signal aborts. It runs `notify-command` too. */
export async function streamEvents(
  home: Home,
  onEvent: (event: OwnerEvent) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const notifying = keepNotifying(home)
  let known = new Set<string>()
  const look = async (): Promise<undefined> => {
    const events = await pendingEvents(home)
    for (const event of events) if (!known.has(eventKey(event))) await onEvent(event)
    known = new Set(events.map(eventKey))
  }
  await home.store.until(look, { signal }).finally(notifying.stop)
}
