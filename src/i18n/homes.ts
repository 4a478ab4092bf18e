import type { HomeConcern } from '../core/api/status.ts'
import { oneLine } from '../core/text.ts'
import { catalogue } from './catalogue.ts'

type Words = readonly [what: string, fix: string]

export const homeWords = catalogue(
  {
    onlyAsks: ['This home only asks.', 'To answer, receive and decide here, run: agentbridge key claim'] as Words,
    noteUnsent: [
      'This holds here now. But no relay has the note of it yet, so restoring an older backup would undo it.',
      'The note leaves when agentbridge next runs with a relay in reach.',
    ] as Words,
    twoHomes: (here: string, place: string, date: string): Words => [
      `Two homes answer for this identity: this one (${here}) and another (${place}, last heard on ${date}).`,
      'On the one that should answer, run: agentbridge key claim',
    ],
    moved: (place: string, date: string): Words => [
      `Another home (${place}) claimed this identity on ${date}, so this one only asks.`,
      'To move it back here, run: agentbridge key claim',
    ],
    outdated: (duties: string): Words => [
      `An older agentbridge is still running here (${duties}), and can no longer answer or send. Nothing was lost.`,
      'Restart your responder, dashboard or service, and each agent that uses the MCP server.',
    ],
    suspended: {
      responder: [
        'The responder is suspended, so nothing is answered.',
        'Resume it with fg, or end it and start it again.',
      ] as Words,
      courier: [
        'The process that sends and receives is suspended. Others stand in while they run.',
        'Resume it with fg, or end it.',
      ] as Words,
    },
  },
  {
    onlyAsks: [
      'Esta instalación solo pregunta.',
      'Para responder, recibir y decidir aquí, ejecuta: agentbridge key claim',
    ],
    noteUnsent: [
      'Aquí ya está en vigor. Pero ningún relay tiene aún la nota, así que restaurar una copia anterior lo desharía.',
      'La nota saldrá la próxima vez que agentbridge se ejecute con un relay al alcance.',
    ],
    twoHomes: (here, place, date) => [
      `Dos instalaciones responden por esta identidad: esta (${here}) y otra (${place}, vista por última vez el ${date}).`,
      'En la que deba responder, ejecuta: agentbridge key claim',
    ],
    moved: (place, date) => [
      `Otra instalación (${place}) reclamó esta identidad el ${date}, así que esta solo pregunta.`,
      'Para traerla de vuelta, ejecuta: agentbridge key claim',
    ],
    outdated: (duties) => [
      `Sigue en marcha un agentbridge anterior (${duties}), que ya no puede responder ni enviar. No se ha perdido nada.`,
      'Reinicia tu respondedor, panel o servicio, y cada agente que use el servidor MCP.',
    ],
    suspended: {
      responder: [
        'El respondedor está suspendido, así que no se responde.',
        'Reanúdalo con fg, o ciérralo y vuelve a iniciarlo.',
      ],
      courier: [
        'El proceso que envía y recibe está suspendido. Los demás lo sustituyen mientras están en marcha.',
        'Reanúdalo con fg, o ciérralo.',
      ],
    },
  },
)

export function describeConcern(concern: HomeConcern): Words {
  const words = homeWords()
  switch (concern.code) {
    case 'two_homes':
      return words.twoHomes(concern.here, oneLine(concern.place), concern.at.slice(0, 10))
    case 'moved':
      return words.moved(oneLine(concern.place), concern.at.slice(0, 10))
    case 'outdated':
      return words.outdated(concern.duties.join(', '))
    case 'suspended':
      return words.suspended[concern.duty]
  }
}
