import { BridgeError } from '../errors.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    invalid_relay: { url: string }
    relay_count: { count: number; max: number }
  }
}

export const MAX_RELAYS = 5
export const MAX_RELAY_LENGTH = 200

export const DEFAULT_RELAYS: readonly string[] = [
  'wss://relay.primal.net',
  'wss://relay.snort.social',
  'wss://nostr.oxtr.dev',
  'wss://nos.lol',
]

/** The one spelling of a relay's address, or undefined if the text is not one. It says nothing of safety to dial. */
export function normalizeRelay(text: string): string | undefined {
  if (!URL.canParse(text.trim())) return undefined
  const url = new URL(text.trim())
  url.hash = ''
  // A path keeps its last slash: to a web server, /nostr and /nostr/ are two places.
  const href = /^\/+$/.test(url.pathname) && !url.search ? url.href.replace(/\/+$/, '') : url.href
  return /^wss?:$/.test(url.protocol) && href.length <= MAX_RELAY_LENGTH ? href : undefined
}

/** For a list from someone else: keeps what is an address. */
export function usableRelays(texts: readonly string[]): string[] {
  return [...new Set(texts.flatMap((text) => normalizeRelay(text) ?? []))].slice(0, MAX_RELAYS)
}

/** For a list that the owner typed: names what is not an address. */
export function parseRelays(list: string): string[] {
  const urls = list
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((text) => {
      const url = normalizeRelay(text)
      if (!url) throw new BridgeError('invalid_relay', { url: text })
      return url
    })
  const relays = [...new Set(urls)]
  if (relays.length === 0 || relays.length > MAX_RELAYS) {
    throw new BridgeError('relay_count', { count: relays.length, max: MAX_RELAYS })
  }
  return relays
}
