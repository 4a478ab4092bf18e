import type { Transitions } from '../transitions.ts'

export type Permission = 'none' | 'pending' | 'approved' | 'rejected' | 'revoked'

/** Whether they may ask me. `pending` and `rejected` lapse with their request, after seven days. */
export const ASKS_ME: Transitions<Permission, 'request' | 'approve' | 'reject' | 'revoke'> = {
  none: { request: 'pending' },
  pending: { request: 'pending', approve: 'approved', reject: 'rejected' },
  approved: { request: 'approved', revoke: 'revoked' },
  rejected: {},
  revoked: { request: 'pending' },
}

/** Whether I may ask them. `outdated` is an approval that arrives after the revocation which ended it. */
export const I_ASK: Transitions<
  Permission,
  'connect' | 'offer' | 'approval' | 'outdated' | 'rejection' | 'revocation' | 'expiry'
> = {
  // A teammate, whom I never had to ask for permission, can revoke me too.
  none: { connect: 'pending', revocation: 'revoked', offer: 'approved' },
  pending: {
    connect: 'pending',
    offer: 'approved',
    approval: 'approved',
    outdated: 'revoked',
    rejection: 'rejected',
    expiry: 'none',
  },
  approved: { revocation: 'revoked' },
  rejected: { connect: 'pending', revocation: 'revoked', offer: 'approved' },
  // An approval that I did not ask for reaches a home that was restored from before it asked.
  revoked: { connect: 'pending', approval: 'approved', offer: 'approved' },
}
