// Runs before every test file.
import { afterAll, vi } from 'vitest'
import { cleanUp } from './cleanup.ts'
import { enterSandbox } from './sandbox.ts'

// A test run must leave the developer's own clipboard alone.
vi.mock('clipboardy', () => ({ default: { write: vi.fn(async () => {}) } }))

enterSandbox()
afterAll(async () => {
  vi.useRealTimers()
  await cleanUp()
  vi.restoreAllMocks()
})
