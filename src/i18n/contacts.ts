import type { Contact, ContactRequest } from '../core/api/contacts.ts'
import { catalogue } from './catalogue.ts'

export const contactWords = catalogue(
  {
    asksMe: { pending: 'wants to ask me', approved: 'asks me', rejected: 'I rejected', revoked: 'I revoked' },
    iAsk: { pending: 'awaiting their approval', approved: 'I ask', rejected: 'rejected me', revoked: 'revoked me' },
    peer: 'peer',
    review: 'with review',
    noPermission: 'no permission',
    team: (name: string) => `team ${name}`,
    budget: {
      questionsOpen: (count: number) => `${count} at once`,
      questionsDaily: (count: number) => `${count} questions a day`,
      tokensDaily: (count: number) => `${count} tokens a day`,
    },
    wasRevoked: ({ scope, review }: ContactRequest['terms']) =>
      `you revoked them; approving restores the scope ${scope}${review ? ', with review' : ''}`,
    staysRevoked: 'you revoked them, and that stands',
    offers: 'offers to let you ask too (--ask-back)',
    joins: (team: string) => `joins ${team}`,
    offered: (name: string, folders: readonly string[]) =>
      `If ${name} approves with --ask-back, they may ask you too, and read: ${folders.join(', ')}`,
    wereLeaving: (ids: readonly string[]) =>
      `These answers were stopped on their way, and may have arrived: ${ids.join(', ')}`,
    reviewed: 'Their answers wait for your review.',
    unreviewed: (name: string) => `${name} now gets answers with no review.`,
    askedBack: (name: string) => `You may now ask ${name} too.`,
    admitted: (name: string, team: string, folders: readonly string[]) =>
      `${name} is now in ${team}${folders.length > 0 ? `, and may read: ${folders.join(', ')}` : '.'}`,
    scopeGone: (name: string, scope: string) =>
      `${name} may now ask you. Their scope, ${scope}, is gone, so their questions wait: agentbridge scope list`,
    noAbout: 'Say what people can ask you about: agentbridge about "payments, refunds, the card reader"',
    noContacts: 'No contacts yet. Send someone your link (agentbridge link), or use theirs: agentbridge connect <link>',
    noRequests: 'No requests. People who want to ask you need your link: agentbridge link',
    decide: 'Names and notes are their own claims, so check the id with them. Then: agentbridge approve <id>',
    requested: (name: string) => `Request sent to ${name}.`,
    queued: (name: string) => `Request to ${name} queued.`,
    tellThem: (id: string) => `They approve it with: agentbridge approve ${id}`,
    unnamed: (id: string) =>
      `Until then they are listed as ${id}. Afterwards they go by their own name, unless you give one with --as.`,
    alreadyApproved: (name: string) => `You may already ask ${name}.`,
    approved: (name: string, folders: readonly string[]) => `${name} may now ask you, and read: ${folders.join(', ')}`,
    approvedUnshared: (name: string) =>
      `${name} may now ask you. Their questions wait until you share a folder: agentbridge setup-responder --share <folder>`,
    startResponder: 'Nothing is answering now. Open the dashboard, or run: agentbridge responder',
    rejected: (id: string) => `Rejected ${id}. That key is ignored for 7 days.`,
    revoked: (name: string) => `${name} may no longer ask you. Their open tickets have ended.`,
    removed: (name: string) => `Removed ${name}, with every permission.`,
  },
  {
    asksMe: {
      pending: 'quiere preguntarme',
      approved: 'me pregunta',
      rejected: 'lo rechacé',
      revoked: 'lo revoqué',
    },
    iAsk: {
      pending: 'falta su aprobación',
      approved: 'le pregunto',
      rejected: 'me rechazó',
      revoked: 'me revocó',
    },
    peer: 'par',
    review: 'con revisión',
    noPermission: 'sin permisos',
    team: (name) => `equipo ${name}`,
    budget: {
      questionsOpen: (count) => `${count} a la vez`,
      questionsDaily: (count) => `${count} preguntas al día`,
      tokensDaily: (count) => `${count} tokens al día`,
    },
    wasRevoked: ({ scope, review }) =>
      `lo revocaste; aprobarlo le devuelve el ámbito ${scope}${review ? ', con revisión' : ''}`,
    staysRevoked: 'lo revocaste, y eso se mantiene',
    offers: 'ofrece que tú también le preguntes (--ask-back)',
    joins: (team) => `se une a ${team}`,
    offered: (name, folders) =>
      `Si ${name} aprueba con --ask-back, también podrá preguntarte y leer: ${folders.join(', ')}`,
    wereLeaving: (ids) => `Estas respuestas se detuvieron de camino y pueden haber llegado: ${ids.join(', ')}`,
    reviewed: 'Sus respuestas esperarán tu revisión.',
    unreviewed: (name) => `${name} recibe ahora las respuestas sin revisión.`,
    askedBack: (name) => `Ya puedes preguntar tú también a ${name}.`,
    admitted: (name, team, folders) =>
      `${name} ya está en ${team}${folders.length > 0 ? ` y puede leer: ${folders.join(', ')}` : '.'}`,
    scopeGone: (name, scope) =>
      `${name} ya puede preguntarte. Su ámbito, ${scope}, ya no existe, así que sus preguntas esperarán: agentbridge scope list`,
    noAbout: 'Di sobre qué te pueden preguntar: agentbridge about "pagos, reembolsos, el lector de tarjetas"',
    noContacts:
      'Aún no hay contactos. Envía tu enlace a alguien (agentbridge link) o usa el suyo: agentbridge connect <enlace>',
    noRequests: 'No hay solicitudes. Quien quiera preguntarte necesita tu enlace: agentbridge link',
    decide:
      'El nombre y la nota los escribe quien solicita, así que confirma el id con esa persona. Después: agentbridge approve <id>',
    requested: (name) => `Solicitud enviada a ${name}.`,
    queued: (name) => `Solicitud a ${name} en cola.`,
    tellThem: (id) => `La otra persona la aprueba con: agentbridge approve ${id}`,
    unnamed: (id) =>
      `Hasta entonces figura como ${id}. Después llevará su propio nombre, salvo que le des uno con --as.`,
    alreadyApproved: (name) => `Ya puedes preguntar a ${name}.`,
    approved: (name, folders) => `${name} ya puede preguntarte y leer: ${folders.join(', ')}`,
    approvedUnshared: (name) =>
      `${name} ya puede preguntarte. Sus preguntas esperarán hasta que compartas una carpeta: agentbridge setup-responder --share <carpeta>`,
    startResponder: 'Ahora mismo nada está respondiendo. Abre el panel o ejecuta: agentbridge responder',
    rejected: (id) => `Has rechazado a ${id}. Esa clave se ignorará durante 7 días.`,
    revoked: (name) => `${name} ya no puede preguntarte. Sus tickets abiertos se han cerrado.`,
    removed: (name) => `Has eliminado a ${name}, con todos sus permisos.`,
  },
)

const BUDGETS = ['questionsOpen', 'questionsDaily', 'tokensDaily'] as const

/** A contact's three permissions, in a few words. */
export function permissionsLine(contact: Contact): string {
  const { asksMe, iAsk, peer, scope, review, teams } = contact
  const words = contactWords()
  const parts = [
    asksMe !== 'none' && words.asksMe[asksMe],
    asksMe === 'approved' && scope,
    asksMe === 'approved' && review && words.review,
    iAsk !== 'none' && words.iAsk[iAsk],
    peer && words.peer,
    ...teams.map(({ name }) => words.team(name)),
    ...BUDGETS.map((budget) => contact[budget] !== null && words.budget[budget](contact[budget])),
  ]
  return parts.filter(Boolean).join(' · ') || words.noPermission
}

/** What the owner should know of a request, beyond the stranger's own claims. */
export function requestRemarks({ team, revoked, offers, terms }: ContactRequest): string {
  const words = contactWords()
  const remarks = [
    team !== null && words.joins(team),
    revoked && (team === null ? words.wasRevoked(terms) : words.staysRevoked),
    offers && words.offers,
  ]
  return remarks.filter(Boolean).join(' · ')
}
