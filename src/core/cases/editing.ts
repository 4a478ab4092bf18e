// `new`, `get` and `put`. Each writes the file before it commits the base: after a crash in between, others' edits
// look like the reader's own, which loses nothing, whereas the other order would make them look deleted.
import { getChannel, stillOpen } from '../channels/channels.ts'
import type { Message } from '../channels/messages.ts'
import { OWNER } from '../channels/names.ts'
import { postIn } from '../channels/post.ts'
import { BridgeError } from '../errors.ts'
import { refuseSecrets } from '../fence/mask/secrets.ts'
import type { Home } from '../home.ts'
import { surroundings } from '../scopes/scopes.ts'
import type { Transaction } from '../store/store.ts'
import { oneLine } from '../text.ts'
import { describeChanges } from './changes.ts'
import { total } from './history.ts'
import { countConflicts, merge } from './merge.ts'
import { MAX_CASE, MAX_NOTE, tidyCase } from './text.ts'
import {
  addVersion,
  type Case,
  type CaseKey,
  findCase,
  type LoggedVersion,
  listVersions,
  lookUpCase,
  textOf,
} from './versions.ts'
import {
  baseOf,
  type CaseEditing,
  type CopyBase,
  nearestText,
  openCopy,
  saveBase,
  type WorkingCopy,
} from './working-copy.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    case_exists: { name: string; channel: string }
    case_too_large: { path: string; max: number }
    no_working_copy: { path: string; name: string; channel: string }
    not_a_working_copy: { path: string }
  }
}

export interface CaseSharing {
  readonly note?: string
  readonly ask?: string
  readonly to?: string
  readonly allowSecrets?: boolean
}

export interface SyncedCase {
  readonly path: string
  /** How many versions the text includes. */
  readonly version: number
  readonly text: string
  /** What others changed since the reader last saw it. Null if they never had. */
  readonly changes: string | null
  /** The versions that made those changes. */
  readonly news: readonly LoggedVersion[]
  /** In the working copy. */
  readonly conflicts: number
  /** The working copy has edits that are in no version. */
  readonly unsent: boolean
  /** The `case_updated` that announced a new version. */
  readonly message?: Message
}

export type SavedCase = Pick<SyncedCase, 'version' | 'conflicts' | 'message'>

/** A file that is there already gives the first text, in place of the template. */
export async function newCase(
  home: Home,
  editing: CaseEditing,
  template: string,
  sharing: CaseSharing = {},
): Promise<SyncedCase> {
  const { channel, name } = editing
  const copy = openCopy(editing, await surroundings(home))
  const text = copy.text || tidyCase(template)
  await check(text, sharing)
  return home.store.transaction(async (tx) => {
    if (await lookUpCase(tx, channel.id, name)) throw new BridgeError('case_exists', { name, channel: channel.name })
    return { ...(await share(tx, home, editing, copy, undefined, text, sharing)), changes: '', news: [] }
  })
}

/** Brings others' edits into the working copy, and keeps those in it that are not sent yet. */
export async function getCase(home: Home, editing: CaseEditing): Promise<SyncedCase> {
  const around = await surroundings(home)
  return home.store.transaction(async (tx) => {
    const found = await findCase(tx, editing)
    const text = await textOf(tx, found)
    const copy = openCopy(editing, around)
    const base = await baseOf(tx, found, editing.reader, copy.path)
    const edited = copy.text && copy.text !== text ? copy.text : undefined
    if (edited && !base?.own) throw new BridgeError('not_a_working_copy', { path: copy.path })
    const merged = edited && base ? tidyCase(merge(base.text, text, edited)) : text
    const news = await newsSince(tx, editing, base?.own ? base : undefined, text)
    copy.write(merged)
    await saveBase(tx, found, editing.reader, copy.path, text)
    return { ...describe(found, copy, text), ...news, conflicts: countConflicts(merged), unsent: merged !== text }
  })
}

/** With no edit, note or ask, it makes no version. */
export async function putCase(home: Home, editing: CaseEditing, sharing: CaseSharing = {}): Promise<SyncedCase> {
  const { channel, name, reader } = editing
  const around = await surroundings(home)
  return home.store.transaction(async (tx) => {
    const found = await findCase(tx, editing)
    const copy = openCopy(editing, around)
    const seen = await baseOf(tx, found, reader, copy.path)
    // An empty file is more often an editor's accident than an edit.
    if (!copy.text || !seen) throw new BridgeError('no_working_copy', { path: copy.path, name, channel: channel.name })
    const current = await textOf(tx, found)
    const base = seen.own ? seen.text : await nearestText(tx, editing, seen, copy.text)
    const text = tidyCase(merge(base, current, copy.text))
    // It is the merged text that leaves, with whatever others put there since this copy was made.
    await check(text, sharing)
    const news = await newsSince(tx, editing, seen, current)
    if (text !== current || hasRemarks(sharing)) {
      return { ...(await share(tx, home, editing, copy, found, text, sharing)), ...news }
    }
    copy.write(text)
    await saveBase(tx, found, reader, copy.path, text)
    return { ...describe(found, copy, text), ...news }
  })
}

/** For an editor that holds the text itself. `base` is the text that it was opened with. */
export async function saveCase(
  home: Home,
  key: CaseKey,
  { base, text: edited }: { readonly base: string; readonly text: string },
  sharing: CaseSharing = {},
): Promise<SavedCase> {
  return home.store.transaction(async (tx) => {
    const found = await findCase(tx, key)
    const current = await textOf(tx, found)
    const text = tidyCase(merge(base, current, tidyCase(edited)))
    const conflicts = countConflicts(text)
    if (text === current && !hasRemarks(sharing)) return { version: total(found.counts), conflicts }
    await check(text, sharing)
    const copy = { path: key.name, write: () => {} }
    const { version, message } = await share(tx, home, { ...key, reader: OWNER, cwd: '' }, copy, found, text, sharing)
    return { version, conflicts, message }
  })
}

const hasRemarks = ({ note, ask }: CaseSharing): boolean => Boolean(note?.trim() || ask?.trim())

async function check(text: string, { note = '', ask = '', to = '', allowSecrets }: CaseSharing): Promise<void> {
  if (note.length > MAX_NOTE) throw new BridgeError('text_length', { flag: '--note', max: MAX_NOTE })
  if (ask.length > MAX_NOTE) throw new BridgeError('text_length', { flag: '--ask', max: MAX_NOTE })
  if (allowSecrets) return
  await refuseSecrets(text, 'case')
  await refuseSecrets(note, 'note')
  await refuseSecrets(ask, '--ask')
  await refuseSecrets(to, '--to')
}

type News = Pick<SyncedCase, 'changes' | 'news'>

async function newsSince(
  tx: Transaction,
  editing: CaseEditing,
  base: CopyBase | undefined,
  text: string,
): Promise<News> {
  const versions = await listVersions(tx, editing)
  if (!base) return { changes: null, news: versions.slice(-1) }
  const news = versions.filter(({ author, count }) => count > (base.counts[author] ?? 0))
  return { changes: describeChanges(base.text, text), news }
}

function describe({ counts }: Case, { path }: WorkingCopy, text: string): Omit<SyncedCase, keyof News> {
  return { path, version: total(counts), text, conflicts: countConflicts(text), unsent: false }
}

async function share(
  tx: Transaction,
  home: Home,
  { channel, name, reader }: CaseEditing,
  copy: WorkingCopy,
  found: Case | undefined,
  text: string,
  sharing: CaseSharing,
): Promise<Omit<SyncedCase, keyof News>> {
  if (Buffer.byteLength(text) > MAX_CASE) throw new BridgeError('case_too_large', { path: copy.path, max: MAX_CASE })
  const [note, ask] = [oneLine(sharing.note ?? ''), oneLine(sharing.ask ?? '')]
  const version = { parents: found?.counts ?? {}, note, ask, to: sharing.to?.trim() ?? null, text }
  const lines = [
    `case: ${name}`,
    `version: ${total(version.parents) + 1}`,
    note && `note: ${note}`,
    ask && `ask: ${ask}`,
  ]
  const message = await postIn(tx, home, stillOpen(await getChannel(tx, channel.id)), {
    reader,
    type: 'case_updated',
    to: sharing.to,
    body: lines.filter(Boolean).join('\n'),
    payload: JSON.stringify({ type: 'case', name, ...version }),
  })
  // A local channel needs no identity.
  const author = home.hasIdentity ? home.keys.pubkey : '0'.repeat(64)
  const saved = await addVersion(tx, channel.id, name, {
    ...version,
    author,
    from: message.from,
    reader: message.author,
  })
  copy.write(text)
  await saveBase(tx, saved, reader, copy.path, text)
  return { ...describe(saved, copy, text), message }
}
