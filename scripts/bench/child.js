// Runs one file of rows/, in the same sandbox as the tests, and sends its rows to run.js.
import { register } from 'node:module'

register('./loader.js', import.meta.url)
const { cleanUp } = await import('../../test/support/cleanup.ts')
const { enterSandbox } = await import('../../test/support/sandbox.ts')
enterSandbox()
try {
  const { default: measure } = await import(`./rows/${process.argv[2]}.ts`)
  for (const row of await measure()) await new Promise((resolve) => process.send(row, resolve))
} finally {
  await cleanUp()
}
process.exit()
