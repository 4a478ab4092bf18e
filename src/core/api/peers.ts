// Becoming peers, and parting. Pairing and the relays' client load only when they are used.
import { config } from '../config.ts'
import type { Home } from '../home.ts'
import * as lan from '../pairing/lan.ts'
import type { HostSide, JoinSide, Paired } from '../pairing/pairing.ts'
import type { PeerView } from '../pairing/peers.ts'
import * as peers from '../pairing/peers.ts'
import type { TrustOptions } from '../pairing/trust.ts'
import { parseRelays } from '../relays/url.ts'

export { untrust, viewPeer } from '../pairing/peers.ts'
export type { Paired }

export interface PairingOffer {
  readonly code: string
  readonly expiresAt: number
  /** The whole command for the other side. */
  readonly line: string
  /** Where else a LAN host may be reached. */
  readonly otherAddresses: readonly string[]
  /** Resolves to undefined if the signal aborts first. */
  readonly paired: Promise<Paired | undefined>
  /** Ends the LAN relay, if there is one. A courier serves it from then on, for as long as a peer depends on it. */
  stop(): Promise<void>
}

/** On a fresh machine it makes the identity, and gives its name: the one chosen, or else the user's login. */
export async function readyToPair(home: Home, name?: string): Promise<string | undefined> {
  const fresh = !home.hasIdentity
  if (!fresh && name === undefined) return undefined
  await (await import('../contacts/profile.ts')).setUp(home, { name })
  return fresh ? config.name.read(home.store) : undefined
}

/** Gives a code at once. With `lan`, this machine is the relay. */
export async function hostPairing(
  home: Home,
  side: Omit<HostSide, 'lan'> & { readonly lan?: Partial<lan.LanBinding> },
): Promise<PairingOffer> {
  const pairing = await import('../pairing/pairing.ts')
  const relay = side.lan && (await lan.startLan(home, side.lan))
  const stop = async (): Promise<void> => relay?.stop()
  try {
    const addresses = relay?.addresses ?? (await home.relays())
    const hosting = await pairing.hostPairing(home, { ...side, lan: relay?.url })
    const otherAddresses = relay?.addresses.slice(1) ?? []
    return { ...hosting, line: pairing.joinLine(hosting.code, addresses), otherAddresses, stop }
  } catch (error) {
    await stop()
    throw error
  }
}

/** Takes the six words, or the whole line that the host printed. */
export async function joinPairing(home: Home, typed: string, side: JoinSide): Promise<Paired> {
  const [code = '', address = side.relay] = typed.replace(/^\s*agentbridge\s+join\s/i, '').split(/--relay[\s=]/)
  const relay = address === undefined ? undefined : lan.parseLanAddress(address)
  return (await import('../pairing/pairing.ts')).joinPairing(home, code, { ...side, relay })
}

export async function listPeers(home: Home): Promise<PeerView[]> {
  return (await peers.listPeers(home.store)).map(peers.viewPeer)
}

/** `guessed`: no relay of theirs is known, so mine stand in. */
export async function trust(
  home: Home,
  who: string,
  name?: string,
  options: Omit<TrustOptions, 'relays'> & { readonly relays?: string } = {},
): Promise<{ peer: PeerView; guessed: boolean }> {
  const relays = options.relays === undefined ? undefined : parseRelays(options.relays)
  const { contact, guessed } = await (await import('../pairing/trust.ts')).trust(home, who, name, {
    ...options,
    relays,
  })
  return { peer: peers.viewPeer(contact), guessed }
}

/** Follows a LAN host to its new address. */
export async function followHost(home: Home, address: string, name?: string): Promise<{ peer: PeerView; url: string }> {
  const contact = await lan.resume(home, address, name)
  return { peer: peers.viewPeer(contact), url: contact.trustedRelays[0] ?? '' }
}
