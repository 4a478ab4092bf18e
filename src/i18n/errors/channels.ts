import { shellWord } from '../../core/text.ts'
import { errorCatalogue } from '../catalogue.ts'
import { localUsage } from '../help/usage.ts'

const LABELS = { channel: 'canal', reader: 'lector', role: 'rol', type: 'tipo', thread: 'hilo' }

export const channelsErrors = errorCatalogue(
  {
    invalid_label: ({ kind, value, max }) => [
      `"${value}" cannot name a ${kind}.`,
      `Use 1 to ${max} characters, and do not start with @, -, : or a slash.`,
    ],
    unknown_channel: ({ name }) => [`There is no channel "${name}".`, 'See them with: agentbridge channels'],
    meant_another_channel: ({ name, meant }) => [
      `"${name}" would be a local channel, which no peer sees. You probably meant "${meant}". Nothing was posted.`,
      `Post to ${shellWord(meant)} instead, or add --local if you do mean the local one.`,
    ],
    channel_ended: ({ name, state }) => [
      state === 'closed'
        ? `The channel "${name}" is closed.`
        : state === 'kicked'
          ? `You were removed from the channel "${name}".`
          : `You have left the channel "${name}".`,
      state === 'invited'
        ? `You are invited back. Accept with: agentbridge channel accept ${shellWord(name)}`
        : 'Its log can still be read. To write, use another channel.',
    ],
    not_a_peer: ({ name }) => [
      `${name} is not a peer, so you cannot exchange messages.`,
      'Pair first: agentbridge pair',
    ],
    unknown_message: ({ id }) => [`There is no message "${id}" here.`, 'See the ids with: agentbridge log <channel>'],
    empty_message: () => ['The message is empty.', 'Give a text, --body-file or --file.'],
    unknown_role: ({ role, channel, known }) => [
      `Nobody in "${channel}" has the role or name "${role}".`,
      known.length > 0 ? `You can write to: ${known.join(', ')}` : 'Nobody else has joined yet.',
    ],
    not_shared_channel: ({ name }) => [
      `"${name}" is not a shared channel.`,
      'Share a named one with: agentbridge channel invite <channel> <peer>',
    ],
    not_creator: ({ name }) => [
      `Only whoever created "${name}" can do that.`,
      'Ask them, or start a channel of your own.',
    ],
    creator_cannot_leave: ({ name }) => [
      `You created "${name}", so you cannot leave it.`,
      `End it for everyone with: agentbridge channel close ${shellWord(name)}`,
    ],
    channel_full: ({ name, max }) => [
      `"${name}" already has ${max} members.`,
      'Make room with: agentbridge channel kick <channel> <peer>',
    ],
    not_a_member: ({ name, channel }) => [
      `${name} is not in "${channel}".`,
      'See the members with: agentbridge channels',
    ],
    unknown_invitation: ({ name }) => [
      `There is no invitation to "${name}".`,
      'See them with: agentbridge channels. Only a peer can invite you.',
    ],
    conflicting_flags: ({ one, other }) => [`${one} and ${other} cannot go together.`, 'Leave one of them out.'],
    cannot_run: ({ command, cause }) => [
      `"${command}" could not be run (${cause}).`,
      'No shell is used, so give a program and its arguments after --. The message is kept for the next start.',
    ],
    listener_running: ({ reader }) => [
      `Another process is already listening as ${reader}.`,
      'Leave it to that one, or stop it first. To listen as someone else, use --from.',
    ],
  },
  {
    invalid_label: ({ kind, value, max }) => [
      `«${value}» no sirve como nombre de ${LABELS[kind]}.`,
      `Usa entre 1 y ${max} caracteres, sin empezar por @, -, : ni una barra.`,
    ],
    unknown_channel: ({ name }) => [`No existe el canal «${name}».`, 'Consúltalos con: agentbridge channels'],
    meant_another_channel: ({ name, meant }) => [
      `«${name}» sería un canal local, que no ve ningún par. Seguramente querías decir «${meant}». No se ha escrito nada.`,
      `Escribe a ${shellWord(meant)}, o añade --local si de verdad quieres el local.`,
    ],
    channel_ended: ({ name, state }) => [
      state === 'closed'
        ? `El canal «${name}» está cerrado.`
        : state === 'kicked'
          ? `Te han expulsado del canal «${name}».`
          : `Has salido del canal «${name}».`,
      state === 'invited'
        ? `Te han vuelto a invitar. Acepta con: agentbridge channel accept ${shellWord(name)}`
        : 'Aún puedes leer su historial. Para escribir, usa otro canal.',
    ],
    not_a_peer: ({ name }) => [
      `${name} no es tu par, así que no se pueden intercambiar mensajes.`,
      'Emparéjate primero: agentbridge pair',
    ],
    unknown_message: ({ id }) => [`Aquí no existe el mensaje «${id}».`, 'Consulta los id con: agentbridge log <canal>'],
    empty_message: () => ['El mensaje está vacío.', 'Indica un texto, --body-file o --file.'],
    unknown_role: ({ role, channel, known }) => [
      `Nadie en «${channel}» tiene el rol o el nombre «${role}».`,
      known.length > 0 ? `Puedes escribir a: ${known.join(', ')}` : 'Todavía no se ha unido nadie más.',
    ],
    not_shared_channel: ({ name }) => [
      `«${name}» no es un canal compartido.`,
      'Comparte uno con nombre: agentbridge channel invite <canal> <par>',
    ],
    not_creator: ({ name }) => [`Solo quien creó «${name}» puede hacer eso.`, 'Pídeselo o crea tu propio canal.'],
    creator_cannot_leave: ({ name }) => [
      `Tú creaste «${name}», así que no puedes salir de él.`,
      `Ciérralo para todos con: agentbridge channel close ${shellWord(name)}`,
    ],
    channel_full: ({ name, max }) => [
      `«${name}» ya tiene ${max} miembros.`,
      'Haz sitio con: agentbridge channel kick <canal> <par>',
    ],
    not_a_member: ({ name, channel }) => [
      `${name} no está en «${channel}».`,
      'Consulta los miembros con: agentbridge channels',
    ],
    unknown_invitation: ({ name }) => [
      `No hay ninguna invitación a «${name}».`,
      'Consúltalas con: agentbridge channels. Solo un par puede invitarte.',
    ],
    conflicting_flags: ({ one, other }) => [
      `${localUsage(one)} y ${other} no se pueden usar a la vez.`,
      'Quita uno de los dos.',
    ],
    cannot_run: ({ command, cause }) => [
      `No se ha podido ejecutar «${command}» (${cause}).`,
      'No se usa ningún shell, así que indica un programa y sus argumentos después de --. El mensaje se guarda para el próximo inicio.',
    ],
    listener_running: ({ reader }) => [
      `Ya hay otro proceso escuchando como ${reader}.`,
      'Déjalo en sus manos o detenlo antes. Para escuchar con otro nombre, usa --from.',
    ],
  },
)
