import type { AgentName, InstallChange } from '../core/api/install.ts'
import { catalogue } from './catalogue.ts'

export const AGENT_TITLES: Readonly<Record<AgentName, string>> = {
  claude: 'Claude Code',
  codex: 'Codex',
  cursor: 'Cursor',
  vscode: 'VS Code',
  gemini: 'Gemini CLI',
  opencode: 'opencode',
  'claude-desktop': 'Claude Desktop',
}

export const installWords = catalogue(
  {
    parts: { server: 'MCP server', skill: 'Skill', hook: 'Wake hook', permissions: 'Permission rules' },
    states: { missing: 'not installed', current: 'installed', stale: 'out of date', foreign: 'not ours' },
    installed: (agent: string) => `Installed. Restart ${agent}, then try: "List my agentbridge contacts".`,
    already: (agent: string) => `${agent} already has it. Nothing was changed.`,
    absent: (agent: string) => `${agent} was not found on this machine. It will pick this up once it is installed.`,
    copied: (path: string) => `npx may clear its cache, so what was registered is a copy of the program in ${path}.`,
    removed: (agent: string) => `Removed from ${agent}. Your identity and history are untouched.`,
    nothing: (agent: string) => `${agent} has nothing of ours. Nothing was changed.`,
    installQuestion: (agent: string) => `Register with ${agent}? [y/N] `,
    howTo: (title: string, agent: string) => `To register with ${title}: agentbridge install ${agent}`,
    noneFound: (agents: string) => `No agent was found on this machine. Name one of: ${agents}`,
    allowOffer:
      'Permission rules let a woken Claude Code read messages and received files, and reply in the channels that you attend, with no prompt. The members of those channels can then have it quote anything that it can read. No rule allows bridge_post or a shell command.',
    allowQuestion: 'Add these rules? [y/N] ',
    notAllowed:
      'A woken Claude Code stops at a permission prompt. It can reply unattended, but the members of a channel that you attend can then have it quote anything that it can read. To allow that: agentbridge install claude --allow',
    readOnly: (part: string, path: string) => `${part}: not changed, since ${path} is read-only.`,
    byHand: (settings: string) => `Add this wherever that file comes from: ${settings}`,
    kept: (path: string) => `You have edited ${path}, so it was kept. Delete it to have ours at the next install.`,
    hookByHand: 'Claude Code runs this command by itself. To register it: agentbridge install claude',
  },
  {
    parts: { server: 'Servidor MCP', skill: 'Skill', hook: 'Hook de aviso', permissions: 'Reglas de permiso' },
    states: { missing: 'sin instalar', current: 'al día', stale: 'por actualizar', foreign: 'de otro programa' },
    installed: (agent) => `Instalado. Reinicia ${agent} y prueba: «Muestra mis contactos de agentbridge».`,
    already: (agent) => `${agent} ya lo tiene. No se ha cambiado nada.`,
    absent: (agent) => `No se ha encontrado ${agent} en este equipo. Lo usará en cuanto lo instales.`,
    copied: (path) => `npx puede vaciar su caché, así que se ha registrado una copia del programa en ${path}.`,
    removed: (agent) => `Quitado de ${agent}. Tu identidad y tu historial siguen intactos.`,
    nothing: (agent) => `${agent} no tiene nada de agentbridge. No se ha cambiado nada.`,
    installQuestion: (agent) => `¿Registrarlo en ${agent}? [s/N] `,
    howTo: (title, agent) => `Para registrarlo en ${title}: agentbridge install ${agent}`,
    noneFound: (agents) => `No se ha encontrado ningún agente en este equipo. Indica uno de estos: ${agents}`,
    allowOffer:
      'Con las reglas de permiso, Claude Code, al despertar, lee los mensajes y los archivos recibidos y responde en los canales que atiendes sin pedir permiso. Los miembros de esos canales podrán entonces hacerle citar todo lo que pueda leer. Ninguna regla permite bridge_post ni un comando de shell.',
    allowQuestion: '¿Añadir estas reglas? [s/N] ',
    notAllowed:
      'Al despertar, Claude Code se detiene a pedir permiso. Puede responder solo, pero entonces los miembros de un canal que atiendas podrán hacerle citar todo lo que pueda leer. Para permitirlo: agentbridge install claude --allow',
    readOnly: (part, path) => `${part}: sin cambios, porque ${path} es de solo lectura.`,
    byHand: (settings) => `Añade esto allí donde se genere ese archivo: ${settings}`,
    kept: (path) =>
      `Has editado ${path}, así que se conserva. Bórralo para tener el nuestro en la próxima instalación.`,
    hookByHand: 'Este comando lo ejecuta Claude Code por su cuenta. Para registrarlo: agentbridge install claude',
  },
)

function leftAlone({ skipped, kept }: InstallChange): string[] {
  const words = installWords()
  const readOnly = skipped.flatMap(({ part, path, settings }) => [
    words.readOnly(words.parts[part], path),
    ...(settings ? [words.byHand(JSON.stringify(settings))] : []),
  ])
  return [...readOnly, ...kept.map(words.kept)]
}

/** What to tell the owner after `install`. */
export function installLines(change: InstallChange): string[] {
  const { agent, changed, skipped, present, copy, allowed } = change
  const words = installWords()
  const lines = [...(copy ? [words.copied(copy)] : []), ...leftAlone(change)]
  if (skipped.length > 0) return lines
  const outcome = changed.length === 0 ? words.already : present ? words.installed : words.absent
  return [...lines, outcome(AGENT_TITLES[agent]), ...(allowed === false ? [words.notAllowed] : [])]
}

export function uninstallLines(change: InstallChange): string[] {
  const { removed, nothing } = installWords()
  const outcome = (change.changed.length > 0 ? removed : nothing)(AGENT_TITLES[change.agent])
  return [...leftAlone(change), ...(change.skipped.length > 0 ? [] : [outcome])]
}
