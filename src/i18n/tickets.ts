import type { Answer, Detail, Reason, Step, Ticket, TicketState } from '../core/api/tickets.ts'
import { MINUTE } from '../core/time.ts'
import { catalogue, plural } from './catalogue.ts'

export const ticketWords = catalogue(
  {
    states: {
      sending: 'sending',
      sent: 'sent',
      received: 'received',
      answered: 'answered',
      rejected: 'rejected',
      lost: 'lost',
      queued: 'queued',
      answering: 'answering',
      held: 'held',
    } as Record<TicketState, string>,
    confidence: { sure: 'sure', likely: 'likely', unknown: 'unknown' } as Record<Answer['confidence'], string>,
    progress: {
      sending: 'No relay has it yet.',
      sent: 'A relay has it. Their machine has not confirmed it yet.',
      received: 'Their machine has it.',
      lost: 'No outcome arrived in 7 days.',
      queued: 'It waits for the responder.',
      answering: 'The engine is at work on it.',
      held: 'It waits for you to answer, release or decline it.',
    },
    waitingFor: {
      person: 'Their machine has it. It waits for a person there.',
      responder: 'Their machine has it, but nothing is answering there now.',
      engine: 'Their machine has it. It waits for their engine.',
    },
    limits: {
      daily_limit: (max: number) => `It went over the limit of ${plural(max, 'question', 'questions')} a day.`,
      token_limit: (max: number) => `It went over this contact's budget of ${max} tokens a day.`,
      total_token_limit: (max: number) => `It went over the budget of ${max} tokens a day for all contacts together.`,
    },
    resetsAt: (time: string) => `There is room again at ${time}.`,
    mayHaveArrived: 'The answer was already on its way, and may have arrived.',
    theirReason: 'The reason given:',
    byPerson: 'Written by a person, not by an engine.',
    attached: (name: string, bytes: number) => `attached ${name} (${bytes} bytes)`,
    revision: (branch: string, commit: string, dirty: boolean) =>
      `Revision: ${branch} at ${commit}${dirty ? ', with uncommitted changes' : ''}`,
    uncommitted: 'not committed',
    refusedRead: (path: string) => `could not read ${path}`,
    logged: (what: string) => `looked at the history of ${what}`,
    showed: (commit: string) => `looked at commit ${commit}`,
    blamed: (lines: string) => `looked at who wrote ${lines}`,
    notTold: (name: string) => `${name}'s program cannot be told, so it may still work on the question.`,
    question: 'Question',
    answer: 'Answer',
    usageColumns: ['Contact', 'Questions', 'Tokens', 'Estimated cost'],
    total: 'Total',
    noUsage: (days: number) => `Nobody asked you anything in the last ${plural(days, 'day', 'days')}.`,
    unsent: 'No relay has the reply yet.',
    pruned: 'Its text was removed by history-days.',
    refusals: {
      expired: 'It went unanswered for 7 days.',
      limit: 'It went over the limit on questions.',
      open_limit: 'Too many questions were open at once.',
      daily_limit: 'It went over the daily limit on questions.',
      token_limit: "It went over this contact's daily budget of tokens.",
      total_token_limit: 'It went over the daily budget of tokens for all contacts together.',
      withdrawn: 'The asker withdrew it.',
      withheld: 'The answer was withheld: it came from a file that is no longer shared.',
      damaged: 'What was attached to it arrived damaged.',
      not_shared: 'Nothing is shared with the team there.',
      passed: 'It was passed on, for someone else in the team to answer.',
      unanswered: 'It was left unanswered.',
      declined: 'The owner declined to answer.',
      failed: 'The engine tried twice and gave no answer.',
      stale_generation: 'The permission to ask has ended.',
      revoked: 'The permission to ask was revoked.',
    } as Record<Reason | Detail, string>,
    listed: (path: string) => `listed ${path}`,
    searched: (query: string, hits: number) => `searched "${query}" · ${plural(hits, 'hit', 'hits')}`,
    read: (lines: string) => `read ${lines}`,
    draft: 'Draft, not sent:',
    confidenceLine: (word: string) => `Confidence: ${word}`,
    sources: 'Sources:',
    uncited: (source: string) => `Source: ${source} (no lines cited)`,
    verified: 'verified',
    unverified: 'not verified',
    usage: (engine: string, tokens: number) => `Engine: ${engine}${tokens ? `, ${tokens} tokens` : ''}`,
    stillOpen: (id: string) => `Look again with: agentbridge ticket ${id} --wait 120`,
    none: 'No tickets yet. Ask a contact with: agentbridge ask <name> <question>',
    noneOpen: 'No ticket matches.',
  },
  {
    states: {
      sending: 'enviando',
      sent: 'enviado',
      received: 'recibido',
      answered: 'respondido',
      rejected: 'rechazado',
      lost: 'perdido',
      queued: 'en cola',
      answering: 'en curso',
      held: 'retenido',
    },
    confidence: { sure: 'seguro', likely: 'probable', unknown: 'incierto' },
    progress: {
      sending: 'Todavía no lo tiene ningún relay.',
      sent: 'Ya está en un relay. Su equipo aún no lo ha confirmado.',
      received: 'Ya está en su equipo.',
      lost: 'No llegó ningún resultado en 7 días.',
      queued: 'Espera al respondedor.',
      answering: 'El motor está trabajando en él.',
      held: 'Espera a que lo respondas, lo envíes o lo rechaces.',
    },
    waitingFor: {
      person: 'Ya está en su equipo. Espera a una persona.',
      responder: 'Ya está en su equipo, pero ahora nada responde allí.',
      engine: 'Ya está en su equipo. Espera a su motor.',
    },
    limits: {
      daily_limit: (max) => `Superó el límite de ${plural(max, 'pregunta', 'preguntas')} al día.`,
      token_limit: (max) => `Superó el presupuesto de este contacto, de ${max} tokens al día.`,
      total_token_limit: (max) => `Superó el presupuesto de ${max} tokens al día para todos los contactos juntos.`,
    },
    resetsAt: (time) => `Vuelve a haber sitio el ${time}.`,
    mayHaveArrived: 'La respuesta ya iba de camino y puede haber llegado.',
    theirReason: 'El motivo:',
    byPerson: 'La escribió una persona, no un motor.',
    attached: (name, bytes) => `adjunto ${name} (${bytes} bytes)`,
    revision: (branch, commit, dirty) =>
      `Revisión: ${branch} en ${commit}${dirty ? ', con cambios sin confirmar' : ''}`,
    uncommitted: 'sin confirmar',
    refusedRead: (path) => `no pudo leer ${path}`,
    logged: (what) => `miró el historial de ${what}`,
    showed: (commit) => `miró el commit ${commit}`,
    blamed: (lines) => `miró quién escribió ${lines}`,
    notTold: (name) => `No se puede avisar al programa de ${name}, así que quizá siga con la pregunta.`,
    question: 'Pregunta',
    answer: 'Respuesta',
    usageColumns: ['Contacto', 'Preguntas', 'Tokens', 'Coste estimado'],
    total: 'Total',
    noUsage: (days) => `Nadie te ha preguntado nada en ${plural(days, 'día', 'días')}.`,
    unsent: 'Ningún relay tiene todavía la respuesta.',
    pruned: 'Su texto se borró por history-days.',
    refusals: {
      expired: 'Pasaron 7 días sin respuesta.',
      limit: 'Superó el límite de preguntas.',
      open_limit: 'Había demasiadas preguntas abiertas a la vez.',
      daily_limit: 'Superó el límite diario de preguntas.',
      token_limit: 'Superó el presupuesto diario de tokens de este contacto.',
      total_token_limit: 'Superó el presupuesto diario de tokens de todos los contactos juntos.',
      withdrawn: 'Quien preguntó la retiró.',
      withheld: 'La respuesta se retuvo: venía de un archivo que ya no se comparte.',
      damaged: 'Lo que llevaba adjunto llegó dañado.',
      not_shared: 'Allí no se comparte nada con el equipo.',
      passed: 'Se dejó pasar, para que responda otra persona del equipo.',
      unanswered: 'Se quedó sin responder.',
      declined: 'La persona prefirió no responder.',
      failed: 'El motor lo intentó dos veces sin dar respuesta.',
      stale_generation: 'El permiso para preguntar ha terminado.',
      revoked: 'Se revocó el permiso para preguntar.',
    },
    listed: (path) => `listó ${path}`,
    searched: (query, hits) => `buscó «${query}» · ${plural(hits, 'resultado', 'resultados')}`,
    read: (lines) => `leyó ${lines}`,
    draft: 'Borrador, sin enviar:',
    confidenceLine: (word) => `Grado de certeza: ${word}`,
    sources: 'Fuentes:',
    uncited: (source) => `Fuente: ${source} (sin líneas citadas)`,
    verified: 'verificada',
    unverified: 'sin verificar',
    usage: (engine, tokens) => `Motor: ${engine}${tokens ? `, ${tokens} tokens` : ''}`,
    stillOpen: (id) => `Vuelve a mirar con: agentbridge ticket ${id} --wait 120`,
    none: 'Aún no hay tickets. Pregunta a un contacto con: agentbridge ask <nombre> <pregunta>',
    noneOpen: 'Ningún ticket coincide.',
  },
)

/** By this machine's clock, to the minute: 2026-03-14 09:05. */
export function localMinute(time: number): string {
  const offset = new Date(time).getTimezoneOffset() * MINUTE
  return new Date(time - offset).toISOString().slice(0, 16).replace('T', ' ')
}

/** Where a ticket stands, in a sentence. Empty when the answer itself says it. */
export function ticketSummary(ticket: Ticket): string {
  const { state, waitingFor, answer, unsent } = ticket
  const words = ticketWords()
  if (state === 'rejected') return refusalSummary(ticket)
  if (state === 'answered') return unsent ? words.unsent : answer ? '' : words.pruned
  return state === 'received' && waitingFor ? words.waitingFor[waitingFor] : words.progress[state]
}

function refusalSummary({ reason, detail, limit, mayHaveArrived }: Ticket): string {
  const words = ticketWords()
  if (limit && (detail === 'daily_limit' || detail === 'token_limit' || detail === 'total_token_limit')) {
    const nextMinute = Math.ceil(limit.resetsAt / MINUTE) * MINUTE
    return `${words.limits[detail](limit.max)} ${words.resetsAt(localMinute(nextMinute))}`
  }
  const refusal = words.refusals[detail ?? reason ?? 'unanswered']
  return mayHaveArrived ? `${refusal} ${words.mayHaveArrived}` : refusal
}

export function stepLine(step: Step): string {
  const words = ticketWords()
  switch (step.tool) {
    case 'list':
      return words.listed(step.path || '.')
    case 'search':
      return words.searched(step.query, step.hits.length)
    case 'read':
      return words.read(`${step.path} ${step.from}-${step.to}`)
    case 'refused':
      return words.refusedRead(step.path)
    case 'log':
      return words.logged(step.path || '.')
    case 'show':
      return words.showed(step.commit.slice(0, 8))
    case 'blame':
      return words.blamed(`${step.path} ${step.from}-${step.to}`)
  }
}
