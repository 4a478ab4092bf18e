import { shellWord } from '../core/text.ts'
import { catalogue, plural } from './catalogue.ts'

export const approvalWords = catalogue(
  {
    states: { pending: 'pending', approved: 'approved', declined: 'declined' },
    places: { dashboard: 'in the dashboard', command: 'by command, unverified' },
    pending: (id: string) =>
      `The owner decides it in the dashboard's Requests pane. To wait for that: agentbridge approval wait ${id}`,
    oneDecision: 'Give either --approve or --decline.',
    folder: (path: string) => `Asked from ${path}`,
    about: (text: string) => `For, in the agent's words: ${text}`,
    cause: (from: string, channel: string) => `For this message from ${from} in ${channel}:`,
    none: 'No agent has asked for an approval.',
  },
  {
    states: { pending: 'pendiente', approved: 'aprobada', declined: 'denegada' },
    places: { dashboard: 'en el panel', command: 'por comando, sin verificar' },
    pending: (id) => `Se decide en la sección Solicitudes del panel. Para esperar: agentbridge approval wait ${id}`,
    oneDecision: 'Indica --approve o --decline, solo uno de los dos.',
    folder: (path) => `Pedida desde ${path}`,
    about: (text) => `Motivo, según el agente: ${text}`,
    cause: (from, channel) => `Por este mensaje de ${from} en ${channel}:`,
    none: 'Ningún agente ha pedido una aprobación.',
  },
)

interface NamedCopy {
  readonly name: string
  readonly channel: string
  readonly file?: string
  readonly from?: string
}

/** The command for the same case, reader and working copy. */
export function caseCommand(verb: 'get' | 'put', { name, channel, file, from }: NamedCopy): string {
  const flags = Object.entries({ channel, file, from }).flatMap(([flag, value]) =>
    value === undefined ? [] : `--${flag} ${shellWord(value)}`,
  )
  return `agentbridge case ${verb} ${name} ${flags.join(' ')}`
}

export const caseWords = catalogue(
  {
    created: (copy: NamedCopy) => `Edit that file, then send it with: ${caseCommand('put', copy)}`,
    sent: (version: number) => `Saved as version ${version}.`,
    nothingToPut: 'Your working copy has no edits, so no version was made.',
    unchanged: (version: number) => `Nothing has changed since version ${version}.`,
    copy: (path: string) => `Working copy: ${path}`,
    unsent: 'It holds edits of yours that are not sent yet.',
    conflicts: (count: number, copy: NamedCopy) =>
      `${plural(count, 'conflict is', 'conflicts are')} marked with <<<<<<<. Keep what is right, then: ${caseCommand('put', copy)}`,
    ask: (to: string | null, text: string) => `asks${to ? ` ${to}` : ''}: ${text}`,
    versions: (count: number) => plural(count, 'version', 'versions'),
    none: 'That channel has no cases. Start one with: agentbridge case new <name> --channel <channel>',
  },
  {
    created: (copy) => `Edita ese archivo y envíalo con: ${caseCommand('put', copy)}`,
    sent: (version) => `Guardado como versión ${version}.`,
    nothingToPut: 'Tu copia de trabajo no tiene cambios, así que no se ha creado ninguna versión.',
    unchanged: (version) => `No ha cambiado nada desde la versión ${version}.`,
    copy: (path) => `Copia de trabajo: ${path}`,
    unsent: 'Contiene cambios tuyos que aún no has enviado.',
    conflicts: (count, copy) =>
      `Hay ${plural(count, 'conflicto marcado', 'conflictos marcados')} con <<<<<<<. Deja lo correcto y luego: ${caseCommand('put', copy)}`,
    ask: (to, text) => `pide${to ? ` a ${to}` : ''}: ${text}`,
    versions: (count) => plural(count, 'versión', 'versiones'),
    none: 'Ese canal no tiene casos. Crea uno con: agentbridge case new <nombre> --channel <canal>',
  },
)
