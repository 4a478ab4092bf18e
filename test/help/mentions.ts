// Finds the command lines in a text, and what the real parser has against them.
import { buildProgram } from '../../src/commands/program.ts'

const program = buildProgram(() => {})
const child = (parent, name) => parent.commands.find((each) => each.name() === name || each.aliases().includes(name))
const flagsOf = (command) => ['--help', ...command.options.map(({ long }) => long)]
const everyFlag = (command) => [...flagsOf(command), ...command.commands.flatMap(everyFlag)]

export const FLAGS = new Set(everyFlag(program))

/** Shell words up to the end of the command. A quoted text or a `<placeholder>` is one word. */
function wordsOf(line: string) {
  const words = line.match(/(?:"[^"]*"|'[^']*'|<\w[^<>]*>|\$\{[^}]*\}|\$\([^)]*\)|\S)+/g) ?? []
  const end = words.findIndex((word) => /^(#|\||&|;|\d?>|<<|<$)/.test(word))
  return end < 0 ? words : words.slice(0, end)
}

/** For a mention, which may leave out arguments: its command and flags must exist. */
export function mentionProblem(line: string) {
  const words = wordsOf(line.replace(/ \\?\| /g, ' ')).map((word) => word.replace(/^\[|[\].,;:)]+$/g, ''))
  let command = program
  while (command.commands.length > 0 && /^[a-z][a-z-]*$/.test(words[0] ?? '')) {
    command = child(command, words.shift())
    if (!command) return `no such command: ${line}`
  }
  const own = words.includes('--') ? words.slice(0, words.indexOf('--')) : words
  const flags = own.flatMap((word) => /^--[a-z][\w-]*/.exec(word) ?? [])
  const known = command === program ? flagsOf(program) : everyFlag(command)
  const unknown = flags.find((flag) => !known.includes(flag))
  return unknown && `no ${unknown}: ${line}`
}

/** For an example, which must parse as it stands. */
export function exampleProblem(line: string) {
  const words = wordsOf(line)
  if (words.every((word) => word.startsWith('-')) || words.includes('--help')) return mentionProblem(words.join(' '))
  try {
    buildProgram(() => {}).parse(words, { from: 'user' })
  } catch (error) {
    return `${error.details?.problem ?? error.message} ${line}`
  }
}

const INVOKED = /(?:^\s*(?:\w*\$ |- run: |(?:\w+=\S+ )+)?|[|&] |\$\(|npx |bin\/)agentbridge(?:\.js)?(?: +(.*)|$)/gm

export const examplesIn = (code: string) =>
  [...code.replaceAll('\\\n', ' ').matchAll(INVOKED)].map(([, line = '']) => line)

/** `isForeign` says whether a flag that stands alone is another program's. */
export function markdownProblems(markdown: string, isForeign = (_flag: string) => false) {
  const FENCED = /^ *```(\w*)\n([\s\S]*?)^ *```/gm
  const scripts = [...markdown.matchAll(FENCED)].filter(([, language]) => /sh$|console|yaml/.test(language))
  const spans = [...markdown.replace(FENCED, '').matchAll(/`([^`]+)`/g)].map(([, span]) => span.replace(/\s+/g, ' '))
  const inSpan = (span: string) => {
    const [first] = span.split(/[ =]/)
    if (first === 'agentbridge') return mentionProblem(span.slice(first.length))
    if (child(program, first)) return mentionProblem(span)
    return /^--[a-z]/.test(first) && !FLAGS.has(first) && !isForeign(first) && `no command takes ${first}`
  }
  return [...scripts.flatMap(([, , code]) => examplesIn(code)).map(exampleProblem), ...spans.map(inSpan)].filter(
    Boolean,
  )
}
