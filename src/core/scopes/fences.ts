import type { Fence } from '../fence/fence.ts'
import type { AskerFile, Scope } from '../fence/types.ts'
import type { Home } from '../home.ts'
import { surroundings } from './surroundings.ts'

/** The fence for one question. `scope` is called before and after each use. */
export async function fenceOver(
  home: Home,
  scope: () => Promise<Scope | undefined>,
  attachments?: readonly AskerFile[],
): Promise<Fence> {
  const { createFence } = await import('../fence/fence.ts')
  return createFence(scope, await surroundings(home), attachments)
}
