// NIP-19: https://github.com/nostr-protocol/nips/blob/master/19.md
import { decode, nprofileEncode } from 'nostr-tools/nip19'
import { BridgeError, type NoDetails } from '../errors.ts'
import { isPubkey } from './keys.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    team_link: NoDetails
    invalid_link: { problem: 'not_a_link' | 'mangled' | 'secret_key' | 'no_relays' }
  }
}

export interface Address {
  readonly pubkey: string
  /** As they were written, and so not yet fit to dial. */
  readonly relays: readonly string[]
}

export function formatLink({ pubkey, relays }: Address): string {
  return `agentbridge:${nprofileEncode({ pubkey, relays: [...relays] })}`
}

/** Undoes what mail and chat do to a pasted code: quotes, brackets, capitals, wrapped lines, a closing full stop. */
export function tidyCode(pasted: string): string {
  return pasted
    .toLowerCase()
    .replace(/[\s\p{Cf}\p{Quotation_Mark}<>`()[\]*\\]/gu, '')
    .replace(/^((agentbridge|nostr):(\/\/)?)+|[.,;!]+$/g, '')
}

/** Whether it is meant as a link or a key, however mangled, rather than as a name. */
export function looksLikeLink(pasted: string): boolean {
  const code = tidyCode(pasted)
  return isPubkey(code) || /^(nprofile|npub|naddr|nsec|ncryptsec)1/.test(code)
}

/** Reads a link, an npub or a hex key. The last two carry no relays. */
export function parseAddress(pasted: string): Address {
  const code = tidyCode(pasted)
  if (isPubkey(code)) return { pubkey: code, relays: [] }
  if (/^(nsec|ncryptsec)1/.test(code)) throw new BridgeError('invalid_link', { problem: 'secret_key' })
  if (code.startsWith('naddr1')) throw new BridgeError('team_link', {})
  if (!/^(nprofile|npub)1/.test(code)) throw new BridgeError('invalid_link', { problem: 'not_a_link' })
  const address = decodeAddress(code)
  if (!address || !isPubkey(address.pubkey)) throw new BridgeError('invalid_link', { problem: 'mangled' })
  return address
}

export function parseLink(pasted: string): Address {
  const address = parseAddress(pasted)
  if (address.relays.length === 0) throw new BridgeError('invalid_link', { problem: 'no_relays' })
  return address
}

function decodeAddress(code: string): Address | undefined {
  try {
    const { type, data } = decode(code)
    if (type === 'npub') return { pubkey: data, relays: [] }
    return type === 'nprofile' ? { pubkey: data.pubkey, relays: data.relays ?? [] } : undefined
  } catch {
    return undefined
  }
}
