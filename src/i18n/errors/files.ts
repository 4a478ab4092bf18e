import { shellWord } from '../../core/text.ts'
import { errorCatalogue } from '../catalogue.ts'

const megabytes = (bytes: number): string => `${bytes / 1024 / 1024} MB`

export const filesErrors = errorCatalogue(
  {
    message_too_large: ({ max }) => [
      `The text is over the limit of ${megabytes(max)}.`,
      'Send it as a file, with --file.',
    ],
    files_too_large: ({ max, count }) => [
      `One message carries up to ${count} files, and ${megabytes(max)} of them through the relays.`,
      'Send fewer at once, or send a large one to each peer with: agentbridge send-file <peer> <path>',
    ],
    plain_peer: ({ name }) => [
      `${name} is not known to run agentbridge, so only a short text can go through the relays.`,
      `Send it as a file, which uses magic-wormhole: agentbridge send-file ${shellWord(name)} <path>`,
    ],
    no_wormhole: () => [
      'This file must go through magic-wormhole, which is not installed. Nothing of it was sent.',
      'Install it on both machines: apt install magic-wormhole, brew install magic-wormhole or pipx install magic-wormhole',
    ],
    wormhole_failed: ({ cause }) => [
      `magic-wormhole did not deliver the file. ${cause}`,
      'Check that both sides are online, and send it again.',
    ],
    not_fetched: ({ name, seconds }) => [
      `${name} did not fetch the file within ${seconds} seconds, so it was not delivered.`,
      'They need magic-wormhole, and the dashboard, wait or listen running. Then send it again.',
    ],
    file_refused: ({ name }) => [
      `${name}'s machine did not take the file. Their log says why.`,
      'With a proxy or without magic-wormhole there, only files of up to 5 MB can reach them.',
    ],
    wormhole_past_proxy: () => [
      'This file must go through magic-wormhole, which would bypass the proxy that is set. Nothing of it was sent.',
      'Files of up to 5 MB reach agentbridge through the relays. To dial directly, unset HTTPS_PROXY and ALL_PROXY.',
    ],
    not_text: ({ path }) => [`${path} is not text in UTF-8 or UTF-16.`, 'Save it as UTF-8, or attach it with --file.'],
  },
  {
    message_too_large: ({ max }) => [
      `El texto supera el límite de ${megabytes(max)}.`,
      'Envíalo como archivo, con --file.',
    ],
    files_too_large: ({ max, count }) => [
      `Un mensaje lleva hasta ${count} archivos, y ${megabytes(max)} en total a través de los relays.`,
      'Envía menos a la vez, o envía uno grande a cada par con: agentbridge send-file <par> <ruta>',
    ],
    plain_peer: ({ name }) => [
      `No consta que ${name} use agentbridge, así que por los relays solo puede ir un texto corto.`,
      `Envíalo como archivo, que usa magic-wormhole: agentbridge send-file ${shellWord(name)} <ruta>`,
    ],
    no_wormhole: () => [
      'Este archivo tiene que ir por magic-wormhole, que no está instalado. No se ha enviado nada de él.',
      'Instálalo en ambos equipos: apt install magic-wormhole, brew install magic-wormhole o pipx install magic-wormhole',
    ],
    wormhole_failed: ({ cause }) => [
      `magic-wormhole no ha entregado el archivo. ${cause}`,
      'Comprueba que ambas partes tienen conexión y envíalo de nuevo.',
    ],
    not_fetched: ({ name, seconds }) => [
      `${name} no ha recogido el archivo en ${seconds} segundos, así que no se ha entregado.`,
      'Necesita magic-wormhole y tener abierto el panel, wait o listen. Después, envíalo de nuevo.',
    ],
    file_refused: ({ name }) => [
      `El equipo de ${name} no ha aceptado el archivo. Su historial dice por qué.`,
      'Si allí hay un proxy o falta magic-wormhole, solo le llegan archivos de hasta 5 MB.',
    ],
    wormhole_past_proxy: () => [
      'Este archivo tiene que ir por magic-wormhole, que se saltaría el proxy configurado. No se ha enviado nada de él.',
      'Los de hasta 5 MB llegan a agentbridge por los relays. Para conectar directamente, quita HTTPS_PROXY y ALL_PROXY.',
    ],
    not_text: ({ path }) => [`${path} no es texto en UTF-8 ni UTF-16.`, 'Guárdalo como UTF-8 o adjúntalo con --file.'],
  },
)
