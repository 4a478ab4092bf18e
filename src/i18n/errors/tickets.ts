import { shellWord } from '../../core/text.ts'
import { errorCatalogue } from '../catalogue.ts'
import { ticketWords } from '../tickets.ts'

export const ticketsErrors = errorCatalogue(
  {
    unknown_ticket: ({ id }) => [`There is no ticket "${id}".`, 'See them with: agentbridge tickets'],
    empty_question: () => ['The question is empty.', 'Write it after the name, or pass - to read it from stdin.'],
    question_too_large: ({ files, bytes }) => [
      `A question can carry up to ${files} files, and ${bytes / 1024} KB of text in all.`,
      'Attach only the part that matters, and ask the rest with --follow-up.',
    ],
    not_withdrawable: ({ id, direction, state }) =>
      direction === 'in'
        ? [
            `Ticket ${id.slice(0, 8)} is not your question.`,
            `Decline it with: agentbridge answer ${id.slice(0, 8)} --decline`,
          ]
        : [
            `Ticket ${id.slice(0, 8)} is already ${ticketWords().states[state]}.`,
            'See what still waits with: agentbridge tickets --open',
          ],
    draft_outdated: ({ id, paths }) => [
      `That draft was read from what is now closed: ${paths.join(', ')}. Nothing was sent.`,
      `Write an answer of your own, or decline: agentbridge answer ${id.slice(0, 8)} --decline`,
    ],
    stdin_twice: () => ['Only one thing can come from stdin.', 'Pass - once, and give the rest as words or paths.'],
    reason_too_long: ({ max }) => [`The reason is over ${max} characters.`, 'Shorten it, or send it as an answer.'],
    may_not_ask: ({ name, state }) =>
      state === 'pending'
        ? [
            `${name} has not approved your request yet.`,
            'They see it in their dashboard, or with: agentbridge requests',
          ]
        : [
            {
              none: `You have no permission to ask ${name}.`,
              only_asks: `${name} shares nothing with your team.`,
              rejected: `${name} rejected your request.`,
              revoked: `${name} revoked your permission to ask.`,
            }[state],
            `Request it with: agentbridge connect ${shellWord(name)}`,
          ],
    wrong_follow_up: ({ id, name }) => [
      `Ticket ${id.slice(0, 8)} is not a question of yours to ${name}.`,
      `Find the right one with: agentbridge tickets --contact ${shellWord(name)}`,
    ],
    empty_answer: () => ['There is no answer to send.', 'Write one after the id, or use --decline.'],
    answer_too_long: ({ max }) => [`The answer is too long to send; ${max} characters is the most.`, 'Shorten it.'],
    not_answerable: ({ id, direction, state }) => [
      direction === 'out'
        ? `Ticket ${id.slice(0, 8)} is your own question.`
        : `Ticket ${id.slice(0, 8)} is already ${ticketWords().states[state]}.`,
      'See what still waits with: agentbridge tickets --open',
    ],
  },
  {
    unknown_ticket: ({ id }) => [`No existe el ticket «${id}».`, 'Consúltalos con: agentbridge tickets'],
    empty_question: () => ['La pregunta está vacía.', 'Escríbela después del nombre, o pon - para leerla de stdin.'],
    question_too_large: ({ files, bytes }) => [
      `Una pregunta puede llevar hasta ${files} archivos y ${bytes / 1024} KB de texto en total.`,
      'Adjunta solo la parte que importa, y pregunta el resto con --follow-up.',
    ],
    not_withdrawable: ({ id, direction, state }) =>
      direction === 'in'
        ? [
            `El ticket ${id.slice(0, 8)} no es una pregunta tuya.`,
            `Recházalo con: agentbridge answer ${id.slice(0, 8)} --decline`,
          ]
        : [
            `El ticket ${id.slice(0, 8)} ya está ${ticketWords().states[state]}.`,
            'Mira lo que sigue pendiente con: agentbridge tickets --open',
          ],
    draft_outdated: ({ id, paths }) => [
      `Ese borrador se leyó de algo que ahora está cerrado: ${paths.join(', ')}. No se ha enviado nada.`,
      `Escribe tu propia respuesta, o recházalo: agentbridge answer ${id.slice(0, 8)} --decline`,
    ],
    stdin_twice: () => ['Solo una cosa puede venir de stdin.', 'Pon - una vez, y da el resto como texto o rutas.'],
    reason_too_long: ({ max }) => [`El motivo supera los ${max} caracteres.`, 'Acórtalo, o envíalo como respuesta.'],
    may_not_ask: ({ name, state }) =>
      state === 'pending'
        ? [`${name} aún no ha aprobado tu solicitud.`, 'La verá en su panel, o con: agentbridge requests']
        : [
            {
              none: `No tienes permiso para preguntar a ${name}.`,
              only_asks: `${name} no comparte nada con tu equipo.`,
              rejected: `${name} rechazó tu solicitud.`,
              revoked: `${name} revocó tu permiso para preguntar.`,
            }[state],
            `Solicítalo con: agentbridge connect ${shellWord(name)}`,
          ],
    wrong_follow_up: ({ id, name }) => [
      `El ticket ${id.slice(0, 8)} no es una pregunta tuya a ${name}.`,
      `Busca el correcto con: agentbridge tickets --contact ${shellWord(name)}`,
    ],
    empty_answer: () => ['No hay ninguna respuesta que enviar.', 'Escríbela después del id, o usa --decline.'],
    answer_too_long: ({ max }) => [`La respuesta es demasiado larga; el máximo es de ${max} caracteres.`, 'Acórtala.'],
    not_answerable: ({ id, direction, state }) => [
      direction === 'out'
        ? `El ticket ${id.slice(0, 8)} es una pregunta tuya.`
        : `El ticket ${id.slice(0, 8)} ya está ${ticketWords().states[state]}.`,
      'Mira lo que sigue pendiente con: agentbridge tickets --open',
    ],
  },
)
