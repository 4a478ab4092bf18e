import type { OwnerEvent } from '../core/api/events.ts'
import { shellWord } from '../core/text.ts'
import { catalogue } from './catalogue.ts'

type EventWords = { [Type in OwnerEvent['type']]: (event: OwnerEvent & { type: Type }) => string }

const short = (id: string): string => id.slice(0, 8)

export const eventWords = catalogue<EventWords & { waiting: string }>(
  {
    waiting: 'Showing what needs you, as it comes. Ctrl+C ends it.',
    request: ({ id }) => `Request ${id} waits for you: agentbridge requests`,
    new_reader: ({ id, team, scope }) =>
      `${short(id)} joined ${team}, and may now read ${scope}: agentbridge team show ${shellWord(team)}`,
    held: ({ id, contact }) => `An answer for ${contact} waits for your review: agentbridge ticket ${short(id)}`,
    question: ({ id, contact }) => `A question from ${contact} waits for your answer: agentbridge ticket ${short(id)}`,
    approval: ({ id, folder }) => `The agent in ${folder} waits for approval ${short(id)}: agentbridge approval list`,
    trouble: ({ engine, code }) => `The ${engine} engine cannot answer (${code}): agentbridge status`,
    invitation: ({ id }) => `Invitation ${short(id)} to a channel waits for you: agentbridge channels`,
    waking_paused: ({ channel, folder }) =>
      `Waking for channel ${channel} is paused after too many wakes in a row. To go on, write to the agent in ${folder}`,
  },
  {
    waiting: 'Se muestra lo que requiere tu atención, según llega. Ctrl+C para terminar.',
    request: ({ id }) => `La solicitud ${id} te espera: agentbridge requests`,
    new_reader: ({ id, team, scope }) =>
      `${short(id)} se ha unido a ${team} y ya puede leer ${scope}: agentbridge team show ${shellWord(team)}`,
    held: ({ id, contact }) => `Una respuesta para ${contact} espera tu revisión: agentbridge ticket ${short(id)}`,
    question: ({ id, contact }) => `Una pregunta de ${contact} espera tu respuesta: agentbridge ticket ${short(id)}`,
    approval: ({ id, folder }) => `El agente de ${folder} espera la aprobación ${short(id)}: agentbridge approval list`,
    trouble: ({ engine, code }) => `El motor ${engine} no puede responder (${code}): agentbridge status`,
    invitation: ({ id }) => `La invitación ${short(id)} a un canal te espera: agentbridge channels`,
    waking_paused: ({ channel, folder }) =>
      `El canal ${channel} ha dejado de despertar al agente tras demasiados avisos seguidos. Para seguir, escribe al agente de ${folder}`,
  },
)

export function describeOwnerEvent(event: OwnerEvent): string {
  const describe = eventWords()[event.type] as (event: OwnerEvent) => string
  return describe(event)
}
