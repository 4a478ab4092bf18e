import type { TeamMemberView, TeamState, TeamView } from '../core/api/teams.ts'
import { shellWord } from '../core/text.ts'
import { catalogue, plural } from './catalogue.ts'
import { localMinute } from './tickets.ts'

export const teamWords = catalogue(
  {
    states: {
      pending: 'awaiting the admin',
      member: 'member',
      rejected: 'the admin turned you down',
      expired: 'the admin did not decide in 7 days',
      left: 'you left',
      removed: 'you were removed',
      ended: 'the team has ended',
    } as Record<TeamState, string>,
    members: (count: number) => plural(count, 'member', 'members'),
    admin: 'admin',
    me: 'you',
    answers: 'answers',
    asks: 'only asks',
    revoked: 'you revoked',
    unheard: 'has not heard of the latest roster',
    reads: (scope: string) => `reads ${scope}`,
    readsNothing: 'reads nothing of yours',
    review: 'with review',
    none: 'No teams yet. Make one with: agentbridge team create <name>',
    askName: (login: string) => `Your name, as the team will see it [${login}]: `,
    askRelays:
      'The default relays are public: they cannot read messages, but see who gets them and when.\nRelays of your own (wss://…), or Enter to keep those: ',
    publicRelays:
      'The default relays are public: they cannot read messages, but see who gets them and when. To use your own, run agentbridge setup --relays <list> and share the link from agentbridge team show <team>',
    relays: (urls: readonly string[]) => `The team's relays: ${urls.join(', ')}`,
    adoptRelays: (urls: readonly string[]) =>
      `These are private addresses: ${urls.join(', ')}. Connect to them from now on? [y/N] `,
    created: (team: string) =>
      `Made ${team}. People join with: agentbridge team join <link> --share <folder>\nThe link only lets them ask to join:`,
    mayRead: (team: string, folders: readonly string[]) =>
      `Everyone whom the admin admits to ${team} may read: ${folders.join(', ')}`,
    today: (names: readonly string[]) => `Today that is ${names.join(', ')}.`,
    onlyAsking: (team: string) =>
      `${team} reads nothing of yours. To answer too: agentbridge team set ${shellWord(team)} --scope <scope>`,
    awaitingAdmin: (id: string) => `Waiting for the admin. Your id is ${id}.`,
    requested: (team: string, id: string) =>
      `You have asked to join ${team}. Give its admin your id, ${id}, for: agentbridge approve ${id}`,
    joined: (team: string) => `You are in ${team}.`,
    removed: (name: string, team: string) =>
      `${name} is out of ${team} for good. Each member shuts them out on hearing of it.`,
    left: (team: string) => `You have left ${team}. Its members read nothing of yours through it.`,
    ended: (team: string) => `${team} has ended, for everyone.`,
    ageing: (team: string, time: string) =>
      `No new roster of ${team} has come for over two weeks. From ${time} its questions are held for you, unless its admin runs agentbridge.`,
    expired: (team: string) =>
      `The roster of ${team} is over 30 days old, so its questions are held for you. Ask its admin to run agentbridge.`,
    newReader: (name: string, team: string, scope: string) => `${name} joined ${team}, and may now read ${scope}.`,
    tally: (answers: number, passed: number, waiting: number) =>
      `${answers} answered · ${passed} passed · ${waiting} waiting`,
    passed: (names: readonly string[]) => `Passed: ${names.join(', ')}`,
    waiting: (names: readonly string[]) => `No reply yet: ${names.join(', ')}`,
    nobodyKnew: 'Nobody had an answer. Those who review or answer by hand always pass, so you may ask them by name.',
  },
  {
    states: {
      pending: 'falta la aprobación',
      member: 'miembro',
      rejected: 'te rechazaron',
      expired: 'nadie decidió en 7 días',
      left: 'saliste',
      removed: 'te expulsaron',
      ended: 'el equipo se acabó',
    },
    members: (count) => plural(count, 'miembro', 'miembros'),
    admin: 'administra',
    me: 'tú',
    answers: 'responde',
    asks: 'solo pregunta',
    revoked: 'lo revocaste',
    unheard: 'aún no conoce la última lista',
    reads: (scope) => `lee ${scope}`,
    readsNothing: 'no lee nada tuyo',
    review: 'con revisión',
    none: 'Aún no hay equipos. Crea uno con: agentbridge team create <nombre>',
    askName: (login) => `Tu nombre, tal como lo verá el equipo [${login}]: `,
    askRelays:
      'Los relays predeterminados son públicos: no pueden leer los mensajes, pero ven quién los recibe y cuándo.\nTus propios relays (wss://…), o Enter para dejar esos: ',
    publicRelays:
      'Los relays predeterminados son públicos: no pueden leer los mensajes, pero ven quién los recibe y cuándo. Para usar los tuyos, ejecuta agentbridge setup --relays <lista> y comparte el enlace de agentbridge team show <equipo>',
    relays: (urls) => `Los relays del equipo: ${urls.join(', ')}`,
    adoptRelays: (urls) => `Son direcciones privadas: ${urls.join(', ')}. ¿Conectar con ellas desde ahora? [s/N] `,
    created: (team) =>
      `Has creado ${team}. Para unirse: agentbridge team join <enlace> --share <carpeta>\nEl enlace solo permite pedir la entrada:`,
    mayRead: (team, folders) => `Quien sea admitido en ${team} podrá leer: ${folders.join(', ')}`,
    today: (names) => `Hoy son ${names.join(', ')}.`,
    onlyAsking: (team) =>
      `${team} no lee nada tuyo. Para responder también: agentbridge team set ${shellWord(team)} --scope <ámbito>`,
    awaitingAdmin: (id) => `Esperando la aprobación. Tu id es ${id}.`,
    requested: (team, id) =>
      `Has pedido unirte a ${team}. Da tu id, ${id}, a quien lo administra, para: agentbridge approve ${id}`,
    joined: (team) => `Ya estás en ${team}.`,
    removed: (name, team) =>
      `${name} queda fuera de ${team} para siempre. Cada miembro le cierra el paso al enterarse.`,
    left: (team) => `Has salido de ${team}. Sus miembros ya no leen nada tuyo a través de él.`,
    ended: (team) => `${team} se ha acabado, para todos.`,
    ageing: (team, time) =>
      `Hace más de dos semanas que no llega una lista nueva de ${team}. Desde el ${time} sus preguntas se retendrán para ti, salvo que quien lo administra ejecute agentbridge.`,
    expired: (team) =>
      `La lista de ${team} tiene más de 30 días, así que sus preguntas se retienen para ti. Pide a quien lo administra que ejecute agentbridge.`,
    newReader: (name, team, scope) => `${name} se ha unido a ${team} y ya puede leer ${scope}.`,
    tally: (answers, passed, waiting) => `respuestas: ${answers} · pasan: ${passed} · faltan: ${waiting}`,
    passed: (names) => `Pasan: ${names.join(', ')}`,
    waiting: (names) => `Aún sin respuesta: ${names.join(', ')}`,
    nobodyKnew:
      'Nadie tenía respuesta. Quienes revisan o responden a mano siempre pasan, así que puedes preguntarles por su nombre.',
  },
)

/** Where I stand with a team, and what it gets from me, in a few words. */
export function teamLine({ state, isAdmin, members, scope, review }: TeamView): string {
  const words = teamWords()
  if (state !== 'member' && state !== 'pending') return words.states[state]
  const parts = [
    state === 'member' ? words.members(members.length) : words.states[state],
    isAdmin && words.admin,
    scope === null ? words.readsNothing : words.reads(scope),
    scope !== null && review && words.review,
  ]
  return parts.filter(Boolean).join(' · ')
}

export function memberMarks({ me, admin, answers, revoked, heard }: TeamMemberView): string {
  const words = teamWords()
  const marks = [
    me && words.me,
    admin && words.admin,
    answers ? words.answers : words.asks,
    revoked && words.revoked,
    heard === false && words.unheard,
  ]
  return marks.filter(Boolean).join(' · ')
}

export function rosterWarning({
  name,
  roster,
  rosterExpiresAt,
}: Pick<TeamView, 'name' | 'roster' | 'rosterExpiresAt'>): string | undefined {
  if (roster === 'expired') return teamWords().expired(name)
  return roster === 'ageing' ? teamWords().ageing(name, localMinute(Date.parse(rosterExpiresAt ?? ''))) : undefined
}
