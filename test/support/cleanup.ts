// Test files share a process and these helpers, so what one file starts must end with it.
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

export async function cleanUp() {
  for (const cleanup of cleanups.splice(0)) await cleanup()
}
