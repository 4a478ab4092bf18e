// Questions to the person at the terminal.
import { createInterface } from 'node:readline/promises'
import type { Cli } from './cli.ts'

export function canAsk(cli: Cli): boolean {
  return cli.interactive && !cli.options.json
}

/** Ctrl+C and Ctrl+D count as an empty answer. */
export function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  return new Promise<string>((resolve) => {
    terminal.once('close', () => resolve(''))
    terminal.question(question).then(resolve, () => resolve(''))
  }).finally(() => terminal.close())
}

/** Anything but a yes, in English or Spanish, is a no. */
export async function agrees(question: string): Promise<boolean> {
  return /^(y|yes|s|s[ií])$/i.test((await ask(question)).trim())
}
