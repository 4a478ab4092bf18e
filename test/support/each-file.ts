// Runs before every test file.
import { afterAll, vi } from 'vitest'
import { cleanUp } from './cleanup.ts'
import { enterSandbox } from './sandbox.ts'

// A test run must leave the developer's own clipboard alone.
vi.mock('clipboardy', () => ({ default: { write: vi.fn(async () => {}) } }))

// A key that is locked in this process takes 16 rounds of scrypt, not 65,536. The built command takes them all.
vi.mock('nostr-tools/nip49', async (original) => {
  const nip49 = await original()
  return { ...nip49, encrypt: (key, password) => nip49.encrypt(key, password, 4) }
})

enterSandbox()
afterAll(async () => {
  vi.useRealTimers()
  await cleanUp()
  vi.restoreAllMocks()
})
