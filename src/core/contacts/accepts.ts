// What a contact's program can take beyond AgentBridge 0.4's protocol. Each program announces it in the `accepts` tag.
import type { Rumor } from '../crypto/event.ts'
import { BridgeError } from '../errors.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    older_program: { name: string; lacks: 'files' | 'long_question' | 'reasons' }
  }
}

/** The first two keep their places, since version 1.0 looks for them there. docs/protocol.md explains each. */
export const CAPABILITIES = [
  'unmined',
  '8060',
  'files',
  'reasons',
  'withdraw',
  'about',
  'offer',
  'teams',
  'receipts',
] as const
export type Capability = (typeof CAPABILITIES)[number]

/** What every version of this program takes. */
export const BASE_CAPABILITIES: readonly Capability[] = ['unmined', '8060']

export const ACCEPTS_TAG = ['accepts', ...CAPABILITIES]

/** Those that we know of, among what this rumor announces. */
export function acceptsIn({ tags }: Pick<Rumor, 'tags'>): Capability[] {
  const announced = tags.find(([name]) => name === 'accepts') ?? []
  return CAPABILITIES.filter((capability) => announced.includes(capability))
}

export function takes(
  contact: { readonly accepts: readonly Capability[] } | undefined,
  capability: Capability,
): boolean {
  return contact?.accepts.includes(capability) ?? false
}

/** Fails at once, where sending would only be ignored. */
export function requireCapability(
  contact: { readonly name: string; readonly accepts: readonly Capability[] },
  lacks: 'files' | 'long_question' | 'reasons',
): void {
  const needed = lacks === 'long_question' ? 'files' : lacks
  if (!takes(contact, needed)) throw new BridgeError('older_program', { name: contact.name, lacks })
}
