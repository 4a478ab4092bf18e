import { DAY } from '../time.ts'
import type { Transitions } from '../transitions.ts'

/** Under an older roster a team's questions are held for the owner. It is the longest that a removal can take. */
export const ROSTER_LIFETIME = 30 * DAY

/** Where I stand with a team. */
export type TeamState = 'pending' | 'member' | 'rejected' | 'expired' | 'left' | 'removed' | 'ended'
export type TeamEvent = 'join' | 'admission' | 'rejection' | 'expiry' | 'departure' | 'removal' | 'end'

const FINAL = { removal: 'removed', end: 'ended' } as const

export const TEAM: Transitions<TeamState, TeamEvent> = {
  pending: {
    join: 'pending',
    admission: 'member',
    rejection: 'rejected',
    expiry: 'expired',
    departure: 'left',
    ...FINAL,
  },
  member: { departure: 'left', ...FINAL },
  rejected: { join: 'pending' },
  // The admin may have said yes on the last day.
  expired: { join: 'pending', admission: 'member', departure: 'left' },
  left: { join: 'pending' },
  removed: {},
  ended: {},
}

export const isActive = ({ state }: { readonly state: TeamState }): boolean => state === 'member' || state === 'pending'
