// `new`, `get` and `put`. Merging and scanning happen before the transaction, which starts over if a version came meanwhile.
import { getChannel, stillOpen } from '../channels/channels.ts'
import type { Message } from '../channels/messages.ts'
import { OWNER } from '../channels/names.ts'
import { postIn } from '../channels/post.ts'
import { requireClaim } from '../claim.ts'
import { BridgeError } from '../errors.ts'
import { type SecretChoice, screenOutgoing } from '../fence/mask/outgoing.ts'
import type { Home } from '../home.ts'
import { surroundings } from '../scopes/surroundings.ts'
import type { Transaction } from '../store/store.ts'
import { clip, oneLine } from '../text.ts'
import { describeChanges } from './changes.ts'
import { type Ancestry, NO_ANCESTRY, total } from './history.ts'
import { countConflicts, merge } from './merge.ts'
import { MAX_CASE, MAX_NOTE, tidyCase } from './text.ts'
import { mergedInto, undoneLines } from './undoing.ts'
import {
  addVersion,
  type CaseKey,
  type CaseState,
  isUnchanged,
  type LoggedVersion,
  lookUpCase,
  readCase,
  type VersionRemarks,
} from './versions.ts'
import { baseOf, type CaseEditing, type CopyBase, nearestText, openCopy, updateCopy } from './working-copy.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    case_exists: CopyDetails
    case_too_large: { path: string; max: number }
    no_working_copy: CopyDetails
    not_a_working_copy: { path: string }
    undoes_merge: CopyDetails & { lines: string[]; count: number }
  }
}

/** Enough for a hint to name the same working copy again. */
export interface CopyDetails {
  readonly path: string
  readonly name: string
  readonly channel: string
  readonly file?: string
  readonly from?: string
}

export interface CaseSharing extends SecretChoice {
  readonly note?: string
  readonly ask?: string
  readonly to?: string
  /** Puts it even if that undoes the last merge. */
  readonly force?: boolean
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

const MAX_NAMED_LINES = 20

const detailsOf = ({ name, channel, file, from }: CaseEditing, path: string): CopyDetails => ({
  path,
  name,
  channel: channel.name,
  file,
  from,
})

/** A file that is there already gives the first text, in place of the template. */
export async function newCase(
  home: Home,
  editing: CaseEditing,
  template: string,
  sharing: CaseSharing = {},
): Promise<SyncedCase> {
  const { channel, name } = editing
  const copy = openCopy(editing, await surroundings(home))
  const draft = await screen(copy.text || tidyCase(template), sharing, copy.path)
  return home.store.transaction(async (tx) => {
    if (await lookUpCase(tx, channel.id, name)) throw new BridgeError('case_exists', detailsOf(editing, copy.path))
    const { saved, ...shared } = await share(tx, home, editing, NO_ANCESTRY, draft)
    await updateCopy(tx, copy, draft.text, { ...saved, text: draft.text, merged: [] })
    return { path: copy.path, ...shared, text: draft.text, unsent: false, changes: '', news: [] }
  })
}

/** Brings others' edits into the working copy, and keeps those in it that are not sent yet. */
export async function getCase(home: Home, editing: CaseEditing): Promise<SyncedCase> {
  const current = await readCase(home.store, editing)
  const copy = openCopy(editing, await surroundings(home))
  const found = await baseOf(home.store, current, copy)
  const base = found?.own ? found : undefined
  const edited = copy.text && copy.text !== current.text ? copy.text : undefined
  if (edited && !base) throw new BridgeError('not_a_working_copy', { path: copy.path })
  const text = edited && base ? tidyCase(merge(base.text, current.text, edited)) : current.text
  const merged = edited && edited !== text ? mergedInto(edited, text) : (base?.merged ?? [])
  await home.store.transaction((tx) => updateCopy(tx, copy, text, { ...current, merged }))
  return {
    ...describe(current, copy.path),
    ...newsSince(base, current),
    conflicts: countConflicts(text),
    unsent: text !== current.text,
  }
}

/** With no edit, note or ask, it makes no version. */
export async function putCase(home: Home, editing: CaseEditing, sharing: CaseSharing = {}): Promise<SyncedCase> {
  const current = await readCase(home.store, editing)
  const copy = openCopy(editing, await surroundings(home))
  const { path, text: edited } = copy
  const details = detailsOf(editing, path)
  const seen = await baseOf(home.store, current, copy)
  // An empty file is more often an editor's accident than an edit.
  if (!edited || !seen) throw new BridgeError('no_working_copy', details)
  const lastMerge = seen.own && !sharing.force ? seen.merged : []
  const undone = undoneLines(lastMerge, seen.text, edited)
  if (undone.length > 0) {
    const lines = undone.slice(0, MAX_NAMED_LINES).map((line) => clip(line, 200))
    throw new BridgeError('undoes_merge', { ...details, lines, count: undone.length })
  }

  const base = seen.own ? seen.text : await nearestText(home.store, current, copy.reader, seen, edited)
  const joined = tidyCase(merge(base, current.text, edited))
  // It is the merged text that leaves, with whatever others put there since this copy was made.
  const draft = await screen(joined, sharing, path)
  const { text } = draft
  const merged = joined === edited ? lastMerge : mergedInto(edited, joined)
  const result = { ...describe(current, path), ...newsSince(seen, current), text }
  const put = await home.store.transaction(async (tx) => {
    if (!(await isUnchanged(tx, current))) return undefined
    const { saved = current, ...shared } = isNews(draft, current)
      ? await share(tx, home, editing, current.parents, draft)
      : {}
    await updateCopy(tx, copy, text, { ...saved, text, merged })
    return { ...result, ...shared }
  })
  return put ?? putCase(home, editing, sharing)
}

/** For an editor that holds the text itself. `base` is the text that it was opened with. */
export async function saveCase(
  home: Home,
  key: CaseKey,
  edit: { readonly base: string; readonly text: string },
  sharing: CaseSharing = {},
): Promise<SavedCase> {
  const current = await readCase(home.store, key)
  const draft = await screen(tidyCase(merge(edit.base, current.text, tidyCase(edit.text))), sharing, key.name)
  if (!isNews(draft, current)) return describe(current, '')
  const saved = await home.store.transaction(
    async (tx) =>
      (await isUnchanged(tx, current)) && share(tx, home, { ...key, reader: OWNER }, current.parents, draft),
  )
  return saved || saveCase(home, key, edit, sharing)
}

/** What may leave this machine. */
interface VersionDraft extends VersionRemarks {
  readonly text: string
}

const isNews = ({ text, note, ask }: VersionDraft, current: CaseState): boolean =>
  text !== current.text || Boolean(note || ask)

async function screen(text: string, sharing: CaseSharing, path: string): Promise<VersionDraft> {
  const { note = '', ask = '', to } = sharing
  const checkSizes = (parts: { case: string; note: string; '--ask': string }): void => {
    if (parts.note.length > MAX_NOTE) throw new BridgeError('text_length', { flag: '--note', max: MAX_NOTE })
    if (parts['--ask'].length > MAX_NOTE) throw new BridgeError('text_length', { flag: '--ask', max: MAX_NOTE })
    if (Buffer.byteLength(parts.case) > MAX_CASE) throw new BridgeError('case_too_large', { path, max: MAX_CASE })
  }
  const typed = { case: text, note, '--ask': ask }
  checkSizes(typed)
  const { texts } = await screenOutgoing({ texts: typed, labels: { '--to': to } }, sharing)
  // A mask can be longer than what it hides.
  checkSizes(texts)
  return { text: texts.case, note: oneLine(texts.note), ask: oneLine(texts['--ask']), to: to?.trim() ?? null }
}

function newsSince(base: CopyBase | undefined, { versions, text }: CaseState): Pick<SyncedCase, 'changes' | 'news'> {
  if (!base) return { changes: null, news: versions.slice(-1) }
  return { changes: describeChanges(base.text, text), news: versions.filter(({ row }) => row > base.lastRow) }
}

function describe({ parents, text }: CaseState, path: string): Omit<SyncedCase, 'changes' | 'news'> {
  return { path, version: total(parents.counts), text, conflicts: countConflicts(text), unsent: false }
}

async function share(
  tx: Transaction,
  home: Home,
  { channel: { id }, name, reader }: CaseKey & { readonly reader: string },
  parents: Ancestry,
  draft: VersionDraft,
): Promise<SavedCase & { saved: Pick<CaseState, 'id' | 'lastRow'> }> {
  const channel = stillOpen(await getChannel(tx, id))
  if (channel.kind !== 'local') await requireClaim(tx)
  const { note, ask, to, text } = draft
  const version = total(parents.counts) + 1
  const lines = [`case: ${name}`, `version: ${version}`, note && `note: ${note}`, ask && `ask: ${ask}`]
  const message = await postIn(tx, home, channel, {
    reader,
    type: 'case_updated',
    to: to ?? undefined,
    body: lines.filter(Boolean).join('\n'),
    payload: JSON.stringify({ type: 'case', name, parents: parents.counts, tags: parents.tags, ...draft }),
  })
  // A local channel needs no identity.
  const author = home.hasIdentity ? home.keys.pubkey : '0'.repeat(64)
  const saved = await addVersion(tx, id, name, {
    ...draft,
    parents,
    author,
    from: message.from,
    reader: message.author,
  })
  return { saved, version, conflicts: countConflicts(text), message }
}
