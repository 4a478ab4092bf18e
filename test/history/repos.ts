import { createFence } from '../../src/core/fence/fence.ts'
import type { Pin, Scope } from '../../src/core/fence/types.ts'
import { folder } from '../support/files.ts'

/** A fence over a repository's `main`, with history unless the pin says otherwise. */
export function pinnedFence(dir: string, pin: Partial<Pin> = {}, exclude: string[] = [], home = folder()) {
  const whole: Pin = { folder: dir, repository: dir, ref: 'refs/heads/main', files: 'working', history: true, ...pin }
  const scope: Scope = { name: 'test', folders: [whole.folder], personal: false, exclude, pins: [whole] }
  return createFence(async () => scope, { ours: [home], home, env: process.env })
}
