// The other end of `runReusing` in reusing.ts. It runs the built command once for each message.
const MAIN = new URL('../../dist/main.js', import.meta.url)
let runs = 0

/** Node is about to exit, so the command has left nothing running. */
function reportEnd(marker) {
  process.channel.ref()
  // Windows cannot remove a folder that a process is in.
  process.chdir('/')
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.removeAllListeners(signal)
  for (const stream of [process.stdout, process.stderr]) {
    stream.removeAllListeners('error').write(`${marker}${process.exitCode}\n`)
  }
}

process.on('message', async ({ argv, env, cwd, marker }) => {
  for (const name of Object.keys(process.env)) delete process.env[name]
  Object.assign(process.env, env)
  process.chdir(cwd)
  process.argv = argv
  process.channel.unref()
  // Under a new address the entry runs again, and all that it imports stays loaded.
  await import(`${MAIN}?${runs++}`)
  process.once('beforeExit', () => reportEnd(marker))
})
