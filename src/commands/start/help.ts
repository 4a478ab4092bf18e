import type { Command } from 'commander'
import { BridgeError } from '../../core/errors.ts'
import { fold } from '../../core/text.ts'
import { topics, topicWords } from '../../i18n/help/topics.ts'
import type { Cli } from '../cli.ts'
import { table } from '../table.ts'

declare module '../../core/errors.ts' {
  interface ErrorDetails {
    unknown_topic: { name: string; topics: string[] }
  }
}

function commandNamed(parent: Command | undefined, name: string): Command | undefined {
  return parent?.commands.find((command) => [command.name(), ...command.aliases()].includes(name))
}

function helpOf(command: Command): string {
  let text = ''
  command.configureOutput({ writeOut: (part) => (text += part) }).outputHelp()
  return text.trimEnd()
}

/** Every command with its description, which `--help` has no room for, and the topics. */
function index(program: Command): string {
  const formatter = program.createHelp()
  formatter.prepareContext({ helpWidth: process.stdout.columns ?? 80 })
  const list = table(Object.entries(topics()).map(([name, { title }]) => [name, title]))
  return `${formatter.formatHelp(program, formatter)}\n${topicWords().heading}\n${list.replace(/^/gm, '  ')}`
}

export async function help(cli: Cli, _options: object, typed: string[], program: Command): Promise<void> {
  const words = fold(typed.join(' ')).match(/\S+/g) ?? []
  const name = words.join(' ')
  const topic = Object.entries(topics()).find(([each]) => each === name)?.[1]
  const command = words.reduce(commandNamed, program)
  const text = topic
    ? `${topic.title}\n${topic.text}`
    : command === program
      ? index(program)
      : command && helpOf(command)
  if (!text) throw new BridgeError('unknown_topic', { name: typed.join(' '), topics: Object.keys(topics()) })
  cli.print({ name, text }, text)
}
