import { catalogue, errorCatalogue } from '../catalogue.ts'
import { localUsage } from '../help/usage.ts'
import { isFull, machineWords } from './machine.ts'

export const bugWords = catalogue(
  (cause: string) =>
    [
      `Something failed that should not: ${cause}`,
      'This is a bug. Please report it with the command that you ran.',
    ] as [string, string],
  (cause) => [
    `Ha fallado algo que no debería: ${cause}`,
    'Es un error del programa. Comunícalo e indica el comando que usaste.',
  ],
)

export const homeErrors = errorCatalogue(
  {
    usage: ({ problem, command, suggestion }) => [
      problem,
      suggestion ? `Did you mean ${suggestion}?` : `See: ${command} --help`,
    ],
    needs_terminal: ({ flag }) => [
      'This needs your answer, and there is no terminal to ask in.',
      `Run it in a terminal, or add ${flag}.`,
    ],
    input_too_large: ({ max }) => [`The input is over ${max} bytes.`, 'Send less, or send it as a file.'],
    ambiguous_id: ({ id, matches }) => [`"${id}" could mean ${matches.join(' or ')}.`, 'Type more of it.'],
    invalid_value: ({ name, value, expected }) => [`"${value}" is not a valid value for ${name}.`, `Use: ${expected}`],
    invalid_name: ({ max }) => [`A name needs 1 to ${max} characters.`, 'Choose a short name, such as "backend".'],
    unknown_setting: ({ key, keys }) => [
      `There is no setting called "${key}".`,
      `The settings are: ${keys.join(', ')}.`,
    ],
    only_asks: () => [
      'This home only asks. Another one answers, receives and decides for this identity.',
      'Do it on that machine, or move the identity here with: agentbridge key claim',
    ],
    output_failed: ({ cause }) => [
      isFull(cause) ? 'The output could not be written: its disk is full.' : `The output was closed (${cause}).`,
      'Nothing was marked as read. Run it again with somewhere for the output to go.',
    ],
    no_identity: () => [
      'There is no identity here yet.',
      'Create one with: agentbridge setup --yes --name <name>\nTo be guided through it, run "agentbridge setup" in a terminal.',
    ],
    identity_damaged: ({ path }) => [
      `${path} is damaged, and was left as it is.`,
      'Restore it from a backup. To start again with a new link, move it away and run: agentbridge setup',
    ],
    store_too_new: ({ path }) => [
      `${path} was written by a newer agentbridge, and was left as it is.`,
      'Update agentbridge on this machine.',
    ],
    store_moved_on: () => [
      'agentbridge was upgraded while this was running, so it has stopped working. Nothing was lost.',
      'Restart it. For an MCP server, restart the agent that uses it.',
    ],
    store_damaged: ({ path }) => [
      `${path} is damaged, and was left as it is.`,
      'Restore it from a backup, or move it away to start with no contacts or history.',
    ],
    invalid_relay: ({ url }) => [
      `"${url}" is not a relay address.`,
      'An address looks like wss://relay.example.com and has at most 200 characters.',
    ],
    relay_count: ({ count, max }) => [`The list has ${count} relays.`, `Give 1 to ${max}, separated by commas.`],
    invalid_link: ({ problem }) => [
      {
        not_a_link: 'That is not an agentbridge link.',
        mangled: 'That link is cut short or has a wrong character.',
        secret_key: 'That is a secret key, not a link. Do not share it.',
        no_relays: 'That key names no relay, so there is nowhere to send to.',
      }[problem],
      'Ask them for the whole line that "agentbridge link" prints. It starts with agentbridge:nprofile1.',
    ],
    system: ({ cause, path }) => machineWords(cause, path),
  },
  {
    usage: ({ problem, command, suggestion }) => [
      problem,
      suggestion ? `¿Querías decir ${suggestion}?` : `Consulta: ${command} --help`,
    ],
    needs_terminal: ({ flag }) => [
      'Hace falta tu respuesta y no hay una terminal donde preguntar.',
      `Ejecútalo en una terminal o añade ${flag}.`,
    ],
    input_too_large: ({ max }) => [`La entrada supera los ${max} bytes.`, 'Envía menos texto o mándalo como archivo.'],
    ambiguous_id: ({ id, matches }) => [`«${id}» puede ser ${matches.join(' o ')}.`, 'Escribe más caracteres.'],
    invalid_value: ({ name, value, expected }) => [
      `«${value}» no es un valor válido para ${localUsage(name)}.`,
      `Usa: ${expected}`,
    ],
    invalid_name: ({ max }) => [
      `Un nombre debe tener entre 1 y ${max} caracteres.`,
      'Elige uno corto, como «backend».',
    ],
    unknown_setting: ({ key, keys }) => [`No existe el ajuste «${key}».`, `Los ajustes son: ${keys.join(', ')}.`],
    only_asks: () => [
      'Esta instalación solo pregunta. Otra responde, recibe y decide por esta identidad.',
      'Hazlo en aquel equipo, o trae la identidad aquí con: agentbridge key claim',
    ],
    output_failed: ({ cause }) => [
      isFull(cause) ? 'No se pudo escribir la salida: su disco está lleno.' : `La salida estaba cerrada (${cause}).`,
      'No se ha marcado nada como leído. Repítelo con un destino para la salida.',
    ],
    no_identity: () => [
      'Aquí todavía no hay ninguna identidad.',
      'Crea una con: agentbridge setup --yes --name <nombre>\nPara hacerlo paso a paso, ejecuta «agentbridge setup» en una terminal.',
    ],
    identity_damaged: ({ path }) => [
      `${path} está dañado y no se ha tocado.`,
      'Restáuralo desde una copia. Para empezar con un enlace nuevo, apártalo y ejecuta: agentbridge setup',
    ],
    store_too_new: ({ path }) => [
      `${path} es de un agentbridge más reciente y no se ha tocado.`,
      'Actualiza agentbridge en este equipo.',
    ],
    store_moved_on: () => [
      'agentbridge se actualizó mientras esto estaba en marcha, así que ha dejado de funcionar. No se ha perdido nada.',
      'Reinícialo. Si es un servidor MCP, reinicia el agente que lo usa.',
    ],
    store_damaged: ({ path }) => [
      `${path} está dañado y no se ha tocado.`,
      'Restáuralo desde una copia, o apártalo para empezar sin contactos ni historial.',
    ],
    invalid_relay: ({ url }) => [
      `«${url}» no es la dirección de un relay.`,
      'Una dirección tiene la forma wss://relay.example.com y 200 caracteres como máximo.',
    ],
    relay_count: ({ count, max }) => [
      `La lista tiene ${count} relays.`,
      `Indica entre 1 y ${max}, separados por comas.`,
    ],
    invalid_link: ({ problem }) => [
      {
        not_a_link: 'Eso no es un enlace de agentbridge.',
        mangled: 'Ese enlace está cortado o tiene algún carácter equivocado.',
        secret_key: 'Eso es una clave secreta, no un enlace. No la compartas.',
        no_relays: 'Esa clave no indica ningún relay, así que no hay adónde enviar.',
      }[problem],
      'Pide la línea completa que muestra «agentbridge link». Empieza por agentbridge:nprofile1.',
    ],
    system: ({ cause, path }) => machineWords(cause, path),
  },
)
