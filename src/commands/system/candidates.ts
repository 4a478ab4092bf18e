import { listChannels, listInvitations } from '../../core/api/channels.ts'
import { listContacts } from '../../core/api/contacts.ts'
import { type Home, hasStore, homeDir, openHome, SETTING_NAMES } from '../../core/api/home.ts'
import { AGENTS } from '../../core/api/install.ts'
import { EFFORTS, ENGINES } from '../../core/api/responder.ts'
import { listScopes } from '../../core/api/scopes.ts'
import { oneLine } from '../../core/text.ts'
import { programHelp } from '../../i18n/help/program.ts'
import type { Cli } from '../cli.ts'
import { type CommandSpec, isRunnable, type OptionSpec } from '../spec.ts'

export type Completion = readonly [value: string, about?: string]

type Names = (home: Home) => Promise<readonly { name: string }[]>

const peers: Names = async (home) => (await listContacts(home)).filter(({ peer }) => peer)

/** A peer's direct channel can be named before it holds anything. */
const channels: Names = async (home) => [
  ...(await listChannels(home)),
  ...(await peers(home)).map(({ name }) => ({ name: `@${name}` })),
]

/** By the command or flag and its placeholder, such as `--as <name>`. The first match decides. */
const VALUES: [RegExp, 'files' | readonly string[] | Names][] = [
  [/<(dir|folder|path|file)>/, 'files'],
  [/^(--(?!contact )|case ).*<name>/, []],
  [/<peer>|^untrust/, peers],
  [/<name>/, listContacts],
  [/^channel accept /, listInvitations],
  [/<channel>/, channels],
  [/<scope>/, listScopes],
  [/^config \w+ <key>/, SETTING_NAMES],
  [/^config set language /, ['en', 'es']],
  [/^config set notify /, ['on', 'off']],
  [/<engine>/, ENGINES],
  [/<level>/, EFFORTS],
  [/<agent>/, AGENTS],
  [/<shell>/, ['bash', 'zsh', 'fish']],
]

const isName = (word: string): boolean => /^[a-z]/.test(word)
const namesOf = ({ usage }: CommandSpec): string[] => usage.split(' ').filter(isName)
const flagOf = (flags: string): string => /--[\w-]+/.exec(flags)?.[0] ?? flags

function childrenOf(specs: CommandSpec[], parent?: CommandSpec): CommandSpec[] {
  const path = parent ? namesOf(parent).join(' ') : ''
  return specs.filter((spec) => namesOf(spec).slice(0, -1).join(' ') === path)
}

function optionsOf(spec?: CommandSpec): [flags: string, option: OptionSpec][] {
  const { json, offline, home, help } = programHelp()
  return Object.entries({
    ...spec?.options,
    '--json': json,
    '--offline': offline,
    '--home <dir>': home,
    '--help': help,
  })
}

/** Follows the finished words as the parser will. `pending` is an option that still needs its value. */
function follow(specs: CommandSpec[], words: readonly string[]) {
  const state: { spec?: CommandSpec; pending?: string; home?: string; ended?: true; args: string[] } = { args: [] }
  for (const word of words) {
    const child = childrenOf(specs, state.spec).find((spec) => namesOf(spec).at(-1) === word || spec.alias === word)
    if (state.pending) {
      if (state.pending.startsWith('--home ')) state.home = word
      state.pending = undefined
    } else if (word === '--' && !state.ended) state.ended = true
    else if (/^-./.test(word) && !state.ended) {
      state.pending = optionsOf(state.spec).find(([flags]) => flagOf(flags) === word && flags.includes('<'))?.[0]
      if (word.startsWith('--home=')) state.home = word.slice('--home='.length)
    } else if (child && state.args.length === 0) state.spec = child
    else state.args.push(word)
  }
  return state
}

/** Such as `scope assign <name>`. A setting's value is known by its key. */
function slotOf(spec: CommandSpec, args: readonly string[]): string {
  const slots = spec.usage.split(' ').filter((word) => !isName(word))
  const slot = slots[args.length] ?? slots.find((each) => each.includes('...')) ?? ''
  const key = slot === '<value>' ? args : []
  return [...namesOf(spec), ...key, `<${slot.replace(/^.|\.*.$/g, '')}>`].join(' ')
}

/** Pressing Tab never creates a home. */
async function readNames(dir: string, names: Names): Promise<string[]> {
  if (!hasStore(dir)) return []
  const home = await openHome(dir)
  const found = await names(home).finally(() => home.close())
  return [...new Set(found.map(({ name }) => oneLine(name)))]
}

/** All that may stand after the finished words. The shell narrows it to what is typed. */
export async function candidatesFor(
  cli: Cli,
  specs: CommandSpec[],
  finished: readonly string[],
  typed: string,
): Promise<'files' | Completion[]> {
  const { spec, pending, home, ended, args } = follow(specs, finished)
  if (!pending && !ended && typed.startsWith('-')) {
    return optionsOf(spec).map(([flags, option]) => [flagOf(flags), typeof option === 'string' ? option : option.about])
  }
  if (!pending && !isRunnable(spec)) {
    return args.length > 0 ? [] : childrenOf(specs, spec).map((child) => [namesOf(child).at(-1) ?? '', child.about])
  }
  const slot = pending ?? (spec ? slotOf(spec, args) : '')
  const values = VALUES.find(([pattern]) => pattern.test(slot))?.[1] ?? []
  if (values === 'files') return values
  const names = typeof values === 'function' ? await readNames(home ? homeDir(home) : cli.dir, values) : values
  return names.map((name) => [name])
}
