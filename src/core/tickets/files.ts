// What travels with a question in chunks: the asker's files, and the question itself when it is long.
// They are kept in the store and never written to disk, where an agent might load them.
import { withinLimit } from '../contacts/limits.ts'
import type { Piece, PieceLimits } from '../courier/packing.ts'
import { decodeText } from '../decode.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { clip, fold, oneLine } from '../text.ts'
import type { QuestionFile, Ticket } from './types.ts'
import { MAX_QUESTION } from './wire.ts'

export const MAX_QUESTION_FILES = 5
/** The files and a long question together. */
export const MAX_ATTACHED_BYTES = 256 * 1024
/** How much is kept of a question that is refused at the door, or passed on. */
export const START_OF_REFUSED = 200
const MAX_FILE_NAME = 100
const LONG_QUESTION = 'question.txt'

type PieceKind = 'body' | 'file'
export const PIECE_LIMITS: PieceLimits<PieceKind> = {
  body: [1, MAX_ATTACHED_BYTES],
  file: [MAX_QUESTION_FILES, MAX_ATTACHED_BYTES],
}

export interface QuestionContent {
  readonly question: string
  readonly files: readonly QuestionFile[]
}

/** What is left of an envelope for the text, with the most tags that a question can have. */
const MAX_ESCAPED_BYTES = 20_000
const START_OF_LONG_QUESTION = 1000

/** A short text can be too long too, since a control character takes seven bytes once it is in the envelope. */
export function isLong(question: string): boolean {
  return (
    !withinLimit(question, MAX_QUESTION) ||
    Buffer.byteLength(JSON.stringify(JSON.stringify(question))) > MAX_ESCAPED_BYTES
  )
}

/** What goes in the question's own text field. */
export function startOf(question: string): string {
  return isLong(question) ? clip(question, START_OF_LONG_QUESTION) : question
}

/** Bare names that differ from each other, and from the one that a long question takes. */
export function withPlainNames({ question, files }: QuestionContent): QuestionContent {
  const taken = new Set(isLong(question) ? [LONG_QUESTION] : [])
  const renamed = files.map(({ name, text }) => {
    const bare = oneLine(name).split(/[/\\]/).at(-1)?.replace(/^\.+$/, '')
    const plain = clip(bare || 'file', MAX_FILE_NAME)
    let free = plain
    for (let copy = 2; taken.has(fold(free)); copy++) free = `${copy}-${plain}`
    taken.add(fold(free))
    return { name: free, text }
  })
  return { question, files: renamed }
}

export function piecesOf({ question, files }: QuestionContent): Piece<PieceKind>[] {
  const pieces: Piece<PieceKind>[] = files.map(({ name, text }) => ({ kind: 'file', name, bytes: Buffer.from(text) }))
  return isLong(question) ? [{ kind: 'body', name: LONG_QUESTION, bytes: Buffer.from(question) }, ...pieces] : pieces
}

/** `start` is the question's own text field. Undefined unless every piece is text. */
export function contentOf(start: string, pieces: readonly Piece<PieceKind>[]): QuestionContent | undefined {
  const decoded = pieces.map(({ kind, name, bytes }) => ({ kind, name, ...decodeText(bytes) }))
  if (decoded.some(({ hasBadByte, hasNul }) => hasBadByte || hasNul)) return undefined
  const question = decoded.find(({ kind }) => kind === 'body')?.text.trim() || start
  return withPlainNames({ question, files: decoded.filter(({ kind }) => kind === 'file') })
}

export async function saveFiles(tx: Transaction, ticket: string, files: readonly QuestionFile[]): Promise<void> {
  for (const { name, text } of files) {
    await tx.run('INSERT INTO ticket_files VALUES (?, ?, ?, ?)', ticket, name, Buffer.byteLength(text), text)
  }
}

/** For a question that was never mine to answer. */
export async function keepOnlyStart(tx: Transaction, { id, question }: Ticket): Promise<void> {
  await tx.run('DELETE FROM ticket_files WHERE ticket = ?', id)
  await tx.run('UPDATE tickets SET question = ? WHERE id = ?', clip(question, START_OF_REFUSED), id)
}

export async function attachedTo(db: Reader, ticket: Pick<Ticket, 'id' | 'files'>): Promise<QuestionFile[]> {
  if (ticket.files.length === 0) return []
  return db.all('SELECT name, text FROM ticket_files WHERE ticket = ? ORDER BY rowid', ticket.id)
}

/** What the engine finds under `asker:`. A long question is among them, since no tool result could hold it. */
export async function filesOf(db: Reader, ticket: Ticket): Promise<QuestionFile[]> {
  const attached = await attachedTo(db, ticket)
  return isLong(ticket.question) ? [{ name: LONG_QUESTION, text: ticket.question }, ...attached] : attached
}
