// The process that parses documents, while it is too busy for any timer to fire.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { packagePath } from '../../src/core/package.ts'

/** Gives all that a parser says which takes this many bytes and then hangs for 30 s. */
async function busyParser(bytes: number, isOrphaned: boolean) {
  const parser = `import(${JSON.stringify(pathToFileURL(packagePath('dist/document-child.js')))}).then(() => {
    fs.writeSync(1, 'busy')
    globalThis.unpacked = Buffer.alloc(${bytes}, ' ')
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30_000)
    fs.writeSync(1, ' and left alone')
    process.exit()
  })`
  const starts = "child_process.spawn(process.execPath, ['-e', process.argv[1]], { stdio: 'inherit' })"
  const parent = spawn(process.execPath, ['-e', starts, parser])
  let said = ''
  parent.stdout.on('data', (text) => {
    said += text
    if (isOrphaned) parent.kill('SIGKILL')
  })
  // Both write to one pipe, which closes only when both are gone.
  await once(parent, 'close')
  return said
}

test('a busy parser is ended once it takes 1 GB outside the heap, as pdf.js does for a small PDF', async () => {
  expect(await busyParser(2 ** 30, false)).toBe('busy')
})

test('a busy parser does not outlive the process that started it', async () => {
  expect(await busyParser(0, true)).toBe('busy')
})
