import type { Channel } from '../core/api/channels.ts'
import type { FileProblem, LogNotice, MessageOrigin, MessageState } from '../core/api/messages.ts'
import { shellWord } from '../core/text.ts'
import { catalogue, plural } from './catalogue.ts'

const fromFlag = (from?: string): string => (from ? ` --from ${shellWord(from)}` : '')

export const channelWords = catalogue(
  {
    states: {
      local: 'local',
      sending: 'sending',
      sent: 'sent',
      delivered: 'delivered',
      lost: 'lost',
    } satisfies Record<MessageState, string>,
    kinds: { local: 'local', direct: 'direct', shared: 'shared' } satisfies Record<Channel['kind'], string>,
    standings: {
      open: '',
      expected: '',
      invited: 'invited',
      left: 'left',
      kicked: 'removed',
      closed: 'closed',
    } satisfies Record<Channel['state'], string>,
    problems: {
      damaged: 'it came damaged',
      no_room: "it is over this sender's disk limit",
      no_wormhole: 'magic-wormhole is not installed here',
      expired: 'nothing here was listening within five minutes of the offer',
      failed: 'the transfer failed',
      proxy: 'magic-wormhole would bypass the proxy that is set here',
      on_server: 'it lies encrypted on a web server, which agentbridge never fetches from',
    } satisfies Record<FileProblem, string>,
    origins: { local: 'local', peer: 'peer', owner: 'owner', system: 'notice' } satisfies Record<MessageOrigin, string>,
    late: 'late',
    group: (others: number) => `also to ${plural(others, 'other', 'others')}, whom a reply does not reach`,
    notice: (notice: LogNotice) =>
      notice.kind === 'member_added'
        ? `A new member has joined: "${notice.name}". From now on they get all that is posted here.`
        : `Gap: ${plural(notice.count, 'message', 'messages')} from "${notice.name}" did not arrive. Any that still comes is logged, marked late.`,
    shutOut: 'shut out',
    unheard: (roles: readonly string[]) =>
      `Nobody has the role ${roles.map((role) => `"${role}"`).join(' or ')} yet, as far as is known here. It is kept for whoever takes it.`,
    masked: (count: number) => `Sent with ${plural(count, 'secret', 'secrets')} masked.`,
    notThatOne: (name: string, meant: string) =>
      `"${name}" names a local channel, which no peer sees. You may mean: ${meant}`,
    notReceiving: 'This home only asks, so nothing new reaches this log. To receive here: agentbridge key claim',
    to: 'to',
    thread: 'thread',
    replyTo: 're',
    file: (path: string, size: number) => `file: ${path} (${plural(size, 'byte', 'bytes')})`,
    missing: (name: string, why: string) => `not received: ${name}, since ${why}`,
    whole: (path: string) => `whole text: ${path}`,
    messages: (count: number) => plural(count, 'message', 'messages'),
    stays: 'It replies to a message that never left this machine, so it stays here too. To send it, drop --reply-to.',
    alone:
      'Nobody else is in this channel yet, so it stays on this machine. Newcomers get nothing from before they join.',
    noListener: (channel: string, from?: string) =>
      `Nobody is listening here for a reply. It will be kept; to get it: agentbridge wait ${shellWord(channel)}${fromFlag(from)}`,
    created: (name: string) =>
      `"${name}" is a new local channel, which no peer sees. See the others with: agentbridge channels`,
    notTheInvitation: (name: string, from?: string) =>
      `This is a new local channel. You also have an invitation to one of that name: agentbridge channel accept ${shellWord(name)}${fromFlag(from)}`,
    sending: (percent: number) => `Sending… ${percent}%`,
    receiving: (name: string, percent: number) => `Receiving ${name}… ${percent}%`,
    offered: (name: string) => `Offered through magic-wormhole. Waiting up to five minutes for ${name} to fetch it…`,
    timedOut: 'Nothing has come yet.',
    more: 'More is unread. Wait again to get it.',
    nothingUnread: 'Nothing is unread.',
    empty: (name: string) => `Nothing to show in "${name}".`,
    unknown: (name: string) => `There is no channel "${name}" yet. See them with: agentbridge channels`,
    none: 'No channels yet. Start one with: agentbridge post <channel> <text>',
    invitation: (name: string, from: string) =>
      `${from} invites you to "${name}". Accept with: agentbridge channel accept ${shellWord(name)}`,
    invited: (peer: string, name: string) =>
      `Invited ${peer} to "${name}". Once they accept, all that is posted there reaches them.`,
    accepted: (name: string, members: readonly string[]) =>
      `You are in "${name}", with ${members.join(', ')}. Its members can write to it, and to nothing else here.`,
    declined: (name: string) => `Declined the invitation to "${name}".`,
    roleTaken: (role: string, name: string) => `Your role in "${name}" is ${role}.`,
    left: (name: string) => `You have left "${name}".`,
    kicked: (peer: string, name: string) =>
      `${peer} is out of "${name}". Each other member stops writing to them on hearing of it.`,
    closed: (name: string) => `"${name}" is closed.`,
    watching: (name: string) => `Watching "${name}". Ctrl+C stops.`,
    commandFailed: (seq: number, how: string) =>
      `The command failed every time on message ${seq} (${how}). Going on with the next; to run it again, restart with --retry.`,
    retrying: (seq: number, how: string) => `The command failed on message ${seq} (${how}). Trying again…`,
    stillFailed: (seqs: readonly number[]) =>
      `The command failed earlier on these messages: ${seqs.join(', ')}. To run them again, restart with --retry.`,
    paused: (count: number) =>
      `Paused: the last ${count} messages were only watchers triggering each other. A message from anyone else resumes it, and so does a restart.`,
    resumed: 'Resumed.',
  },
  {
    states: { local: 'local', sending: 'enviando', sent: 'enviado', delivered: 'entregado', lost: 'perdido' },
    kinds: { local: 'local', direct: 'directo', shared: 'compartido' },
    standings: {
      open: '',
      expected: '',
      invited: 'con invitación',
      left: 'has salido',
      kicked: 'te han expulsado',
      closed: 'cerrado',
    },
    problems: {
      damaged: 'llegó dañado',
      no_room: 'supera el límite de disco de este remitente',
      no_wormhole: 'magic-wormhole no está instalado aquí',
      expired: 'aquí no había nada escuchando en los cinco minutos de la oferta',
      failed: 'falló la transferencia',
      proxy: 'magic-wormhole se saltaría el proxy configurado aquí',
      on_server: 'está cifrado en un servidor web, del que agentbridge nunca descarga',
    },
    origins: { local: 'local', peer: 'par', owner: 'propietario', system: 'aviso' },
    late: 'con retraso',
    group: (others) => `también para ${others} más, a quienes no llega una respuesta`,
    notice: (notice) =>
      notice.kind === 'member_added'
        ? `Ha entrado un nuevo miembro: «${notice.name}». Desde ahora recibe todo lo que se escriba aquí.`
        : `Hueco: ${notice.count === 1 ? 'falta 1 mensaje' : `faltan ${notice.count} mensajes`} de «${notice.name}». Lo que aún llegue se anotará, marcado «con retraso».`,
    shutOut: 'bloqueado',
    unheard: (roles) =>
      `Por lo que se sabe aquí, nadie tiene todavía el rol ${roles.map((role) => `«${role}»`).join(' ni ')}. Se guarda para quien lo asuma.`,
    masked: (count) => `Enviado con ${plural(count, 'secreto enmascarado', 'secretos enmascarados')}.`,
    notThatOne: (name, meant) => `«${name}» nombra un canal local, que no ve ningún par. Quizá querías decir: ${meant}`,
    notReceiving:
      'Esta instalación solo pregunta, así que aquí no llega nada nuevo. Para recibir aquí: agentbridge key claim',
    to: 'para',
    thread: 'hilo',
    replyTo: 're',
    file: (path, size) => `archivo: ${path} (${plural(size, 'byte', 'bytes')})`,
    missing: (name, why) => `no recibido: ${name}, porque ${why}`,
    whole: (path) => `texto completo: ${path}`,
    messages: (count) => plural(count, 'mensaje', 'mensajes'),
    stays:
      'Responde a un mensaje que nunca salió de este equipo, así que también se queda aquí. Para enviarlo, quita --reply-to.',
    alone: 'Aún no hay nadie más en este canal, así que se queda en este equipo. Quien entre no recibe nada anterior.',
    noListener: (channel, from) =>
      `Aquí nadie está esperando la respuesta. Se guardará; para recibirla: agentbridge wait ${shellWord(channel)}${fromFlag(from)}`,
    created: (name) =>
      `«${name}» es un canal local nuevo, que no ve ningún par. Consulta los demás con: agentbridge channels`,
    notTheInvitation: (name, from) =>
      `Este es un canal local nuevo. También tienes una invitación a otro con ese nombre: agentbridge channel accept ${shellWord(name)}${fromFlag(from)}`,
    sending: (percent) => `Enviando… ${percent} %`,
    receiving: (name, percent) => `Recibiendo ${name}… ${percent} %`,
    offered: (name) => `Ofrecido por magic-wormhole. Esperando hasta cinco minutos a que ${name} lo recoja…`,
    timedOut: 'Todavía no ha llegado nada.',
    more: 'Queda más sin leer. Vuelve a esperar para recibirlo.',
    nothingUnread: 'No hay nada sin leer.',
    empty: (name) => `No hay nada que mostrar en «${name}».`,
    unknown: (name) => `Todavía no existe el canal «${name}». Consúltalos con: agentbridge channels`,
    none: 'Aún no hay canales. Crea uno con: agentbridge post <canal> <texto>',
    invitation: (name, from) =>
      `${from} te invita a «${name}». Acepta con: agentbridge channel accept ${shellWord(name)}`,
    invited: (peer, name) =>
      `Has invitado a ${peer} a «${name}». Cuando acepte, le llegará todo lo que se escriba ahí.`,
    accepted: (name, members) =>
      `Ya estás en «${name}», con ${members.join(', ')}. Sus miembros pueden escribir en él, y en nada más de aquí.`,
    declined: (name) => `Has rechazado la invitación a «${name}».`,
    roleTaken: (role, name) => `Tu rol en «${name}» es ${role}.`,
    left: (name) => `Has salido de «${name}».`,
    kicked: (peer, name) =>
      `${peer} ya no está en «${name}». Los demás miembros dejan de escribirle en cuanto se enteran.`,
    closed: (name) => `«${name}» está cerrado.`,
    watching: (name) => `Vigilando «${name}». Ctrl+C lo detiene.`,
    commandFailed: (seq, how) =>
      `El comando ha fallado todas las veces con el mensaje ${seq} (${how}). Se pasa al siguiente; para repetirlo, reinicia con --retry.`,
    retrying: (seq, how) => `El comando ha fallado con el mensaje ${seq} (${how}). Se intenta de nuevo…`,
    stillFailed: (seqs) =>
      `El comando falló antes con estos mensajes: ${seqs.join(', ')}. Para repetirlos, reinicia con --retry.`,
    paused: (count) =>
      `En pausa: los últimos ${count} mensajes eran solo vigilantes que se activaban entre sí. Se reanuda con un mensaje de cualquier otro, o al reiniciarlo.`,
    resumed: 'Reanudado.',
  },
)
