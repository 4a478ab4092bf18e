// What a contact is shown of a commit: masked, without addresses, and with the tags that point at it.
import { decodeText } from '../../decode.ts'
import { clip, inert, oneLine, shortRef } from '../../text.ts'
import { normalize } from '../../unicode.ts'
import { MASK, maskSecrets } from '../mask/secrets.ts'
import { Recent } from '../recent.ts'
import type { RawCommit } from './commits.ts'
import { commitBehind } from './objects.ts'
import type { OpenCommit, Past, PinnedView } from './past.ts'
import { readRefs } from './refs.ts'
import type { CommitEntry } from './types.ts'

const MAX_AUTHOR = 100
export const MAX_MESSAGE = 3000
const MAX_TAGS = 5
/** Longer messages are withheld: cutting one first could part a secret from its name. */
const MAX_RAW_MESSAGE = 256 * 1024
const KEPT_TAGS = 20_000

/** In angle brackets, anything with an @. Elsewhere a package's version, as in `ink@6.8`, is no address. */
const ADDRESS =
  /<[^<>\n@]{0,200}@[^<>\n]{0,300}>|(?:"[^"\n]{1,100}"|[^\s<>()[\]@,;"]{1,200})@(?!v?\d+(?:\.[\dx]+){0,2}(?:-[a-z]+\.?\d*)?(?![\w.-]*\w))[^\s<>(),;]+/g

/** Git fills these with the words of other commits, which may be closed, or of a merge. */
const QUOTES_OTHERS = /^(?:(?:fixup|squash|amend)! |Squashed commit of the following:|(?:Re(?:vert|apply) ")+Merge )/

/** Undefined for bytes that are not text, which the mask could not judge. */
export function decoded(bytes: string): string | undefined {
  if (/^[ -~\n\t]*$/.test(bytes)) return bytes
  const { text, hasBadByte } = decodeText(Buffer.from(bytes, 'latin1'))
  return hasBadByte ? undefined : normalize(inert(text))
}

async function shown(text: string): Promise<string> {
  const masked = await maskSecrets(text)
  return (masked.includes('@') ? masked.replace(ADDRESS, MASK) : masked).trim()
}

export async function messageOf({ raw, isAllOpen }: OpenCommit): Promise<string | null> {
  const mayBeShown = isAllOpen && raw.message.length <= MAX_RAW_MESSAGE && !QUOTES_OTHERS.test(raw.message)
  const text = mayBeShown ? decoded(raw.message) : undefined
  return text === undefined ? null : clip(await shown(text), MAX_MESSAGE)
}

export async function authorOf({ author }: RawCommit): Promise<string> {
  return clip(oneLine(await shown(decoded(author) ?? MASK)), MAX_AUTHOR)
}

const tagged = new Recent<Promise<string | undefined>>(KEPT_TAGS)

/** The commit of each tag, by its short name. It need not be one that is shared. */
export async function tagsIn({ repository }: Past): Promise<Map<string, string>> {
  const refs = [...(await readRefs(repository, 'refs/tags'))]
  const commits = await Promise.all(refs.map(([, id]) => tagged.get(id, () => commitBehind(repository, id))))
  return new Map(refs.flatMap(([name], index) => (commits[index] ? [[shortRef(name), commits[index]]] : [])))
}

export interface EntryLimits {
  readonly message: number
  readonly files: number
}

export async function entryOf(
  { named }: PinnedView,
  commit: OpenCommit,
  tags: ReadonlyMap<string, string>,
  limits: EntryLimits,
): Promise<CommitEntry> {
  const { raw, changes } = commit
  const message = await messageOf(commit)
  // The message rests on every one of its files, of which the entry lists only the first.
  if (message) for (const { path } of changes) named.add(path)
  const names = [...tags].filter(([, id]) => id === raw.id).slice(0, MAX_TAGS)
  const moreFiles = changes.length - limits.files
  return {
    commit: raw.id,
    date: new Date(raw.writtenAt).toJSON()?.replace('.000', '') ?? '',
    author: await authorOf(raw),
    message: message && clip(message, limits.message),
    files: changes.slice(0, limits.files).map(({ path }) => path),
    ...(moreFiles > 0 && { moreFiles }),
    tags: await Promise.all(names.map(async ([name]) => clip(await shown(name), MAX_AUTHOR))),
  }
}
