import {
  describeEngine,
  type EngineName,
  type EngineTrouble,
  type ResponderEvent,
  type ResponderHealth,
} from '../core/api/responder.ts'
import { shellWord } from '../core/text.ts'
import { catalogue, language, plural } from './catalogue.ts'
import { machineWords } from './errors/machine.ts'

type Setup = Pick<ResponderHealth, 'engine' | 'profile'>

interface Facts {
  readonly engine: EngineName
  readonly detail: string
  readonly install: string
  readonly login: string
}

type Words = readonly [what: string, fix: string]

const troubles = catalogue<Record<EngineTrouble['code'], (facts: Facts) => Words>>(
  {
    not_installed: ({ engine, install }) => [
      `${engine} is not installed, or not on the PATH.`,
      `Install it: ${install}`,
    ],
    will_not_start: ({ engine, detail, install }) => [
      `${engine} ends as soon as it starts${detail && `: ${detail}`}`,
      `It may be too old. Update it: ${install}`,
    ],
    logged_out: ({ engine, login }) => [`${engine} is not logged in.`, `Log in: ${login}`],
    unknown_engine: ({ engine }) => [
      `This version of agentbridge has no engine called ${engine}.`,
      'Update agentbridge, or choose another: agentbridge setup-responder --engine …',
    ],
    cannot_honour: ({ engine, detail }) => [
      `${detail} cannot be read or passed on, and without it ${engine} might use another account.`,
      'Mend the file or unset the variable, or give the engine a profile of its own with --profile.',
    ],
    managed_mcp: ({ engine }) => [
      `Your organisation's managed-mcp.json lets ${engine} use no other tools, so it cannot be given ours.`,
      "Choose another engine. With your organisation's gateway: agentbridge setup-responder --engine api --url … --model …",
    ],
    no_key: ({ engine, detail }) => [
      `${engine} needs a key in the variable ${detail}, which is not set.`,
      'Set it where the responder runs. For the service, put it in service.env in the agentbridge home.',
    ],
    bad_key: ({ detail }) => [
      detail ? `The model's server refuses the key in ${detail}.` : "The model's server wants a key.",
      'Put a valid one in a variable, and name that: agentbridge setup-responder --key-env …',
    ],
    calls_no_tools: () => [
      'The model calls no tools, so it can neither read the question nor reply.',
      'Choose a model that can. llama.cpp needs --jinja and a chat template with tools, and vLLM --enable-auto-tool-choice.',
    ],
    small_context: ({ detail }) => [
      `The model's context is too small${detail && ` (${detail} tokens)`}.`,
      'Give it 16384 tokens or more: OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp, --max-model-len for vLLM.',
    ],
    reveals_email: ({ engine }) => [
      `This version of ${engine} would tell its model your account's email address, so no answer of its leaves.`,
      'Update agentbridge, or log the engine in with an API key.',
    ],
    billing: ({ engine }) => [
      `The account that ${engine} uses has no credit.`,
      'Add credit, or choose another engine.',
    ],
    unknown_model: ({ engine }) => [
      `${engine} cannot use the chosen model.`,
      'Choose another: agentbridge setup-responder --model …',
    ],
    rate_limited: ({ engine }) => [`${engine} has reached its usage limit.`, 'Wait, or choose another engine.'],
    overloaded: ({ engine, detail }) => [
      `The model behind ${engine} is overloaded or out of reach${detail && ` (${detail})`}.`,
      'If this lasts, check your network and any proxy.',
    ],
    refused: ({ engine, detail }) => [
      `The vendor refuses ${engine}'s requests: ${detail}`,
      'Check the model and the effort that you chose, and your account.',
    ],
    unexpected_tools: ({ engine, detail }) => [
      `${engine} did not offer exactly our tools (${detail}), so it was given no question.`,
      'Update agentbridge, check any settings that your organisation manages, and run: agentbridge doctor',
    ],
    unproved: ({ engine, detail }) => [
      `${engine} ${detail} has not passed the proof of the fence, so it was given no question.`,
      'Run: agentbridge doctor',
    ],
    profile_has_instructions: ({ engine, detail }) => [
      `${engine} would show ${detail} to everyone who asks.`,
      'Move that file away, or choose a profile of its own with --profile.',
    ],
    bad_persona: ({ detail }) => [`${detail} is not text, or is over 64 KB.`, 'Save it as UTF-8, and keep it short.'],
    no_scope: ({ detail }) => [
      `Questions are waiting for the scope "${detail}", which does not exist.`,
      `Share a folder: agentbridge scope add ${shellWord(detail)} <folder>`,
    ],
    unreadable_ref: ({ detail }) => [
      `Questions are waiting for the scope "${detail}", whose branch or tag cannot be read.`,
      'See why with: agentbridge doctor',
    ],
    system: ({ detail }) => machineWords(detail),
  },
  {
    not_installed: ({ engine, install }) => [
      `${engine} no está instalado o no está en el PATH.`,
      `Instálalo: ${install}`,
    ],
    will_not_start: ({ engine, detail, install }) => [
      `${engine} se cierra nada más arrancar${detail && `: ${detail}`}`,
      `Puede que sea demasiado antiguo. Actualízalo: ${install}`,
    ],
    logged_out: ({ engine, login }) => [`${engine} no tiene la sesión iniciada.`, `Inicia sesión: ${login}`],
    unknown_engine: ({ engine }) => [
      `Esta versión de agentbridge no tiene ningún motor llamado ${engine}.`,
      'Actualiza agentbridge o elige otro: agentbridge setup-responder --engine …',
    ],
    cannot_honour: ({ engine, detail }) => [
      `${detail} no se puede leer o transmitir, y sin eso ${engine} podría usar otra cuenta.`,
      'Corrige el archivo o quita la variable, o dale al motor un perfil propio con --profile.',
    ],
    managed_mcp: ({ engine }) => [
      `El managed-mcp.json de tu organización no deja que ${engine} use otras herramientas, así que no puede recibir las nuestras.`,
      'Elige otro motor. Con la pasarela de tu organización: agentbridge setup-responder --engine api --url … --model …',
    ],
    no_key: ({ engine, detail }) => [
      `${engine} necesita una clave en la variable ${detail}, que no está definida.`,
      'Defínela donde se ejecute el respondedor. Para el servicio, ponla en service.env, en la carpeta de agentbridge.',
    ],
    bad_key: ({ detail }) => [
      detail ? `El servidor del modelo rechaza la clave de ${detail}.` : 'El servidor del modelo pide una clave.',
      'Pon una válida en una variable e indícala: agentbridge setup-responder --key-env …',
    ],
    calls_no_tools: () => [
      'El modelo no llama a ninguna herramienta, así que no puede leer la pregunta ni responder.',
      'Elige un modelo que sepa hacerlo. llama.cpp necesita --jinja y una plantilla con herramientas, y vLLM, --enable-auto-tool-choice.',
    ],
    small_context: ({ detail }) => [
      `El contexto del modelo es demasiado pequeño${detail && ` (${detail} tokens)`}.`,
      'Dale 16384 tokens o más: OLLAMA_CONTEXT_LENGTH en Ollama, --ctx-size en llama.cpp, --max-model-len en vLLM.',
    ],
    reveals_email: ({ engine }) => [
      `Esta versión de ${engine} le diría a su modelo el correo de tu cuenta, así que no sale ninguna respuesta suya.`,
      'Actualiza agentbridge o inicia la sesión del motor con una clave de API.',
    ],
    billing: ({ engine }) => [`La cuenta que usa ${engine} no tiene saldo.`, 'Añade saldo o elige otro motor.'],
    unknown_model: ({ engine }) => [
      `${engine} no puede usar el modelo elegido.`,
      'Elige otro: agentbridge setup-responder --model …',
    ],
    rate_limited: ({ engine }) => [`${engine} ha alcanzado su límite de uso.`, 'Espera o elige otro motor.'],
    overloaded: ({ engine, detail }) => [
      `El modelo de ${engine} está saturado o no está accesible${detail && ` (${detail})`}.`,
      'Si sigue así, revisa tu red y el proxy, si usas uno.',
    ],
    refused: ({ engine, detail }) => [
      `El proveedor rechaza las peticiones de ${engine}: ${detail}`,
      'Revisa el modelo y el esfuerzo que elegiste, y tu cuenta.',
    ],
    unexpected_tools: ({ engine, detail }) => [
      `${engine} no ofreció exactamente nuestras herramientas (${detail}), así que no recibió ninguna pregunta.`,
      'Actualiza agentbridge, revisa los ajustes que gestione tu organización y ejecuta: agentbridge doctor',
    ],
    unproved: ({ engine, detail }) => [
      `${engine} ${detail} no ha superado la prueba del cerco, así que no recibió ninguna pregunta.`,
      'Ejecuta: agentbridge doctor',
    ],
    profile_has_instructions: ({ engine, detail }) => [
      `${engine} mostraría ${detail} a cualquiera que pregunte.`,
      'Aparta ese archivo o elige un perfil propio con --profile.',
    ],
    bad_persona: ({ detail }) => [
      `${detail} no es texto o supera los 64 KB.`,
      'Guárdalo en UTF-8 y procura que sea breve.',
    ],
    no_scope: ({ detail }) => [
      `Hay preguntas esperando al ámbito «${detail}», que no existe.`,
      `Comparte una carpeta: agentbridge scope add ${shellWord(detail)} <carpeta>`,
    ],
    unreadable_ref: ({ detail }) => [
      `Hay preguntas esperando al ámbito «${detail}», cuya rama o etiqueta no se puede leer.`,
      'Consulta el motivo con: agentbridge doctor',
    ],
    system: ({ detail }) => machineWords(detail),
  },
)

export const responderWords = catalogue(
  {
    ready: (engine: string) => `Answering with the engine ${engine}.`,
    paused: 'Paused: questions wait. Press p in the dashboard, or run: agentbridge responder --resume',
    resumed: 'The responder takes questions again.',
    recovered: 'No question is held up any more.',
    resumes: (time: string) => `Questions wait, and it is tried again at ${time}.`,
    ended: 'Stopped.',
    requests: (count: number) => `${plural(count, 'request waits', 'requests wait')}. See: agentbridge requests`,
    relayUp: (url: string) => `${url} is connected.`,
    tickets: {
      started: () => 'answering',
      answered: () => 'answered',
      held: (id: string) => `held for your review. Send it with: agentbridge answer ${id}`,
      manual: (id: string) => `waits for you. Answer it with: agentbridge answer ${id} <text>`,
      passed: () => 'a question to the team, left to the others',
      limited: () => 'rejected, since a budget of tokens is spent. See: agentbridge usage',
      retry: () => 'the engine gave no answer, and gets one more try',
      failed: () => 'the engine gave no answer twice, so it was rejected',
      stopped: () => 'the engine was stopped',
    },
  },
  {
    ready: (engine) => `Respondiendo con el motor ${engine}.`,
    paused: 'En pausa: las preguntas esperan. Pulsa p en el panel o ejecuta: agentbridge responder --resume',
    resumed: 'El respondedor vuelve a atender preguntas.',
    recovered: 'Ya no hay preguntas detenidas.',
    resumes: (time) => `Las preguntas esperan. Próximo intento: ${time}.`,
    ended: 'Detenido.',
    requests: (count) =>
      `Hay ${plural(count, 'solicitud pendiente', 'solicitudes pendientes')}. Consulta: agentbridge requests`,
    relayUp: (url) => `${url} está conectado.`,
    tickets: {
      started: () => 'respondiendo',
      answered: () => 'respondido',
      held: (id) => `retenido para que lo revises. Envíalo con: agentbridge answer ${id}`,
      manual: (id) => `te espera. Responde con: agentbridge answer ${id} <texto>`,
      passed: () => 'una pregunta al equipo, que se deja a los demás',
      limited: () => 'rechazado, porque se ha agotado un presupuesto de tokens. Consulta: agentbridge usage',
      retry: () => 'el motor no ha respondido y tiene un intento más',
      failed: () => 'el motor no ha respondido en dos intentos, así que se ha rechazado',
      stopped: () => 'se ha detenido el motor',
    },
  },
)

/** What to type to log the engine in. On Windows it is for PowerShell. */
function loginLine({ engine, profile }: Setup, platform: NodeJS.Platform = process.platform): string {
  const { command = '', profileVariable: variable } = describeEngine(engine).login ?? {}
  if (!profile) return command
  return platform === 'win32'
    ? `$env:${variable}='${profile.replaceAll("'", "''")}'; ${command}`
    : `${variable}=${shellWord(profile)} ${command}`
}

/** The cause and the remedy. A `ResponderHealth` will do for the setup. */
export function responderTrouble({ code, detail = '' }: EngineTrouble, setup: Setup): { what: string; fix: string } {
  const { engine } = setup
  const install = describeEngine(engine).installCommand ?? ''
  const [what, fix] = troubles()[code]({ engine, detail, install, login: loginLine(setup) })
  return { what, fix }
}

/** When work resumes; empty if that depends on the owner alone. */
export function resumption({ resumesAt = 0 }: EngineTrouble): string {
  if (resumesAt < Date.now()) return ''
  const today = new Date(resumesAt).toDateString() === new Date().toDateString()
  const style = { dateStyle: today ? undefined : 'medium', timeStyle: 'medium' } as const
  return responderWords().resumes(new Date(resumesAt).toLocaleString(language(), style))
}

export function describeEvent(event: ResponderEvent): string {
  const words = responderWords()
  if ('ticket' in event) {
    const id = event.ticket.slice(0, 8)
    return `${id} ${event.contact}: ${words.tickets[event.type](id)}`
  }
  const { type, health } = event
  if (type === 'ready') return words.ready(health.engine)
  if (type === 'paused') return words.paused
  if (!health.trouble) return words.recovered
  const { what, fix } = responderTrouble(health.trouble, health)
  return [what, resumption(health.trouble), fix].filter(Boolean).join(' ')
}
