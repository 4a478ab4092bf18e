import { catalogue, plural } from '../catalogue.ts'

type Change = readonly [label: string, consequence: string]

const size = (bytes: number): string =>
  bytes < 1000 ? `${bytes} B` : bytes < 1e6 ? `${Math.round(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`

export const channelWords = catalogue(
  {
    title: 'Channels',
    empty: 'None. Press P to pair with a peer.',
    kinds: { local: 'local', direct: 'direct' },
    ended: { closed: 'closed', left: 'you left', kicked: 'you were removed' },
    invited: (name: string) => `${name} (invited)`,
    alone: 'only you',
    unread: (count: number) => `${count} new`,
    silent: 'Nothing has been written yet.',
    noMatch: 'No message matches. Esc shows them all.',
    send: 'send',
    you: 'you',
    myAgent: (name: string) => `your agent ${name}`,
    to: (role: string) => `to ${role}`,
    note: 'note, not sent',
    states: { sending: 'sending', sent: 'sent', delivered: 'delivered', lost: 'lost' },
    size,
    transfer: {
      in: (name: string, percent: number) => `↓ receiving ${name} ${percent}%`,
      out: (name: string, percent: number) => `↑ sending ${name} ${percent}%`,
    },
    writeTo: (channel: string) => `To ${channel} ›`,
    noteTo: 'Note to my agent ›',
    noted: 'Your agent will get the note. It does not leave this machine.',
    attending: {
      title: 'Wake my agent',
      which: 'In which project folder should a message here wake an idle Claude Code?',
      folder: 'folder',
      andAccept: 'accept, and wake my agent',
      another: 'Wake one in another folder too',
      stop: (folder: string) => `Stop waking one in ${folder}`,
      resume: (folder: string) => `Resume waking one in ${folder}`,
      mark: 'attended',
      pausedMark: 'waking paused',
      paused: (channel: string, wakes: number) =>
        `Waking for ${channel} paused after ${wakes} in a row. Press 5, then W on it.`,
    },
    invitation: {
      mark: 'channel',
      invites: (from: string, channel: string) => `${from} invites you to the channel ${channel}.`,
      consequence: (members: string[]) =>
        `If you accept, messages from all its members reach your live agents: ${members.join(', ')}.`,
      declining: (from: string) => `${from} is told, and nothing from that channel reaches you.`,
      accept: {
        title: (name: string) => `Join ${name}?`,
        yes: 'accept',
        done: (name: string) => `You are in ${name}. Press 5 to see it.`,
      },
      decline: {
        title: (name: string) => `Decline ${name}?`,
        yes: 'decline',
        done: (name: string) => `Declined ${name}.`,
      },
    },
    changes: {
      invite: (name: string): Change => [
        `Invite ${name}`,
        `Once ${name} accepts, they get what is written from then on, and their messages reach your agents.`,
      ],
      kick: (name: string): Change => [`Kick ${name}`, `${name} gets nothing further from this channel.`],
      close: ['Close the channel', 'Nobody can write to it again. Its log stays.'] as Change,
      leave: [
        'Leave the channel',
        'You get nothing further from it, unless you are invited again. Its log stays.',
      ] as Change,
      yes: 'go ahead',
      done: 'Done.',
    },
    pairing: {
      title: 'Pair with a peer',
      about:
        "A peer's messages reach your live agents, which have real tools. Pair only with people and machines that you trust.",
      host: 'Get a code to give them',
      join: 'Enter their code',
      lan: 'Get a code, on a network with no internet',
      channel: 'Name a channel to share with them. Leave it empty to have only the direct one.',
      tellThem: 'Within 15 minutes, they run this line, or paste it into their dashboard (P, "Enter their code"):',
      firstComer: 'Whoever uses it first can send messages to your agents. Waiting…',
      typeCode: 'Type the six words, or paste the whole line that they sent.',
      looking: 'Looking for the other side…',
      done: (name: string) => `${name} is now a peer.`,
    },
    cases: {
      row: (versions: number) => `case · v${versions}`,
      heading: (name: string, channel: string, versions: number) =>
        `Case ${name}, in ${channel} · ${plural(versions, 'version', 'versions')}`,
      conflicts: (count: number) =>
        `${plural(count, 'conflict keeps', 'conflicts keep')} both sides, marked in the text.`,
      now: 'As it stands',
      editing: (name: string) => `Edit the case ${name}`,
      save: 'save',
      noteIt: (channel: string) => `Say in a few words what you changed, or nothing. Enter shares it in ${channel}.`,
      unchanged: 'Nothing was changed.',
      saved: (version: number) => `Saved as version ${version}.`,
      asks: (to: string | null) => (to ? `Asks of ${to}:` : 'Asks:'),
    },
  },
  {
    title: 'Canales',
    empty: 'Ninguno. Pulsa P para emparejarte.',
    kinds: { local: 'local', direct: 'directo' },
    ended: { closed: 'cerrado', left: 'has salido', kicked: 'te han expulsado' },
    invited: (name) => `${name} (sin aceptar)`,
    alone: 'solo tú',
    unread: (count) => plural(count, 'nuevo', 'nuevos'),
    silent: 'Todavía no se ha escrito nada.',
    noMatch: 'Ningún mensaje coincide. Esc los muestra todos.',
    send: 'enviar',
    you: 'tú',
    myAgent: (name) => `tu agente ${name}`,
    to: (role) => `para ${role}`,
    note: 'nota, no se envía',
    states: { sending: 'enviando', sent: 'enviado', delivered: 'entregado', lost: 'perdido' },
    size: (bytes) => size(bytes).replace('.', ','),
    transfer: {
      in: (name, percent) => `↓ recibiendo ${name} ${percent} %`,
      out: (name, percent) => `↑ enviando ${name} ${percent} %`,
    },
    writeTo: (channel) => `Para ${channel} ›`,
    noteTo: 'Nota para mi agente ›',
    noted: 'Tu agente recibirá la nota. No sale de este equipo.',
    attending: {
      title: 'Despertar a mi agente',
      which: '¿En qué carpeta de proyecto debe un mensaje de aquí despertar a un Claude Code en reposo?',
      folder: 'carpeta',
      andAccept: 'aceptar y despertar a mi agente',
      another: 'Despertar también a uno en otra carpeta',
      stop: (folder) => `Dejar de despertarlo en ${folder}`,
      resume: (folder) => `Volver a despertarlo en ${folder}`,
      mark: 'atendido',
      pausedMark: 'avisos en pausa',
      paused: (channel, wakes) => `Avisos de ${channel} en pausa tras ${wakes} seguidos. Pulsa 5, y W sobre él.`,
    },
    invitation: {
      mark: 'canal',
      invites: (from, channel) => `${from} te invita al canal ${channel}.`,
      consequence: (members) =>
        `Si aceptas, los mensajes de todos sus miembros llegarán a tus agentes activos: ${members.join(', ')}.`,
      declining: (from) => `Se avisará a ${from} y no te llegará nada de ese canal.`,
      accept: {
        title: (name) => `¿Entrar en ${name}?`,
        yes: 'aceptar',
        done: (name) => `Ya estás en ${name}. Pulsa 5 para verlo.`,
      },
      decline: { title: (name) => `¿Rechazar ${name}?`, yes: 'rechazar', done: (name) => `Has rechazado ${name}.` },
    },
    changes: {
      invite: (name) => [
        `Invitar a ${name}`,
        `Cuando ${name} acepte, recibirá lo que se escriba desde entonces y sus mensajes llegarán a tus agentes.`,
      ],
      kick: (name) => [`Expulsar a ${name}`, `${name} no recibirá nada más de este canal.`],
      close: ['Cerrar el canal', 'Nadie podrá volver a escribir en él. Su historial se conserva.'],
      leave: [
        'Salir del canal',
        'No recibirás nada más de él, salvo que vuelvan a invitarte. Su historial se conserva.',
      ],
      yes: 'confirmar',
      done: 'Hecho.',
    },
    pairing: {
      title: 'Emparejarse',
      about:
        'Los mensajes de un par llegan a tus agentes activos, que tienen herramientas reales. Emparéjate solo con personas y equipos de confianza.',
      host: 'Obtener un código para dárselo',
      join: 'Escribir su código',
      lan: 'Obtener un código, en una red sin internet',
      channel: 'Escribe el nombre de un canal para compartirlo. Déjalo vacío para tener solo el directo.',
      tellThem:
        'En los próximos 15 minutos, la otra persona ejecuta esta línea o la pega en su panel (P, «Escribir su código»):',
      firstComer: 'Quien lo use primero podrá enviar mensajes a tus agentes. Esperando…',
      typeCode: 'Escribe las seis palabras o pega la línea entera que te han enviado.',
      looking: 'Buscando a la otra parte…',
      done: (name) => `${name} ya es tu par.`,
    },
    cases: {
      row: (versions) => `caso · v${versions}`,
      heading: (name, channel, versions) => `Caso ${name}, en ${channel} · ${plural(versions, 'versión', 'versiones')}`,
      conflicts: (count) =>
        `${plural(count, 'conflicto conserva', 'conflictos conservan')} ambas partes, marcadas en el texto.`,
      now: 'Tal como está',
      editing: (name) => `Editar el caso ${name}`,
      save: 'guardar',
      noteIt: (channel) => `Di en pocas palabras qué has cambiado, o nada. Enter lo comparte en ${channel}.`,
      unchanged: 'No ha cambiado nada.',
      saved: (version) => `Guardado como versión ${version}.`,
      asks: (to) => (to ? `Pide a ${to}:` : 'Pide:'),
    },
  },
)
