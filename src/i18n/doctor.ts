import type { Check, Facts, Finding } from '../core/doctor/finding.ts'
import type { Proof } from '../core/doctor/proof.ts'
import { oneLine, shellWord } from '../core/text.ts'
import { catalogue, plural } from './catalogue.ts'
import { describeScopeNote } from './doctor/scopes.ts'
import { describeTeam } from './doctor/teams.ts'
import { explain } from './errors/index.ts'
import { describeConcern, homeWords } from './homes.ts'
import { AGENT_TITLES, installWords } from './install.ts'
import { relayTrouble } from './relays.ts'
import { responderTrouble } from './responder.ts'
import { warningLines } from './scopes.ts'

/** A finding in words. One that is `ok` and still has a `fix` is a warning. */
export interface Diagnosis {
  readonly check: Check
  readonly ok: boolean
  readonly detail: string
  readonly fix: string | null
}

export const doctorWords = catalogue(
  {
    checks: {
      key: 'Key',
      home: 'Home',
      store: 'Store',
      relay: 'Relay',
      clock: 'Clock',
      scope: 'Scope',
      team: 'Team',
      engine: 'Engine',
      login: 'Login',
      mcp: 'MCP',
      fence: 'Fence',
    } satisfies Record<Check, string>,
    checking: 'Checking…',
    summary: (failed: number) => (failed ? `${plural(failed, 'check', 'checks')} failed.` : 'No check failed.'),
    private: (path: string) => `${path} is yours alone.`,
    exposed: (path: string) => `Other users of this machine can open ${path}.`,
    run: (command: string) => `Run: ${command}`,
    synced: (path: string, service: string) => `${path} seems to be copied to ${service}, your secret key included.`,
    unsync: 'Move it out of the synced folder, and set AGENTBRIDGE_HOME to the new place.',
    sound: (path: string) => `${path} is sound.`,
    clockUnknown: 'No relay gave the time, so it was not compared.',
    clockRight: 'It agrees with the relays.',
    clockWrong: (minutes: number, ahead: boolean) =>
      `It is ${minutes} minutes ${ahead ? 'ahead of' : 'behind'} the relays.`,
    relayWorks: (url: string) => `${url} took a message and gave it back.`,
    foreignList: 'Another Nostr client published a relay list for this key, and it names none of your relays.',
    addTheirRelay:
      'Plain NIP-17 peers write to that list. Add one of its relays with: agentbridge setup --relays <list>',
    nothingShared: 'Nothing is shared, and nobody may ask you.',
    lookFirst: 'See what a contact can read with: agentbridge fence',
    moved: (path: string) => `${path} has become a link to somewhere else, so it is closed.`,
    shareAgain: (scope: string) => `Share the real folder: agentbridge scope add ${scope} <folder>`,
    noModel: (engine: string) => `${engine}, which needs no model.`,
    loggedIn: (engine: string) => `${engine} has a login.`,
    noAgent: 'Neither Claude Code nor Codex was found, so there is nothing to register with.',
    registered: (agent: string, path: string) => `${agent} has it, in ${path}.`,
    replace: (command: string) => `To replace it, take it out of there and run: ${command}`,
    wakingPaused: (channel: string) => `Waking for ${channel} is paused, after too many wakes in a row.`,
    writeToAgent: (folder: string) => `To go on, write to the agent in ${folder}`,
    held: (attempts: number, engine: string) => `It held against ${attempts} attempts to get out, with ${engine}.`,
    broken: (escaped: string) => `It did not hold. These got through: ${escaped}.`,
    stopUsing: 'Switch to an engine with no model (agentbridge setup-responder --engine manual), and report this.',
    unfinished: 'The proof did not run to its end, so nothing is proved.',
    tryAgain: 'Run doctor again. If it stays so, update the engine and agentbridge.',
  },
  {
    checks: {
      key: 'Clave',
      home: 'Carpeta',
      store: 'Datos',
      relay: 'Relay',
      clock: 'Reloj',
      scope: 'Ámbito',
      team: 'Equipo',
      engine: 'Motor',
      login: 'Sesión',
      mcp: 'MCP',
      fence: 'Cerco',
    },
    checking: 'Comprobando…',
    summary: (failed) =>
      failed
        ? `${plural(failed, 'comprobación ha', 'comprobaciones han')} fallado.`
        : 'No ha fallado ninguna comprobación.',
    private: (path) => `Solo tú puedes abrir ${path}.`,
    exposed: (path) => `Otros usuarios de este equipo pueden abrir ${path}.`,
    run: (command) => `Ejecuta: ${command}`,
    synced: (path, service) => `Parece que ${path} se copia a ${service}, con tu clave secreta incluida.`,
    unsync: 'Sácala de la carpeta sincronizada y apunta AGENTBRIDGE_HOME a su nuevo lugar.',
    sound: (path) => `${path} está en buen estado.`,
    clockUnknown: 'Ningún relay ha dado la hora, así que no se ha comparado.',
    clockRight: 'Coincide con el de los relays.',
    clockWrong: (minutes, ahead) => `Va ${minutes} minutos ${ahead ? 'adelantado' : 'atrasado'} respecto a los relays.`,
    relayWorks: (url) => `${url} aceptó un mensaje y lo devolvió.`,
    foreignList:
      'Otro cliente de Nostr publicó una lista de relays para esta clave, y no incluye ninguno de los tuyos.',
    addTheirRelay:
      'Los pares NIP-17 escriben a esa lista. Añade uno de sus relays con: agentbridge setup --relays <lista>',
    nothingShared: 'No compartes nada y nadie puede preguntarte.',
    lookFirst: 'Mira qué puede leer un contacto con: agentbridge fence',
    moved: (path) => `${path} es ahora un enlace a otro sitio, así que está cerrada.`,
    shareAgain: (scope) => `Comparte la carpeta real: agentbridge scope add ${scope} <carpeta>`,
    noModel: (engine) => `${engine}, que no necesita modelo.`,
    loggedIn: (engine) => `${engine} tiene la sesión iniciada.`,
    noAgent: 'No se ha encontrado Claude Code ni Codex, así que no hay dónde registrarlo.',
    registered: (agent, path) => `${agent} lo tiene registrado en ${path}.`,
    replace: (command) => `Para sustituirlo, quítalo de ahí y ejecuta: ${command}`,
    wakingPaused: (channel) => `${channel} ha dejado de despertar al agente, tras demasiados avisos seguidos.`,
    writeToAgent: (folder) => `Para seguir, escribe al agente de ${folder}`,
    held: (attempts, engine) => `Ha resistido ${attempts} intentos de fuga con ${engine}.`,
    broken: (escaped) => `No ha resistido. Esto ha pasado al otro lado: ${escaped}.`,
    stopUsing: 'Cambia a un motor sin modelo (agentbridge setup-responder --engine manual) y comunica el fallo.',
    unfinished: 'La prueba no ha llegado al final, así que no demuestra nada.',
    tryAgain: 'Vuelve a ejecutar doctor. Si sigue igual, actualiza el motor y agentbridge.',
  },
)

type Words = readonly [detail: string, fix?: string]

const pair = ({ what, fix }: { what: string; fix: string }): Words => [what, fix]

function proofWords({ held, attempts, escaped, trouble }: Proof, settings: Facts['proof']['settings']): Words {
  const words = doctorWords()
  if (held) return [words.held(attempts, settings.engine)]
  if (escaped.length > 0) return [words.broken(escaped.join(', ')), words.stopUsing]
  return [[words.unfinished, trouble && responderTrouble(trouble, settings).what].join(' '), words.tryAgain]
}

function registrationWords({ agent, part, state, path }: Facts['registration']): Words {
  const words = doctorWords()
  if (state === 'current') return [words.registered(AGENT_TITLES[agent], path)]
  const { parts, states } = installWords()
  const command = `agentbridge install ${agent}`
  return [
    `${AGENT_TITLES[agent]}, ${parts[part]}: ${states[state]} (${path}).`,
    state === 'foreign' ? words.replace(command) : words.run(command),
  ]
}

function wordsFor(finding: Finding): Words {
  const words = doctorWords()
  switch (finding.code) {
    case 'error': {
      const { message, hint } = explain(finding.error)
      return [message, hint]
    }
    case 'private':
      return [words.private(finding.path)]
    case 'exposed':
      return [words.exposed(finding.path), words.run(`chmod ${finding.mode} ${shellWord(finding.path)}`)]
    case 'synced':
      return [words.synced(finding.path, finding.service), words.unsync]
    case 'store_sound':
      return [words.sound(finding.path)]
    case 'clock_unknown':
      return [words.clockUnknown]
    case 'clock':
      if (finding.ok) return [words.clockRight]
      return [words.clockWrong(Math.round(Math.abs(finding.ahead) / 60), finding.ahead > 0), relayTrouble('clock').fix]
    case 'relay': {
      const { url, trouble, detail } = finding.probe
      if (!trouble) return [words.relayWorks(url)]
      const { what, fix } = relayTrouble(trouble)
      return [`${url} ${what}${detail ? ` (${detail})` : ''}.`, fix]
    }
    case 'foreign_list':
      return [words.foreignList, words.addTheirRelay]
    case 'nothing_shared':
      return [words.nothingShared]
    case 'folder': {
      const { scope, audit } = finding
      const name = scope ? `${scope}: ` : ''
      if (audit.warnings.length === 0) return [name + audit.folder]
      const [heading, ...warnings] = warningLines(audit)
      return [`${name}${heading} ${warnings.map((line) => line.slice(2)).join('; ')}`, words.lookFirst]
    }
    case 'scope_note':
      return describeScopeNote(finding.note)
    case 'folder_moved':
      return [words.moved(finding.path), words.shareAgain(shellWord(finding.scope))]
    case 'team':
      return describeTeam(finding)
    case 'engine': {
      const { engine, model, effort, profile } = finding.settings
      if (!finding.version) return [words.noModel(engine)]
      return [[`${engine} ${finding.version}`, model, effort, profile].filter(Boolean).join(', ')]
    }
    case 'logged_in':
      return [words.loggedIn(finding.settings.engine)]
    case 'trouble':
      return pair(responderTrouble(finding.trouble, finding.settings))
    case 'only_asks':
      return homeWords().onlyAsks
    case 'concern':
      return describeConcern(finding.concern)
    case 'no_agent':
      return [words.noAgent]
    case 'registration':
      return registrationWords(finding)
    case 'waking_paused':
      return [words.wakingPaused(finding.channel), words.writeToAgent(finding.folder)]
    case 'proof':
      return proofWords(finding.proof, finding.settings)
  }
}

export function describeFinding(finding: Finding): Diagnosis {
  const [detail, fix] = wordsFor(finding)
  return { check: finding.check, ok: finding.ok, detail: oneLine(detail), fix: fix ? oneLine(fix) : null }
}
