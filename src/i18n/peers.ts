import { shellWord } from '../core/text.ts'
import { catalogue } from './catalogue.ts'

export const peerWords = catalogue(
  {
    tellThem: (line: string) =>
      `On the other machine, within 15 minutes:\n  ${line}\nWhoever uses it first can send messages to your agents. Waiting…`,
    otherAddresses: (urls: readonly string[]) => `If that address does not work, try: ${urls.join(', ')}`,
    paired: (name: string, key: string) => `Paired with ${name}, key ${key}`,
    unconfirmed: (name: string, key: string) =>
      `${name}, key ${key}, is now your peer, but their side never confirmed it. Ask them. If it failed there: agentbridge untrust ${shellWord(name)}`,
    created: (name: string) => `Created your identity, as ${name}.`,
    attending: (name: string, folder: string) => `A message in ${name} now wakes one Claude Code in ${folder}.`,
    notAttending: (name: string, folder: string) => `${folder} no longer attends ${name}.`,
    attendsLocal: (name: string) => `"${name}" is a new local channel. To see the others: agentbridge channels`,
    howToAttend: (name: string) =>
      `To have their messages wake Claude Code in this folder: agentbridge channel attend ${shellWord(name)}`,
    needsHook: 'Nothing is woken until the hook is installed: agentbridge install claude',
    compare: (key: string) => `They should see your key as ${key}`,
    channel: (name: string) => `You share the channel ${name}.`,
    invitationLater: 'The shared channel will appear when its invitation arrives.',
    serving:
      'This machine is their relay, so this keeps running. After Ctrl+C, it serves whenever agentbridge runs here, as the dashboard does.',
    cancelled: 'Cancelled. The code no longer works.',
    trusted: (name: string, key: string) => `${name} is now a peer, key ${key}. They must trust you too.`,
    guessed: 'No relay of theirs was found, so yours are used. If they listen elsewhere, run this again with --relays.',
    untrusted: (name: string) => `${name} is no longer a peer, and is shut out of every channel here.`,
    none: 'No peers yet. Get six words to pair with someone: agentbridge pair',
    resumed: (name: string, url: string) => `Connected to ${name} at ${url}.`,
    resumedUnseen: (name: string, url: string) =>
      `Saved ${url} for ${name}, but nothing has answered there yet. Is their dashboard open?`,
  },
  {
    tellThem: (line) =>
      `En el otro equipo, en los próximos 15 minutos:\n  ${line}\nQuien lo use primero podrá enviar mensajes a tus agentes. Esperando…`,
    otherAddresses: (urls) => `Si esa dirección no funciona, prueba con: ${urls.join(', ')}`,
    paired: (name, key) => `Te has emparejado con ${name}, clave ${key}`,
    unconfirmed: (name, key) =>
      `${name}, con clave ${key}, ya es tu par, pero su lado no lo ha confirmado. Pregúntale. Si allí falló: agentbridge untrust ${shellWord(name)}`,
    created: (name) => `Se ha creado tu identidad, como ${name}.`,
    attending: (name, folder) => `Un mensaje en ${name} despertará a un Claude Code en ${folder}.`,
    notAttending: (name, folder) => `${folder} ya no atiende ${name}.`,
    attendsLocal: (name) => `«${name}» es un canal local nuevo. Para ver los demás: agentbridge channels`,
    howToAttend: (name) =>
      `Para que sus mensajes despierten a Claude Code en esta carpeta: agentbridge channel attend ${shellWord(name)}`,
    needsHook: 'No se despertará a nadie hasta instalar el hook: agentbridge install claude',
    compare: (key) => `La otra parte debe ver tu clave como ${key}`,
    channel: (name) => `Canal compartido: ${name}.`,
    invitationLater: 'El canal compartido aparecerá cuando llegue su invitación.',
    serving:
      'Este equipo hace de relay, así que esto sigue en marcha. Tras Ctrl+C, lo hará siempre que agentbridge esté en marcha aquí, por ejemplo con el panel.',
    cancelled: 'Cancelado. El código ya no sirve.',
    trusted: (name, key) => `${name} ya es tu par, con clave ${key}. Falta que también confíe en ti.`,
    guessed:
      'No se ha encontrado ningún relay suyo, así que se usarán los tuyos. Si escucha en otros, repite esto con --relays.',
    untrusted: (name) => `${name} ya no es tu par y queda fuera de todos los canales en este equipo.`,
    none: 'Aún no hay pares. Consigue seis palabras para emparejarte con alguien: agentbridge pair',
    resumed: (name, url) => `Conectado con ${name} en ${url}.`,
    resumedUnseen: (name, url) =>
      `Se ha guardado ${url} para ${name}, pero aún no responde nada ahí. ¿Tiene el panel abierto?`,
  },
)
