// A real, interactive Claude Code in a tmux of its own.
import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { folder } from '../support/files.ts'
import { hangUp } from '../support/tmux.ts'

export const hasTmux = spawnSync('tmux', ['-V']).status === 0

/** Answers the questions of a first run, for these projects. */
export function skipWelcome(env: Record<string, string>, ...projects: string[]) {
  const file = join(env.HOME, '.claude.json')
  const answers = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY], rejected: [] },
    projects: Object.fromEntries(projects.map((project) => [project, { hasTrustDialogAccepted: true }])),
  }
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...answers }))
}

export async function openClaude(env: Record<string, string>, cwd: string, ...more: string[]) {
  const socket = join(folder(), 'tmux')
  const options = { env: { ...env, LANG: 'C.UTF-8', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }, cwd }
  const tmux = (...args: string[]) => execFileSync('tmux', ['-S', socket, ...args], options).toString()
  const screen = () => tmux('capture-pane', '-p')
  const shows = (text: string) => expect.poll(screen, { timeout: 90_000, interval: 200 }).toContain(text)
  const flags = ['--permission-mode', 'default', ...more]
  tmux('new-session', '-d', '-x', '160', '-y', '100', 'claude', ...flags)
  const close = () => hangUp(socket)
  onTestFinished(close)
  await shows('❯')
  return {
    shows,
    screen,
    press: (key: string) => tmux('send-keys', key),
    close,
    async type(text: string) {
      tmux('send-keys', '-l', text)
      await shows(text)
      tmux('send-keys', 'Enter')
    },
  }
}
