// The outbox rows of permissions and profiles.
import type { OutboxKey } from '../courier/outbox.ts'

/** My request to ask them. */
export const requestKey = (recipient: string): OutboxKey => ({ topic: 'request', subject: '', recipient })

/** My decision on one request of theirs or, with no request, a revocation. */
export const decisionKey = (recipient: string, requestId = ''): OutboxKey => ({
  topic: 'decision',
  subject: requestId,
  recipient,
})

export const relaysKey = (recipient: string): OutboxKey => ({ topic: 'relays', subject: '', recipient })

export const aboutKey = (recipient: string): OutboxKey => ({ topic: 'about', subject: '', recipient })
