// A roster is the list of a team's members, signed by its admin. docs/protocol-teams.md specifies it.

import { MAX_NAME } from '../config.ts'
import { type Draft, MAX_RUMOR_BYTES, numberIn, type SignedEvent, tagValue } from '../crypto/event.ts'
import { HEX_32 } from '../crypto/keys.ts'
import { usableRelays } from '../relays/url.ts'
import { clip } from '../text.ts'

export const ROSTER_KIND = 8061
export const MAX_TEAM_SIZE = 30
/** What is left of an envelope once the message around the roster, and its signature, are counted. */
const MAX_ROSTER_BYTES = MAX_RUMOR_BYTES - 1500

export interface RosterMember {
  readonly pubkey: string
  /** Of this membership. Someone who leaves and joins again gets a higher one. */
  readonly generation: number
  /** They gave the team a scope, when the admin last heard. */
  readonly answers: boolean
  /** What they call themselves, never the admin's own name for them. */
  readonly name: string
  readonly relays: readonly string[]
}

export interface Roster {
  readonly id: string
  readonly name: string
  readonly version: number
  /** The admin is one of them. */
  readonly members: readonly RosterMember[]
  /** Keys that never return. It only grows. */
  readonly removed: readonly string[]
  /** For each key that left by itself, the generation that ended. */
  readonly left: Readonly<Record<string, number>>
  readonly ended: boolean
}

export function rosterDraft({ id, name, version, members, removed, left, ended }: Roster): Draft {
  const tags = [
    ['d', id],
    ['name', name],
    ['version', String(version)],
    ...members.map((each) => [
      'member',
      each.pubkey,
      String(each.generation),
      each.answers ? 'answers' : 'asks',
      each.name,
      ...each.relays,
    ]),
    ...removed.map((pubkey) => ['removed', pubkey]),
    ...Object.entries(left).map(([pubkey, generation]) => ['left', pubkey, String(generation)]),
    ...(ended ? [['ended']] : []),
  ]
  return { kind: ROSTER_KIND, tags, content: '' }
}

/** It does not check the signature. Undefined if it is no roster. */
export function readRoster(event: Pick<SignedEvent, 'kind' | 'tags'>): Roster | undefined {
  const [id, version] = [tagValue(event, 'd'), numberIn(event, 'version')]
  const keyed = (name: string): string[][] => event.tags.filter((tag) => tag[0] === name && HEX_32.test(tag[1] ?? ''))
  const generationOf = (text = ''): number => (/^[1-9]\d{0,11}$/.test(text) ? Number(text) : 1)
  const members = keyed('member').map(([, pubkey = '', generation, role, name = '', ...relays]) => ({
    pubkey,
    generation: generationOf(generation),
    answers: role === 'answers',
    name: clip(name, MAX_NAME),
    relays: usableRelays(relays),
  }))
  if (event.kind !== ROSTER_KIND || !id || !version || members.length > MAX_TEAM_SIZE) return undefined
  return {
    id,
    name: tagValue(event, 'name') ?? '',
    version,
    members,
    removed: keyed('removed').map(([, pubkey = '']) => pubkey),
    left: Object.fromEntries(keyed('left').map(([, pubkey, generation]) => [pubkey, generationOf(generation)])),
    ended: event.tags.some(([name]) => name === 'ended'),
  }
}

/** A removal always fits, since a member's entry is longer than that of a removed key. */
export function hasRoom(roster: Roster): boolean {
  const asSent = JSON.stringify(JSON.stringify(rosterDraft(roster)))
  return roster.members.length <= MAX_TEAM_SIZE && Buffer.byteLength(asSent) <= MAX_ROSTER_BYTES
}

/** Whether this roster says that a membership is over. */
export function hasEnded(roster: Roster, { pubkey, generation }: Pick<RosterMember, 'pubkey' | 'generation'>): boolean {
  return roster.ended || roster.removed.includes(pubkey) || (roster.left[pubkey] ?? 0) >= generation
}

export function endsAnyone({ ended, removed, left }: Roster): boolean {
  return ended || removed.length > 0 || Object.keys(left).length > 0
}

/** Whether `roster` knows of every removal and departure that `other` does. */
export function knowsEndings(roster: Roster, other: Roster): boolean {
  if (roster.ended || other.ended) return roster.ended
  const departures = Object.entries(other.left).map(([pubkey, generation]) => ({ pubkey, generation }))
  return (
    other.removed.every((pubkey) => roster.removed.includes(pubkey)) &&
    departures.every((each) => hasEnded(roster, each))
  )
}

/** Whether `roster` accounts for all that `other` says. One signed after a restore from a backup may not. */
export function covers(roster: Roster, other: Roster): boolean {
  const isListed = ({ pubkey, generation }: RosterMember): boolean =>
    roster.members.some((member) => member.pubkey === pubkey && member.generation >= generation)
  return knowsEndings(roster, other) && other.members.every((member) => isListed(member) || hasEnded(roster, member))
}

/** A roster that covers both. Should they not all fit, the newest members must join again. */
export function mergeRosters(mine: Roster, other: Roster): Roster {
  const left = { ...mine.left }
  for (const [pubkey, generation] of Object.entries(other.left)) left[pubkey] = Math.max(left[pubkey] ?? 0, generation)
  const removed = [...new Set([...mine.removed, ...other.removed])]
  const endings = {
    ...mine,
    version: Math.max(mine.version, other.version),
    removed,
    left,
    ended: mine.ended || other.ended,
  }

  const oldestFirst = [...other.members, ...mine.members].sort((one, two) => one.generation - two.generation)
  const latest = new Map(oldestFirst.map((member) => [member.pubkey, member]))
  let merged: Roster = { ...endings, members: [...latest.values()].filter((member) => !hasEnded(endings, member)) }
  while (!hasRoom(merged) && merged.members.length > 1)
    merged = withoutMember(merged, merged.members.at(-1) as RosterMember)
  return merged
}

/** They have left, and may join again. */
export function withoutMember(roster: Roster, { pubkey, generation }: RosterMember): Roster {
  const members = roster.members.filter((member) => member.pubkey !== pubkey)
  return { ...roster, members, left: { ...roster.left, [pubkey]: generation } }
}

/** They never return. */
export function withRemoval(roster: Roster, pubkey: string): Roster {
  const { [pubkey]: _departure, ...left } = roster.left
  const members = roster.members.filter((member) => member.pubkey !== pubkey)
  return { ...roster, members, left, removed: [...new Set([...roster.removed, pubkey])] }
}
