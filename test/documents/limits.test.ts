// What ends the process that parses documents.
import { fork, spawn } from 'node:child_process'
import { once } from 'node:events'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { packagePath } from '../../src/core/package.ts'
import { kill } from '../support/cleanup.ts'

const CHILD = packagePath('dist/document-child.js')

/** Gives all that a parser says which takes this many bytes and then hangs for 30 s. */
async function busyParser(bytes: number, isOrphaned: boolean) {
  const parser = `import(${JSON.stringify(pathToFileURL(CHILD))}).then(() => {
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

test('a parser ends whose parent was gone before it had started', async () => {
  const parser = fork(CHILD, { execArgv: [] })
  onTestFinished(() => kill(parser))
  parser.disconnect()
  await expect.poll(() => parser.exitCode).toBe(0)
})
