import { shellWord } from '../../core/text.ts'
import { errorCatalogue } from '../catalogue.ts'
import { teamWords } from '../teams.ts'

export const teamsErrors = errorCatalogue(
  {
    unknown_team: ({ name, names }) => [
      `You have no team called "${name}".`,
      names.length > 0 ? `Yours are: ${names.join(', ')}` : 'Join one with: agentbridge team join <link>',
    ],
    invalid_team_name: ({ max }) => [
      `A team's name has 1 to ${max} characters, and does not start with a dash.`,
      'Choose another.',
    ],
    team_name_taken: ({ name }) => [
      `You already have a team called "${name}".`,
      `See its link with: agentbridge team show ${shellWord(name)}`,
    ],
    invalid_team_link: ({ problem }) =>
      problem === 'personal'
        ? ["That is a person's link, not a team's.", 'Use it with: agentbridge connect <link>']
        : [
            problem === 'mangled' ? 'That link is incomplete, or has been altered.' : "That is not a team's link.",
            'Any member can print it with: agentbridge team show <team>',
          ],
    team_link: () => ["That is a team's link, not a person's.", 'Use it with: agentbridge team join <link>'],
    team_private_relays: ({ relays }) => [
      `That team is only on private or unencrypted relays: ${relays.join(', ')}.`,
      'If you trust them, join with --use-relays, which makes them your own.',
    ],
    team_scope_taken: ({ name }) => [
      `--share would make a scope called "${name}", and that name is in use.`,
      `Give the team that scope with --scope ${shellWord(name)}, or call the team something else (--as, when you join).`,
    ],
    share_or_scope: () => ['--share makes a new scope, and --scope names one that you have.', 'Give only one of them.'],
    needs_share: () => [
      'Those options say how to share a folder, and none is given.',
      'Add --share <folder>, or leave them out.',
    ],
    not_in_team: ({ name, state }) => [
      `You are not in ${name}: ${teamWords().states[state]}.`,
      state === 'pending'
        ? 'Its admin sees your request with: agentbridge requests'
        : state === 'removed' || state === 'ended'
          ? 'That is final. You can still ask to be a contact: agentbridge connect <their link>'
          : 'Speak to its admin, then ask again with: agentbridge team join <link>',
    ],
    not_admin: ({ team }) => [
      `Only the admin of ${team} can remove a member.`,
      'To shut someone out of your own files: agentbridge revoke <name>',
    ],
    admin_stays: ({ team }) => [
      `You are the admin of ${team}.`,
      `To end the team: agentbridge team leave ${shellWord(team)}`,
    ],
    unknown_member: ({ team, name }) => [
      `${team} has no member called "${name}".`,
      `See them with: agentbridge team show ${shellWord(team)}`,
    ],
    team_full: ({ team, max }) => [
      `There is no room in ${team}: a roster holds up to ${max} members, and must fit one message.`,
      'Nobody was admitted. Admit fewer, remove someone, or make a second team.',
    ],
    terms_for_join: ({ team }) => [
      `That is a request to join ${team}, where --scope and --ask-back do not apply.`,
      `Choose what the whole team reads with: agentbridge team set ${shellWord(team)} --scope <scope>`,
    ],
    nobody_answers: ({ team }) => [
      `Nobody else in ${team} shares anything with it yet.`,
      `See who answers with: agentbridge team show ${shellWord(team)}`,
    ],
  },
  {
    unknown_team: ({ name, names }) => [
      `No tienes ningún equipo llamado «${name}».`,
      names.length > 0 ? `Los tuyos son: ${names.join(', ')}` : 'Únete a uno con: agentbridge team join <enlace>',
    ],
    invalid_team_name: ({ max }) => [
      `El nombre de un equipo tiene de 1 a ${max} caracteres y no empieza por guion.`,
      'Elige otro.',
    ],
    team_name_taken: ({ name }) => [
      `Ya tienes un equipo llamado «${name}».`,
      `Mira su enlace con: agentbridge team show ${shellWord(name)}`,
    ],
    invalid_team_link: ({ problem }) =>
      problem === 'personal'
        ? ['Ese es el enlace de una persona, no de un equipo.', 'Úsalo con: agentbridge connect <enlace>']
        : [
            problem === 'mangled' ? 'Ese enlace está incompleto o alterado.' : 'Eso no es el enlace de un equipo.',
            'Cualquier miembro lo imprime con: agentbridge team show <equipo>',
          ],
    team_link: () => ['Ese es el enlace de un equipo, no de una persona.', 'Úsalo con: agentbridge team join <enlace>'],
    team_private_relays: ({ relays }) => [
      `Ese equipo solo está en relays privados o sin cifrar: ${relays.join(', ')}.`,
      'Si confías en ellos, únete con --use-relays, que los hace tuyos.',
    ],
    team_scope_taken: ({ name }) => [
      `--share crearía un ámbito llamado «${name}», y ese nombre está en uso.`,
      `Da al equipo ese ámbito con --scope ${shellWord(name)}, o llama al equipo de otra forma (--as, al unirte).`,
    ],
    share_or_scope: () => [
      '--share crea un ámbito nuevo, y --scope nombra uno que ya tienes.',
      'Indica solo uno de los dos.',
    ],
    needs_share: () => [
      'Esas opciones dicen cómo compartir una carpeta, y no has indicado ninguna.',
      'Añade --share <carpeta>, o quítalas.',
    ],
    not_in_team: ({ name, state }) => [
      `No estás en ${name}: ${teamWords().states[state]}.`,
      state === 'pending'
        ? 'Quien lo administra ve tu solicitud con: agentbridge requests'
        : state === 'removed' || state === 'ended'
          ? 'Es definitivo. Aún puedes pedir ser contacto: agentbridge connect <su enlace>'
          : 'Habla con quien lo administra y vuelve a pedirlo con: agentbridge team join <enlace>',
    ],
    not_admin: ({ team }) => [
      `Solo quien administra ${team} puede expulsar a un miembro.`,
      'Para cerrarle tus propios archivos: agentbridge revoke <nombre>',
    ],
    admin_stays: ({ team }) => [
      `Tú administras ${team}.`,
      `Para acabar con el equipo: agentbridge team leave ${shellWord(team)}`,
    ],
    unknown_member: ({ team, name }) => [
      `${team} no tiene ningún miembro llamado «${name}».`,
      `Consúltalos con: agentbridge team show ${shellWord(team)}`,
    ],
    team_full: ({ team, max }) => [
      `No hay sitio en ${team}: una lista admite hasta ${max} miembros y debe caber en un mensaje.`,
      'No se ha admitido a nadie. Admite a menos, expulsa a alguien o crea otro equipo.',
    ],
    terms_for_join: ({ team }) => [
      `Esa solicitud es para unirse a ${team}, donde --scope y --ask-back no se aplican.`,
      `Elige qué lee todo el equipo con: agentbridge team set ${shellWord(team)} --scope <ámbito>`,
    ],
    nobody_answers: ({ team }) => [
      `Nadie más en ${team} comparte nada con él todavía.`,
      `Mira quién responde con: agentbridge team show ${shellWord(team)}`,
    ],
  },
)
