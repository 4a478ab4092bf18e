import { withOverrides } from '../overrides.ts'
import { HOUR, MINUTE, SECOND } from '../time.ts'

/** Every wait of the courier, in milliseconds. */
export const COURIER_TIMING = withOverrides({
  /** How long a command waits for a relay to take what it sends. */
  sendWait: 10 * SECOND,
  /** How long a command waits for the relays' history. Repeats wait no longer either. */
  catchUp: 10 * SECOND,
  /** How long the other relays get, once the first has handed over its history. */
  stragglers: 400,
  /** How long a stop waits for the slower relays, since the quickest may be one that never serves. */
  grace: 1500,
  /** The first and the longest pause before an unacknowledged message is published again. */
  repeat: 4 * SECOND,
  maxRepeat: 2 * HOUR,
  /** The first pause before an announcement is published again. */
  announce: MINUTE,
  /** The first and the longest pause after a try that reached no relay. */
  retry: SECOND,
  maxRetry: 5 * MINUTE,
  /** The least time between two looks at the settings and the features' timers. Sending does not wait for it. */
  rest: 200,
  /** How long a receiver waits for more chunks before it names the missing ones. */
  quiet: SECOND / 2,
})
