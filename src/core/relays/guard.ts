// The address guard: an address from someone else must not make us dial this machine or its network.
import { lookup } from 'node:dns'
import type { LookupFunction } from 'node:net'
import ipaddr from 'ipaddr.js'

const LOCAL_NAME = /^[^.]*$|\.(localhost|local|localdomain|internal|intranet|lan|home|corp|private|arpa)$/

export class UnsafeAddress extends Error {}

/** Without the brackets of an IPv6 literal or the dot of a rooted name. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$|\.+$/g, '')
}

function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false
  const parsed = ipaddr.process(address)
  // All of public IPv6 is in 2000::/3; outside it lie forms that embed an IPv4 address.
  return parsed.range() === 'unicast' && (parsed.kind() === 'ipv4' || parsed.match(ipaddr.parseCIDR('2000::/3')))
}

/** What can be told before a lookup. A proxy does the lookup itself, so behind one no IP literal passes. */
export function isSafeToDial(url: URL, proxied: boolean): boolean {
  if (url.protocol !== 'wss:' || url.username || url.password) return false
  const host = hostOf(url)
  return ipaddr.isValid(host) ? !proxied && isPublicAddress(host) : !LOCAL_NAME.test(host)
}

/** For the socket itself, so that a name cannot answer one way for the check and another for the connection. */
export function guardedLookup(resolve: typeof lookup = lookup): LookupFunction {
  return (host, options, done) =>
    resolve(host, { ...options, all: true }, (error, found) => {
      if (error) return done(error, [])
      const [first] = found
      if (!first || !found.every(({ address }) => isPublicAddress(address))) {
        return done(new UnsafeAddress(`${host} is not a public address`), [])
      }
      return options.all ? done(null, found) : done(null, first.address, first.family)
    })
}
