import { createInterface } from 'node:readline'
import { Writable } from 'node:stream'
import { BridgeError } from '../../core/errors.ts'
import { keyWords } from '../../i18n/keys.ts'

declare module '../../core/errors.ts' {
  interface ErrorDetails {
    no_password: { problem: 'no_terminal' | 'empty' | 'different' }
  }
}

/** From the environment or a prompt, never a flag: other users can read a command line. */
export async function readPassword({ confirm }: { confirm: boolean }): Promise<string> {
  const given = process.env.AGENTBRIDGE_KEY_PASSWORD?.replace(/[\r\n]+$/, '')
  if (given) return given
  if (!process.stdin.isTTY) throw new BridgeError('no_password', { problem: 'no_terminal' })
  const words = keyWords()
  const [password, again = password] = await askUnseen(confirm ? [words.choose, words.again] : [words.password])
  if (!password) throw new BridgeError('no_password', { problem: 'empty' })
  if (again !== password) throw new BridgeError('no_password', { problem: 'different' })
  return password
}

/** Prompts on stderr, and echoes nothing. Ctrl+C gives empty answers. */
export async function askUnseen(prompts: string[]): Promise<string[]> {
  const output = new Writable({ write: (_chunk, _encoding, done) => done() })
  const terminal = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 })
  const lines = terminal[Symbol.asyncIterator]()
  const answers: string[] = []
  for (const prompt of prompts) {
    process.stderr.write(prompt)
    const { value, done } = await lines.next()
    process.stderr.write('\n')
    if (done) return []
    answers.push(value)
  }
  terminal.close()
  return answers
}
