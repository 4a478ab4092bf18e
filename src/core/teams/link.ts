// A team's link is a NIP-19 naddr: the admin's key and relays, and the team's id and name.
import { decode, naddrEncode } from 'nostr-tools/nip19'
import { isPubkey } from '../crypto/keys.ts'
import { tidyCode } from '../crypto/link.ts'
import { BridgeError } from '../errors.ts'
import { usableRelays } from '../relays/url.ts'
import { ROSTER_KIND } from './roster.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    invalid_team_link: { problem: 'not_a_link' | 'personal' | 'mangled' }
  }
}

export interface TeamAddress {
  readonly id: string
  /** The admin's text. */
  readonly name: string
  readonly admin: string
  readonly relays: readonly string[]
}

export function formatTeamLink({ id, name, admin, relays }: TeamAddress): string {
  return `agentbridge:${naddrEncode({ identifier: `${id}:${name}`, pubkey: admin, kind: ROSTER_KIND, relays: [...relays] })}`
}

export function isTeamLink(pasted: string): boolean {
  return tidyCode(pasted).startsWith('naddr1')
}

export function parseTeamLink(pasted: string): TeamAddress {
  const code = tidyCode(pasted)
  if (!isTeamLink(code)) {
    throw new BridgeError('invalid_team_link', { problem: code.startsWith('nprofile1') ? 'personal' : 'not_a_link' })
  }
  const address = decodeTeam(code)
  if (!address) throw new BridgeError('invalid_team_link', { problem: 'mangled' })
  return address
}

function decodeTeam(code: string): TeamAddress | undefined {
  try {
    const { type, data } = decode(code)
    if (type !== 'naddr' || data.kind !== ROSTER_KIND || !isPubkey(data.pubkey)) return undefined
    const [, id, name = ''] = /^([0-9a-f]{32}):(.*)$/s.exec(data.identifier) ?? []
    const relays = usableRelays(data.relays ?? [])
    return id && relays.length > 0 ? { id, name, admin: data.pubkey, relays } : undefined
  } catch {
    return undefined
  }
}
