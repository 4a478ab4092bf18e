import { withOverrides } from '../overrides.ts'
import { MINUTE, SECOND } from '../time.ts'

/** Every wait of the relay client, in milliseconds. */
export const TIMING = withOverrides({
  /** For the socket, TLS and the upgrade together. */
  handshake: 10 * SECOND,
  /** For an OK, the next event of a page, or a pong. */
  reply: 10 * SECOND,
  /** For a second challenge, and for the OK to our AUTH, which some relays never send. */
  auth: 2 * SECOND,
  ping: 30 * SECOND,
  /** Between renewals of a live subscription, which some relays forget without saying so. */
  renew: 10 * MINUTE,
  /** Before a connection that nobody uses is closed. */
  idle: MINUTE,
  /** The first pause before dialling again. */
  pause: SECOND / 4,
  /** The first pause between events on a relay that throttles. Each refusal counts towards a ban, so it is long. */
  throttled: 2 * SECOND,
  /** The longest of either. */
  maxPause: MINUTE,
  /** How long a relay that has banned us is sent nothing. */
  ban: 10 * MINUTE,
  /** How long an event waits for its turn on a relay that throttles. */
  patience: 30 * SECOND,
  /** Between looks at the clock and the network, for signs of sleep or a move. */
  watch: 5 * SECOND,
})

export type Timing = Readonly<typeof TIMING>

/** Some relays refuse a sign-in that is dated more than a minute out, and not all of them give their date. */
export const MAX_CLOCK_OFFSET = MINUTE
