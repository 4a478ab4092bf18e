import { Gate } from './gate/gate.ts'
import type { Scope, Surroundings } from './types.ts'

/** A gate for one look by the owner. */
export async function openGate(scope: Scope | undefined, surroundings: Surroundings): Promise<Gate> {
  return new Gate(scope, surroundings)
}
