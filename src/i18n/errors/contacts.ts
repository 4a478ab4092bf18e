import { shellWord } from '../../core/text.ts'
import { errorCatalogue } from '../catalogue.ts'

export const contactsErrors = errorCatalogue(
  {
    unknown_contact: ({ name, similar }) => [
      `You have no contact called "${name}".`,
      similar ? `Did you mean ${similar}?` : 'See them with: agentbridge contacts',
    ],
    ambiguous_contact: ({ name, matches }) => [`"${name}" could mean ${matches.join(' or ')}.`, 'Type the whole name.'],
    name_taken: ({ name }) => [`Another contact is already called "${name}".`, 'Choose a different name.'],
    unknown_request: ({ id }) => [
      `No pending request has the id "${id}".`,
      'The ids are in the first column of: agentbridge requests',
    ],
    not_approved: ({ name }) => [
      `${name} has no permission to ask you, so there is nothing to revoke.`,
      'See who has with: agentbridge contacts',
    ],
    missing_scope: ({ scope }) => [
      `There is no scope called "${scope}", so the request is still pending.`,
      `Create it with: agentbridge scope add ${shellWord(scope)} <folder>`,
    ],
    several_requests: ({ id, teams }) => [
      `${id} has more than one request.`,
      `Say which: ${teams.map((team) => `--team ${shellWord(team)}`).join(', ')}, or --no-team for one to ask you.`,
    ],
    one_name_for_many: () => [
      '--as can name only one contact.',
      'Rename them afterwards: agentbridge contact set <name> --as <new>',
    ],
    older_program: ({ name, lacks }) => [
      {
        files: `${name}'s program cannot take attached files.`,
        long_question: `${name}'s program cannot take a question of over 4000 characters.`,
        reasons: `${name}'s program cannot show the reason for a decline.`,
      }[lacks],
      lacks === 'reasons'
        ? 'Decline with no text, or send the text as an answer.'
        : 'Ask within 4000 characters and with no files, or ask them to upgrade agentbridge.',
    ],
    needless_offer: ({ name, because }) =>
      because === 'they_ask'
        ? [`${name} may already ask you.`, 'Connect without --offer.']
        : [
            `You may already ask ${name}, so there is no request to carry an offer.`,
            'They can request it with: agentbridge connect <your name>',
          ],
    reviewed_by_team: ({ name, team }) => [
      `${name} is reviewed because all of ${team} is.`,
      `End that with: agentbridge team set ${shellWord(team)} --no-review`,
    ],
    about_too_long: ({ length, max }) => [
      `That is ${length} characters, where ${max} is the most.`,
      'Name the topics only.',
    ],
    own_link: () => ['That is your own link.', 'Send it to people who want to ask you, and use theirs here.'],
    note_too_long: ({ max }) => [`The note is over ${max} characters.`, 'Say only who you are and why you ask.'],
    private_relays: ({ relays }) => [
      `That link names only private or unencrypted relays: ${relays.join(', ')}.`,
      'If you trust one, add it to your own list first: agentbridge setup --relays <list>',
    ],
  },
  {
    unknown_contact: ({ name, similar }) => [
      `No tienes ningún contacto llamado «${name}».`,
      similar ? `¿Querías decir ${similar}?` : 'Consúltalos con: agentbridge contacts',
    ],
    ambiguous_contact: ({ name, matches }) => [
      `«${name}» puede ser ${matches.join(' o ')}.`,
      'Escribe el nombre completo.',
    ],
    name_taken: ({ name }) => [`Ya hay otro contacto llamado «${name}».`, 'Elige un nombre distinto.'],
    unknown_request: ({ id }) => [
      `Ninguna solicitud pendiente tiene el id «${id}».`,
      'Los id están en la primera columna de: agentbridge requests',
    ],
    not_approved: ({ name }) => [
      `${name} no tiene permiso para preguntarte, así que no hay nada que revocar.`,
      'Mira quién lo tiene con: agentbridge contacts',
    ],
    missing_scope: ({ scope }) => [
      `No existe el ámbito «${scope}», así que la solicitud sigue pendiente.`,
      `Créalo con: agentbridge scope add ${shellWord(scope)} <carpeta>`,
    ],
    several_requests: ({ id, teams }) => [
      `${id} tiene más de una solicitud.`,
      `Indica cuál: ${teams.map((team) => `--team ${shellWord(team)}`).join(', ')}, o --no-team para la de preguntarte.`,
    ],
    one_name_for_many: () => [
      '--as solo puede nombrar a un contacto.',
      'Renómbralos después: agentbridge contact set <nombre> --as <nuevo>',
    ],
    older_program: ({ name, lacks }) => [
      {
        files: `El programa de ${name} no admite archivos adjuntos.`,
        long_question: `El programa de ${name} no admite preguntas de más de 4000 caracteres.`,
        reasons: `El programa de ${name} no puede mostrar el motivo de un rechazo.`,
      }[lacks],
      lacks === 'reasons'
        ? 'Rechaza sin texto, o envía el texto como respuesta.'
        : 'Pregunta en 4000 caracteres y sin archivos, o pídele que actualice agentbridge.',
    ],
    needless_offer: ({ name, because }) =>
      because === 'they_ask'
        ? [`${name} ya puede preguntarte.`, 'Conecta sin --offer.']
        : [
            `Ya puedes preguntar a ${name}, así que no hay solicitud que lleve la oferta.`,
            'Puede solicitarlo con: agentbridge connect <tu nombre>',
          ],
    reviewed_by_team: ({ name, team }) => [
      `${name} tiene revisión porque la tiene todo ${team}.`,
      `Quítala con: agentbridge team set ${shellWord(team)} --no-review`,
    ],
    about_too_long: ({ length, max }) => [`Son ${length} caracteres y el máximo es ${max}.`, 'Nombra solo los temas.'],
    own_link: () => [
      'Ese es tu propio enlace.',
      'Envíaselo a quien quiera preguntarte, y usa aquí el de la otra persona.',
    ],
    note_too_long: ({ max }) => [`La nota supera los ${max} caracteres.`, 'Di solo quién eres y por qué preguntas.'],
    private_relays: ({ relays }) => [
      `Ese enlace solo indica relays privados o sin cifrar: ${relays.join(', ')}.`,
      'Si confías en alguno, añádelo antes a tu lista: agentbridge setup --relays <lista>',
    ],
  },
)
