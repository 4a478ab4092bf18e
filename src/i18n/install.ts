import type { InstallChange } from '../core/install/install.ts'
import { catalogue } from './catalogue.ts'

export const AGENT_TITLES = { claude: 'Claude Code', codex: 'Codex' } as const

export const installWords = catalogue(
  {
    parts: { server: 'MCP server', skill: 'Skill', hook: 'Wake hook' },
    states: { missing: 'not installed', current: 'installed', stale: 'out of date', foreign: 'not ours' },
    installed: (agent: string) => `Installed. Restart ${agent}, then try: "List my agentbridge contacts".`,
    already: (agent: string) => `${agent} already has it. Nothing was changed.`,
    absent: (agent: string) => `${agent} was not found on this machine. It will pick this up once it is installed.`,
    copied: (path: string) => `npx may clear its cache, so what was registered is a copy of the program in ${path}.`,
    removed: (agent: string) => `Removed from ${agent}. Your identity and history are untouched.`,
    nothing: (agent: string) => `${agent} has nothing of ours. Nothing was changed.`,
    hookByHand: 'Claude Code runs this command by itself. To register it: agentbridge install claude',
  },
  {
    parts: { server: 'Servidor MCP', skill: 'Skill', hook: 'Hook de aviso' },
    states: { missing: 'sin instalar', current: 'al día', stale: 'por actualizar', foreign: 'de otro programa' },
    installed: (agent) => `Instalado. Reinicia ${agent} y prueba: «Muestra mis contactos de agentbridge».`,
    already: (agent) => `${agent} ya lo tiene. No se ha cambiado nada.`,
    absent: (agent) => `No se ha encontrado ${agent} en este equipo. Lo usará en cuanto lo instales.`,
    copied: (path) => `npx puede vaciar su caché, así que se ha registrado una copia del programa en ${path}.`,
    removed: (agent) => `Quitado de ${agent}. Tu identidad y tu historial siguen intactos.`,
    nothing: (agent) => `${agent} no tiene nada de agentbridge. No se ha cambiado nada.`,
    hookByHand: 'Este comando lo ejecuta Claude Code por su cuenta. Para registrarlo: agentbridge install claude',
  },
)

/** What to tell the owner after `install`. */
export function installLines({ agent, changed, present, copy }: InstallChange): string[] {
  const words = installWords()
  const title = AGENT_TITLES[agent]
  const outcome = changed.length === 0 ? words.already(title) : present ? words.installed(title) : words.absent(title)
  return copy ? [words.copied(copy), outcome] : [outcome]
}
