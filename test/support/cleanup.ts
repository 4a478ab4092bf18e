// Test files share a process and these helpers, so what one file starts must end with it.
import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'

const cleanups: (() => unknown)[] = []

/** Runs this when the test file ends. The last to be added runs first. */
export function atEnd(cleanup: () => unknown) {
  cleanups.unshift(cleanup)
}

/** Closes it when the test file ends. Closing must be harmless the second time. */
export function closedAtEnd<Thing extends { close(): unknown }>(thing: Thing) {
  atEnd(() => thing.close())
  return thing
}

/** Resolves once it is gone, so that it writes nothing into a folder that is being removed. */
export async function kill(child: ChildProcess) {
  if (child.kill('SIGKILL')) await once(child, 'exit')
}

export async function cleanUp() {
  for (const cleanup of cleanups.splice(0)) await cleanup()
}
