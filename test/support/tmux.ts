import { spawnSync } from 'node:child_process'
import { vi } from 'vitest'

const words = (command: string, ...args: string[]) => spawnSync(command, args).stdout.toString().match(/\S+/g) ?? []

/** Closes a tmux server's terminal, and waits for all that ran in it: a program that is hung up on still tidies its home. */
export async function hangUp(socket: string) {
  const [tty] = words('tmux', '-S', socket, 'display', '-p', '#{pane_tty}')
  if (!tty) return
  const pids = words('ps', '-o', 'pid=', '-t', tty.replace('/dev/', '')).join()
  spawnSync('tmux', ['-S', socket, 'kill-server'])
  // In a container nothing may collect an orphan, which then stays as a zombie.
  const haveEnded = () => words('ps', '-o', 'stat=', '-p', pids).every((state) => state.startsWith('Z'))
  await vi.waitUntil(haveEnded, { timeout: 40_000, interval: 100 })
}
