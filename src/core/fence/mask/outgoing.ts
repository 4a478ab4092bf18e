// The scan of what the owner sends. It uses the rules that mask shared files, on the text that a reader would see.
import { BridgeError } from '../../errors.ts'
import { type OutgoingFile, scanFile } from './outgoing-files.ts'
import { findSecrets, maskSecrets, type SecretHit } from './secrets.ts'

export type { OutgoingFile }

/** With neither, whatever holds a secret is refused. Masking wins over allowing. */
export interface SecretChoice {
  readonly allowSecrets?: boolean
  readonly maskSecrets?: boolean
}

export interface OutgoingParts<Texts> {
  /** By place: `question`, `message`, `answer`, `note` or `case`, which the faces translate, or else a flag's name. */
  readonly texts?: Texts
  /** By place too. A label would lose its meaning if it were masked, so a secret in one is always refused. */
  readonly labels?: Readonly<Record<string, string | undefined>>
  readonly files?: readonly OutgoingFile[]
}

export interface ScreenedParts<Texts, File> {
  readonly texts: Texts
  /** In order. One that was masked is `{name, bytes}`, and any other is the object that was given. */
  readonly files: (File | { readonly name: string; readonly bytes: Buffer })[]
  readonly masked: readonly SecretHit[]
}

/** Gives what may be sent, or throws one `holds_secret` that lists every hit. */
export async function screenOutgoing<
  Texts extends Readonly<Record<string, string | undefined>>,
  File extends OutgoingFile = never,
>(
  parts: OutgoingParts<Texts> & { readonly files?: readonly File[] },
  choice: SecretChoice = {},
): Promise<ScreenedParts<Texts, File>> {
  const { texts = {} as Texts, labels = {} } = parts
  const files: readonly File[] = parts.files ?? []
  if (choice.allowSecrets && !choice.maskSecrets) return { texts, files: [...files], masked: [] }

  const hits: SecretHit[] = []
  const safeTexts: Record<string, string | undefined> = { ...texts }
  for (const [place, text = ''] of Object.entries(texts)) {
    const found = await findSecrets(text)
    for (const hit of found) hits.push({ ...hit, place, maskable: true })
    if (found.length > 0) safeTexts[place] = await maskSecrets(text)
  }
  for (const [place, label = ''] of [...Object.entries(labels), ...files.map(({ name }) => ['name', name] as const)])
    for (const { kind } of await findSecrets(label)) hits.push({ kind, place, maskable: false })

  const safeFiles: ScreenedParts<Texts, File>['files'] = []
  for (const file of files) {
    const { found, masked } = await scanFile(file)
    for (const hit of found) hits.push({ ...hit, place: file.name, maskable: masked !== undefined })
    safeFiles.push(masked ? { name: file.name, bytes: masked } : file)
  }

  const refused = choice.maskSecrets ? hits.filter((hit) => !hit.maskable) : hits
  const [first] = refused
  if (first)
    throw new BridgeError('holds_secret', { kind: first.kind, place: first.place, line: first.line, hits: refused })
  return { texts: safeTexts as Texts, files: safeFiles, masked: hits }
}

/** `screenOutgoing` for one text. */
export async function screenText(text: string, place: string, choice: SecretChoice = {}): Promise<string> {
  const { texts } = await screenOutgoing({ texts: { [place]: text } }, choice)
  return texts[place] as string
}
