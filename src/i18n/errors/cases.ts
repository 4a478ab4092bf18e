import { shellWord } from '../../core/text.ts'
import { errorCatalogue } from '../catalogue.ts'
import { caseCommand } from '../together.ts'

/** Behind a margin, since they are another person's. */
function listed(lines: readonly string[], count: number): string {
  const more = count > lines.length ? [`… (${count - lines.length})`] : []
  return [...lines, ...more].map((line) => `│ ${line}`).join('\n')
}

export const casesErrors = errorCatalogue(
  {
    invalid_case_name: ({ name }) => [
      `"${name}" cannot be a case's name.`,
      'Use up to 50 letters, digits and dashes, such as double-charge.',
    ],
    unknown_case: ({ name, channel }) => [
      `There is no case "${name}" in ${channel}.`,
      `See them with: agentbridge case list --channel ${shellWord(channel)}`,
    ],
    unknown_version: ({ id, name, channel }) => [
      `There is no version "${id}" here.`,
      `See them with: agentbridge case log ${name} --channel ${shellWord(channel)}`,
    ],
    case_exists: (copy) => [
      `${copy.channel} already has a case "${copy.name}".`,
      `Open it with: ${caseCommand('get', copy)}`,
    ],
    case_too_large: ({ path, max }) => [
      `Not sent: the case would be over ${max / 1024} KB. Your edits are still in ${path}.`,
      'Shorten it, and send logs and other evidence as files.',
    ],
    case_not_text: ({ path }) => [`${path} is not text in UTF-8.`, 'Save it as UTF-8 and try again.'],
    no_working_copy: (copy) => [
      `Not sent: ${copy.path} is missing or empty, or you have not read this case yet.`,
      `Start from its current text: ${caseCommand('get', copy)}`,
    ],
    undoes_merge: ({ lines, count, ...copy }) => [
      `Not sent: ${copy.path} would undo what the last merge brought, as when an editor saves an older buffer.\n${listed(lines, count)}`,
      `Put back the - lines and take out the + lines. If you meant it: ${caseCommand('put', copy)} --force`,
    ],
    not_a_working_copy: ({ path }) => [
      `${path} is not a working copy of this case, so it was left alone.`,
      'Move it away, or name another file with --file.',
    ],
    unknown_thread: ({ thread, threads }) => [
      `That channel has no thread "${thread}".`,
      threads.length > 0 ? `Its latest threads: ${threads.join(', ')}` : 'Leave out --thread.',
    ],
    unknown_topic: ({ name, topics }) => [`There is no command or topic "${name}".`, `Topics: ${topics.join(', ')}`],
    unknown_approval: ({ id }) => [`There is no approval "${id}".`, 'See them with: agentbridge approval list'],
    already_decided: ({ state }) => [
      `That was already ${state}, and a decision is final.`,
      'To decide again, have the agent request a new approval.',
    ],
    text_length: ({ flag, max }) => [`${flag} takes 1 to ${max} characters.`, 'Reword it and try again.'],
  },
  {
    invalid_case_name: ({ name }) => [
      `«${name}» no sirve como nombre de un caso.`,
      'Usa hasta 50 letras, cifras y guiones, como cobro-doble.',
    ],
    unknown_case: ({ name, channel }) => [
      `No existe el caso «${name}» en ${channel}.`,
      `Consúltalos con: agentbridge case list --channel ${shellWord(channel)}`,
    ],
    unknown_version: ({ id, name, channel }) => [
      `Aquí no existe la versión «${id}».`,
      `Consúltalas con: agentbridge case log ${name} --channel ${shellWord(channel)}`,
    ],
    case_exists: (copy) => [
      `${copy.channel} ya tiene un caso «${copy.name}».`,
      `Ábrelo con: ${caseCommand('get', copy)}`,
    ],
    case_too_large: ({ path, max }) => [
      `No se ha enviado: el caso superaría los ${max / 1024} KB. Tus cambios siguen en ${path}.`,
      'Acórtalo y envía los registros y demás evidencias como archivos.',
    ],
    case_not_text: ({ path }) => [`${path} no es texto en UTF-8.`, 'Guárdalo como UTF-8 y vuelve a intentarlo.'],
    no_working_copy: (copy) => [
      `No se ha enviado: ${copy.path} no existe o está vacío, o aún no has leído este caso.`,
      `Parte de su texto actual: ${caseCommand('get', copy)}`,
    ],
    undoes_merge: ({ lines, count, ...copy }) => [
      `No se ha enviado: ${copy.path} desharía lo que trajo la última fusión, como cuando un editor guarda una copia antigua.\n${listed(lines, count)}`,
      `Repón las líneas con - y quita las que llevan +. Si es lo que quieres: ${caseCommand('put', copy)} --force`,
    ],
    not_a_working_copy: ({ path }) => [
      `${path} no es una copia de trabajo de este caso, así que no se ha tocado.`,
      'Apártalo o indica otro archivo con --file.',
    ],
    unknown_thread: ({ thread, threads }) => [
      `Ese canal no tiene el hilo «${thread}».`,
      threads.length > 0 ? `Sus últimos hilos: ${threads.join(', ')}` : 'Quita --thread.',
    ],
    unknown_topic: ({ name, topics }) => [`No existe el comando ni el tema «${name}».`, `Temas: ${topics.join(', ')}`],
    unknown_approval: ({ id }) => [`No existe la aprobación «${id}».`, 'Consúltalas con: agentbridge approval list'],
    already_decided: ({ state }) => [
      `Ya se ${state === 'approved' ? 'aprobó' : 'denegó'}, y una decisión es definitiva.`,
      'Para decidir de nuevo, pide al agente que solicite otra aprobación.',
    ],
    text_length: ({ flag, max }) => [`${flag} admite entre 1 y ${max} caracteres.`, 'Cámbialo y vuelve a intentarlo.'],
  },
)
