import type { ErrorDetails } from '../../core/errors.ts'
import { catalogue, errorCatalogue } from '../catalogue.ts'

type Details = ErrorDetails['holds_secret']
type Hit = NonNullable<Details['hits']>[number]

/** More would scroll the advice off the screen. `--json` has them all. */
const MAX_LISTED = 50

const words = catalogue(
  {
    places: new Map([
      ['question', 'the question'],
      ['message', 'the message'],
      ['answer', 'the answer'],
      ['note', 'the note'],
      ['case', 'the case'],
      ['name', "a file's name"],
    ]),
    kinds: { private_key: 'a private key', token: 'a token', login: 'a login', password: 'a password or key' },
    one: (place: string, kind: string, line?: number) =>
      `Not sent: ${place} seems to hold ${kind}${line ? ` (line ${line})` : ''}.`,
    several: (count: number) => `Not sent: it seems to hold ${count} secrets.`,
    item: (place: string, kind: string, line?: number) => `${place}${line ? `, line ${line}` : ''}: ${kind}`,
    more: (count: number) => `and ${count} more`,
    maskable: 'Take it out, send it masked with --mask-secrets or, if it is safe to share, use --allow-secrets.',
    unmaskable:
      'Only plain text of up to 16 MB can be masked. Take it out or, if it is safe to share, use --allow-secrets.',
    vault: (place: string): [string, string] => [
      `Not sent: ${place} is in the vault, with keys, logins and histories.`,
      'Copy what you mean to share into a new file.',
    ],
    hard_link: (place: string): [string, string] => [
      `Not sent: ${place} is a hard link, so it may be a vault file under another name.`,
      'If it is safe to share, send a copy of it.',
    ],
  },
  {
    places: new Map([
      ['question', 'la pregunta'],
      ['message', 'el mensaje'],
      ['answer', 'la respuesta'],
      ['note', 'la nota'],
      ['case', 'el caso'],
      ['name', 'el nombre de un archivo'],
    ]),
    kinds: {
      private_key: 'una clave privada',
      token: 'un token',
      login: 'credenciales',
      password: 'una contraseña o clave',
    },
    one: (place, kind, line) => `No se ha enviado: ${place} parece contener ${kind}${line ? ` (línea ${line})` : ''}.`,
    several: (count) => `No se ha enviado: parece contener ${count} secretos.`,
    item: (place, kind, line) => `${place}${line ? `, línea ${line}` : ''}: ${kind}`,
    more: (count) => `y ${count} más`,
    maskable: 'Quita ese dato, envíalo enmascarado con --mask-secrets o, si se puede compartir, usa --allow-secrets.',
    unmaskable:
      'Solo se puede enmascarar texto plano de hasta 16 MB. Quita ese dato o, si se puede compartir, usa --allow-secrets.',
    vault: (place) => [
      `No se ha enviado: ${place} está en la bóveda, con las claves, credenciales e historiales.`,
      'Copia en un archivo nuevo lo que quieras compartir.',
    ],
    hard_link: (place) => [
      `No se ha enviado: ${place} es un enlace duro y podría ser un archivo de la bóveda con otro nombre.`,
      'Si se puede compartir, envía una copia.',
    ],
  },
)

const placeName = (place: string): string => words().places.get(place) ?? place

function listOf(hits: readonly Hit[]): string {
  const { several, item, more, kinds } = words()
  const items = hits.slice(0, MAX_LISTED).map(({ place, kind, line }) => item(placeName(place), kinds[kind], line))
  if (hits.length > MAX_LISTED) items.push(more(hits.length - MAX_LISTED))
  return [several(hits.length), ...items].join('\n  ')
}

function holdsSecret({ kind, place, line, hits = [] }: Details): [string, string] {
  if (kind === 'vault' || kind === 'hard_link') return words()[kind](place)
  const message = hits.length > 1 ? listOf(hits) : words().one(placeName(place), words().kinds[kind], line)
  return [message, hits.every((hit) => hit.maskable) ? words().maskable : words().unmaskable]
}

export const secretsErrors = errorCatalogue<'holds_secret'>(
  { holds_secret: holdsSecret },
  { holds_secret: holdsSecret },
)
