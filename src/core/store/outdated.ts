import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { isFileLocked } from './lock.ts'

/**
 * The locks, such as `responder`, that processes of version 1.0 still hold. The migration has left those unable to
 * work, but they do not notice, so the owner must restart them. Later versions give up their duties by themselves.
 */
export async function outdatedDuties(dir: string): Promise<string[]> {
  const folder = join(dir, 'locks')
  if (!existsSync(folder)) return []
  // The rest are heartbeats.
  const locks = readdirSync(folder).filter((name) => !/\.(beat|cover)(\.\d+)?$/.test(name))
  const held = await Promise.all(locks.map((name) => isFileLocked(join(folder, name))))
  if (!held.includes(true)) rmSync(folder, { recursive: true, force: true })
  return locks.filter((_name, index) => held[index])
}
