// On Windows, runs one agent with the responder's pipes, and ends its whole tree when told to or when the responder dies.
import { writeSync } from 'node:fs'
import spawn from 'cross-spawn'
import type { Launch } from './child.ts'

const STDERR = 2

process.once('message', ({ command, args, env, cwd }: Launch) => {
  const agent = spawn(command, args, { env, cwd, stdio: 'inherit', windowsHide: true })
  const endTree = (): void => {
    spawn.sync('taskkill', ['/pid', String(agent.pid), '/t', '/f'], { windowsHide: true })
    agent.kill()
  }
  process.once('message', endTree).once('disconnect', endTree)
  agent.once('exit', (code) => process.exit(code ?? 1))
  agent.once('error', (error) => {
    writeSync(STDERR, error.message)
    process.exit(1)
  })
})
