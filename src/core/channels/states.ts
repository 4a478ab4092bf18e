// Membership: where this machine stands in a channel, and where each other member does.
import type { Transitions } from '../transitions.ts'

/** `expected` is an invitation that was accepted, by pairing, before it came. */
export type ChannelState = 'open' | 'expected' | 'invited' | 'left' | 'kicked' | 'closed'

/** The owner causes the first three, and the creator's roster the next three. */
export type ChannelEvent = 'promise' | 'accept' | 'leave' | 'invitation' | 'removal' | 'closing' | 'expiry'

export const CHANNEL: Transitions<ChannelState, ChannelEvent> = {
  expected: { accept: 'open', leave: 'left', closing: 'kicked', expiry: 'left' },
  invited: { accept: 'open', leave: 'left', removal: 'kicked', closing: 'kicked' },
  // An invitation to an open channel means that I was removed in between, and missed it.
  open: { leave: 'left', removal: 'kicked', closing: 'closed', invitation: 'invited' },
  closed: { leave: 'left', removal: 'kicked' },
  left: { promise: 'expected', invitation: 'invited' },
  kicked: { promise: 'expected', invitation: 'invited' },
}

export type MemberState = 'invited' | 'joined' | 'left'

/** By what the member says, within one invitation. Only a new invitation brings back someone who left. */
export const MEMBER: Transitions<MemberState, 'joined' | 'left'> = {
  invited: { joined: 'joined', left: 'left' },
  joined: { joined: 'joined', left: 'left' },
  left: {},
}
