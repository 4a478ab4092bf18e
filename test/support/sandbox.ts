import { mkdtempSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { shareableTemp } from '../../src/core/platform.ts'
import { atEnd } from './cleanup.ts'

// These change what the product does, so a test that wants one sets it.
const SETTINGS = /^(AGENTBRIDGE|ANTHROPIC|CLAUDE|CODEX|INK|XDG)_|_(PROXY|COLOR)$|^(CI|VISUAL|EDITOR)$/i
const temp = shareableTemp()

/** The default relays are public and the default home is real, so neither may be reached. */
export function enterSandbox() {
  const root = realpathSync.native(mkdtempSync(join(temp, 'agentbridge-test-')))
  // What a killed process had started may still be writing. `rm` empties a folder again on each try, as `rmSync` does not.
  atEnd(() => rm(root, { recursive: true, force: true, maxRetries: 10 }))
  for (const name of Object.keys(process.env)) {
    if (SETTINGS.test(name)) delete process.env[name]
  }
  Object.assign(process.env, {
    TEST_ROOT: root,
    HOME: root,
    USERPROFILE: root,
    LOCALAPPDATA: join(root, 'AppData', 'Local'),
    AGENTBRIDGE_RELAYS: 'ws://127.0.0.1:1',
    AGENTBRIDGE_LANG: 'en',
  })
}
