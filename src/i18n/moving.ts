import type { ImportOffer } from '../core/api/moving.ts'
import { oneLine } from '../core/text.ts'
import { catalogue } from './catalogue.ts'

export const movingWords = catalogue(
  {
    found: (name: string) =>
      `AgentBridge 0.4 kept a name${name && ` (${name})`}, relays and contacts here. Its file stays as it is.`,
    askers: (names: string) => `These people may then ask you, about the folder that you share by default: ${names}`,
    nobodyAsks: 'Nobody may then ask you.',
    answerers: (names: string) => `You may then ask: ${names}`,
    stranded: (names: string) =>
      `These contacts of AgentBridge 0.4 are not imported, and once a folder is shared they get no reply: ${names}`,
    importFirst: 'To keep them, say no, and first run: agentbridge setup',
    question: 'Import them?',
    imported: 'They were imported.',
  },
  {
    found: (name) =>
      `AgentBridge 0.4 guardó aquí un nombre${name && ` (${name})`}, relays y contactos. Su archivo no se toca.`,
    askers: (names) => `Estas personas podrán preguntarte sobre la carpeta que compartas por defecto: ${names}`,
    nobodyAsks: 'Nadie podrá preguntarte.',
    answerers: (names) => `Podrás preguntar a: ${names}`,
    stranded: (names) =>
      `Estos contactos de AgentBridge 0.4 no se han importado y, al compartir una carpeta, se quedan sin respuesta: ${names}`,
    importFirst: 'Para conservarlos, di que no y ejecuta antes: agentbridge setup',
    question: '¿Importarlos?',
    imported: 'Se han importado.',
  },
)

export function importOfferLines({
  name,
  askers,
  answerers,
}: Pick<ImportOffer, 'name' | 'askers' | 'answerers'>): string[] {
  const words = movingWords()
  return [
    words.found(oneLine(name ?? '')),
    askers.length > 0 ? words.askers(askers.join(', ')) : words.nobodyAsks,
    ...(answerers.length > 0 ? [words.answerers(answerers.join(', '))] : []),
  ]
}
