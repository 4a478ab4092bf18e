import type { RelayTrouble } from '../core/relays/types.ts'
import { catalogue } from './catalogue.ts'

const troubles = catalogue<Record<RelayTrouble, readonly [what: string, fix: string]>>(
  {
    unreachable: ['cannot be reached', 'Check the address, your network and any proxy. It is tried again by itself.'],
    unsafe_address: [
      'is not a public wss:// address, so it was not dialled',
      'If you trust it, add it to your own relays: agentbridge setup --relays …',
    ],
    certificate: [
      'has a certificate that this machine does not trust',
      'If your company inspects TLS or runs the relay, set NODE_EXTRA_CA_CERTS to the file with its root certificate.',
    ],
    no_address: ['is not known', 'Ask them for their link, which names their relays.'],
    timeout: ['does not answer in time', 'It is tried again by itself. If this lasts, choose another relay.'],
    auth_refused: ['does not let this key in', 'Ask whoever runs it for access, or choose another relay.'],
    rate_limited: ['is limiting how fast we send', 'Sending has slowed to its pace. If this lasts, add another relay.'],
    banned: [
      'has banned this machine for now',
      'It is left alone for ten minutes. If this lasts, choose another relay.',
    ],
    too_large: ['refuses large messages', 'Choose a relay that takes events of 64 KB.'],
    too_old: ['refuses back-dated messages', 'Nothing to do: they go to it again with the present date.'],
    clock: ["disagrees with this machine's clock", 'Turn on automatic date and time on this machine.'],
    not_serving: [
      'accepts messages but does not hand them over',
      'Choose another relay. If you run it, check that it knows its own public address.',
    ],
    rubbish: ['does not answer as a relay would', 'Check the address, and whether this network needs you to sign in.'],
    refused: ['refuses our messages', 'It may be private, paid or full. Choose another relay.'],
  },
  {
    unreachable: ['no está accesible', 'Revisa la dirección, tu red y el proxy, si usas uno. Se reintenta solo.'],
    unsafe_address: [
      'no es una dirección wss:// pública, así que no se ha contactado',
      'Si confías en él, añádelo a tus relays: agentbridge setup --relays …',
    ],
    certificate: [
      'tiene un certificado en el que este equipo no confía',
      'Si tu empresa inspecciona TLS o administra el relay, indica en NODE_EXTRA_CA_CERTS el archivo con su certificado raíz.',
    ],
    no_address: ['no se conoce', 'Pídele su enlace, que indica sus relays.'],
    timeout: ['no responde a tiempo', 'Se reintenta solo. Si sigue así, elige otro relay.'],
    auth_refused: ['no deja entrar a esta clave', 'Pide acceso a quien lo administra o elige otro relay.'],
    rate_limited: ['limita el ritmo de envío', 'Ya se envía más despacio. Si sigue así, añade otro relay.'],
    banned: [
      'ha vetado a este equipo por ahora',
      'No se le envía nada durante diez minutos. Si sigue así, elige otro relay.',
    ],
    too_large: ['rechaza los mensajes grandes', 'Elige un relay que admita eventos de 64 KB.'],
    too_old: ['rechaza los mensajes con fecha atrasada', 'No hagas nada: se le reenvían con la fecha actual.'],
    clock: ['no coincide con el reloj de este equipo', 'Activa la fecha y hora automáticas en este equipo.'],
    not_serving: [
      'acepta los mensajes pero no los entrega',
      'Elige otro relay. Si es tuyo, comprueba que conoce su propia dirección pública.',
    ],
    rubbish: ['no responde como un relay', 'Revisa la dirección y si esta red te pide iniciar sesión.'],
    refused: ['rechaza nuestros mensajes', 'Puede ser privado, de pago o estar lleno. Elige otro relay.'],
  },
)

/** `what` follows the relay's address, as in "wss://… cannot be reached". `fix` is a sentence of its own. */
export function relayTrouble(trouble: RelayTrouble): { what: string; fix: string } {
  const [what, fix] = troubles()[trouble]
  return { what, fix }
}

export const relayWords = catalogue(
  {
    running: (url: string, file: string) =>
      `The relay is running, and keeps the encrypted messages in ${file}. Ctrl+C stops it.\nOn each machine that will use it: agentbridge setup --relays ${url}`,
  },
  {
    running: (url, file) =>
      `El relay está en marcha y guarda los mensajes cifrados en ${file}. Ctrl+C lo detiene.\nEn cada equipo que vaya a usarlo: agentbridge setup --relays ${url}`,
  },
)
