import { execFileSync, spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { BIN, environment } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { hangUp } from '../support/tmux.ts'

export const hasTmux = spawnSync('tmux', ['-V']).status === 0

/** A shell in a terminal of its own, in which `agentbridge` is the built command. */
export function terminal(where: Parameters<typeof environment>[0]) {
  const scratch = folder({ rc: `PS1='$ '\nagentbridge() { "${process.execPath}" "${BIN}" "$@"; }\n` })
  const env = { ...environment(where), LANG: 'C.UTF-8', TMUX: undefined }
  const tmux = (...args: string[]) =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', join(scratch, 's'), ...args], { env, encoding: 'utf8' })
  tmux('new', '-d', '-x', '80', '-y', '24', `bash --noprofile --rcfile ${join(scratch, 'rc')}`)
  tmux('set', 'status', 'off', ';', 'resize-window', '-x', '80', '-y', '24')
  const close = () => hangUp(join(scratch, 's'))
  onTestFinished(close)
  const screen = (...flags: string[]) => tmux('capture-pane', '-p', ...flags)
  const sees = (wanted: string | RegExp) => expect.poll(() => screen(), { interval: 100 }).toMatch(wanted)
  return {
    close,
    tmux,
    screen,
    sees,
    async press(key: string, then: string | RegExp) {
      tmux('send-keys', key)
      await sees(then)
    },
    async run(line: string, then: string | RegExp) {
      tmux('send-keys', line, 'Enter')
      await sees(then)
    },
    /** The alternate screen, the cursor and wrapping. */
    modes: () => tmux('display', '-p', '#{alternate_on} #{cursor_flag} #{wrap_flag}').trim(),
  }
}
