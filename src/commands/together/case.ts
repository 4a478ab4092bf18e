import {
  type CaseEditing,
  type CaseSharing,
  getCase,
  listCases,
  listVersions,
  newCase,
  parseCaseName,
  putCase,
  readVersion,
  type SyncedCase,
  type VersionView,
  viewVersion,
} from '../../core/api/cases.ts'
import { discoverPeer, parseReader } from '../../core/api/channels.ts'
import { awaitInSession } from '../../core/api/wake.ts'
import { oneOf } from '../../core/text.ts'
import { caseTemplates } from '../../i18n/case-templates.ts'
import { caseWords } from '../../i18n/together.ts'
import { deliverMessage } from '../channels/deliver.ts'
import { sayIfNew } from '../channels/show.ts'
import type { Cli } from '../cli.ts'
import { table } from '../table.ts'
import { freshChannel } from './channel.ts'

interface Options extends CaseSharing {
  readonly channel: string
  readonly file?: string
  readonly from?: string
  readonly template?: string
  readonly version?: string
}

async function editingOf(
  cli: Cli,
  { channel, file, from }: Options,
  typed: string,
  create = false,
): Promise<CaseEditing> {
  const [name, reader] = [parseCaseName(typed), parseReader(from)]
  return { name, reader, file, from, cwd: process.cwd(), channel: await freshChannel(cli, channel, create) }
}

/** A version travels in chunks, which only this program takes, so a peer who was trusted by hand is looked up first. */
async function sharingOf(cli: Cli, { channel, note = '', ask = '', ...options }: Options): Promise<CaseSharing> {
  if (!cli.options.offline) await discoverPeer(await cli.home(), channel)
  return { ...options, note: await cli.text(note), ask: await cli.text(ask) }
}

function versionRow({ id, from, note, ask, to }: VersionView): string[] {
  return [id, from, note, ask && caseWords().ask(to, ask)]
}

async function finish(cli: Cli, editing: CaseEditing, synced: SyncedCase, words: string): Promise<void> {
  const { name, channel, reader } = editing
  const { path, version, text, changes, news, conflicts, unsent, message } = synced
  const view = {
    name,
    channel: channel.name,
    path,
    version,
    changes,
    versions: news.map(viewVersion),
    conflicts,
    unsent,
  }
  cli.print(changes === null ? { ...view, text } : view, words)
  if (conflicts > 0) cli.say(caseWords().conflicts(conflicts, { ...editing, channel: channel.name }))
  await awaitInSession(await cli.home(), { kind: 'channel', subject: channel.id, reader })
  if (message) await deliverMessage(cli, message)
}

const newsOf = ({ news, changes, text }: SyncedCase): string =>
  `${table(news.map(versionRow))}\n${changes ?? text}`.trim()

export async function create(cli: Cli, options: Options, name: string): Promise<void> {
  const { template = 'investigation' } = options
  const templates: Record<string, string> = caseTemplates()
  const body = templates[oneOf('--template', template, Object.keys(templates))]
  const editing = await editingOf(cli, options, name, true)
  const synced = await newCase(await cli.home(), editing, `# ${editing.name}\n${body}`, await sharingOf(cli, options))
  await finish(cli, editing, synced, synced.path)
  if (synced.message) sayIfNew(cli, synced.message)
  cli.say(caseWords().created({ ...editing, channel: editing.channel.name }))
}

export async function get(cli: Cli, options: Options, name: string): Promise<void> {
  const editing = await editingOf(cli, options, name)
  const home = await cli.home()
  if (options.version !== undefined) {
    const version = await readVersion(home, editing, options.version)
    return cli.print(version, version.text.trimEnd())
  }
  const synced = await getCase(home, editing)
  const words = caseWords()
  await finish(cli, editing, synced, newsOf(synced))
  if (!newsOf(synced)) cli.say(words.unchanged(synced.version))
  cli.say(words.copy(synced.path))
  if (synced.unsent) cli.say(words.unsent)
}

export async function put(cli: Cli, options: Options, name: string): Promise<void> {
  const editing = await editingOf(cli, options, name)
  const synced = await putCase(await cli.home(), editing, await sharingOf(cli, options))
  await finish(cli, editing, synced, newsOf(synced))
  cli.say(synced.message ? caseWords().sent(synced.version) : caseWords().nothingToPut)
}

export async function list(cli: Cli, options: Options): Promise<void> {
  const channel = await freshChannel(cli, options.channel)
  const found = await listCases(await cli.home(), channel)
  const cases = found.map((each) => ({ ...each, updatedAt: new Date(each.updatedAt).toISOString() }))
  cli.print(
    cases,
    table(cases.map(({ name, versions, updatedAt }) => [name, caseWords().versions(versions), updatedAt])),
  )
  if (cases.length === 0) cli.say(caseWords().none)
}

export async function log(cli: Cli, options: Options, name: string): Promise<void> {
  const key = await editingOf(cli, options, name)
  const versions = await listVersions(await cli.home(), key)
  cli.print(versions, table(versions.map(versionRow)))
}
