import { shellWord } from '../../core/text.ts'
import { errorCatalogue } from '../catalogue.ts'

const again = { en: 'Get a new one with: agentbridge pair', es: 'Hace falta uno nuevo: agentbridge pair' }

export const pairingErrors = errorCatalogue(
  {
    code_length: ({ count }) => [
      `A pairing code has six words, and this has ${count}.`,
      'Type all six, with spaces or dashes between them.',
    ],
    code_word: ({ word }) => [`"${word}" is not a word that codes use.`, 'Check its spelling with the other side.'],
    code_wrong: () => [
      'Nobody is waiting on that code.',
      'Check the words and their order. If their line ends in --relay, include that.',
    ],
    code_used: () => [
      'That code has already been used.',
      `${again.en}. If it was not you who used it, tell them to untrust whoever did.`,
    ],
    code_expired: () => ['That code has expired or was cancelled.', again.en],
    code_own: () => ['That code is your own.', 'Type it on the other machine.'],
    host_silent: () => [
      'The other side did not answer, so you are not paired. If their side says that you are, they should untrust you.',
      `Their command must stay running. ${again.en}`,
    ],
    joiner_left: () => ['The other side gave up before the pairing was complete, so you are not paired.', again.en],
    needs_name: ({ pubkey }) => [
      'That key is not one of your contacts, so it needs a name.',
      `Add one: agentbridge trust ${pubkey} <name>`,
    ],
    not_attended: ({ name }) => [
      `Not sent: this project does not attend ${name}.`,
      `Its owner can choose that, in the project's folder: agentbridge channel attend ${shellWord(name)}`,
    ],
    no_relay: ({ relays }) => [
      `No relay answered: ${relays.join(', ')}.`,
      'Check the network with: agentbridge doctor. With no internet, use: agentbridge pair --lan',
    ],
    not_trusted: ({ name }) => [`${name} is not a peer.`, 'See who is with: agentbridge peers'],
    no_lan_peer: () => [
      'There is no LAN host to follow.',
      'resume is for the side that joined with --relay. Pair first with: agentbridge pair --lan',
    ],
    several_lan_peers: ({ names }) => [
      `You have joined several hosts: ${names.join(', ')}.`,
      'Name one: agentbridge resume <address> <peer>',
    ],
  },
  {
    code_length: ({ count }) => [
      `Un código de emparejamiento tiene seis palabras, y este tiene ${count}.`,
      'Escribe las seis, separadas por espacios o guiones.',
    ],
    code_word: ({ word }) => [
      `«${word}» no es una palabra de los códigos.`,
      'Confirma cómo se escribe con la otra parte.',
    ],
    code_wrong: () => [
      'Nadie está esperando con ese código.',
      'Revisa las palabras y su orden. Si su línea termina en --relay, inclúyelo.',
    ],
    code_used: () => [
      'Ese código ya se ha usado.',
      `${again.es}. Si no lo usaste tú, avisa para que retiren la confianza a quien lo hizo.`,
    ],
    code_expired: () => ['Ese código ha caducado o se ha cancelado.', again.es],
    code_own: () => ['Ese código es el tuyo.', 'Escríbelo en el otro equipo.'],
    host_silent: () => [
      'La otra parte no ha respondido, así que no hay emparejamiento. Si allí dice que sí, deben retirarte la confianza.',
      `Su comando debe seguir en marcha. ${again.es}`,
    ],
    joiner_left: () => ['La otra parte se rindió antes de terminar, así que no hay emparejamiento.', again.es],
    needs_name: ({ pubkey }) => [
      'Esa clave no es de ningún contacto tuyo, así que necesita un nombre.',
      `Añádelo: agentbridge trust ${pubkey} <nombre>`,
    ],
    not_attended: ({ name }) => [
      `No se ha enviado: este proyecto no atiende ${name}.`,
      `Su propietario puede decidirlo, en la carpeta del proyecto: agentbridge channel attend ${shellWord(name)}`,
    ],
    no_relay: ({ relays }) => [
      `Ningún relay ha respondido: ${relays.join(', ')}.`,
      'Revisa la red con: agentbridge doctor. Sin internet, usa: agentbridge pair --lan',
    ],
    not_trusted: ({ name }) => [`${name} no es tu par.`, 'Mira quién lo es con: agentbridge peers'],
    no_lan_peer: () => [
      'No hay ningún anfitrión de red local al que seguir.',
      'resume es para quien se unió con --relay. Emparéjate primero con: agentbridge pair --lan',
    ],
    several_lan_peers: ({ names }) => [
      `Te has unido a varios anfitriones: ${names.join(', ')}.`,
      'Indica uno: agentbridge resume <dirección> <par>',
    ],
  },
)
