import { catalogue } from '../catalogue.ts'

export const installHelp = catalogue(
  {
    install: 'Register with claude, codex, cursor, vscode, gemini, opencode or claude-desktop',
    allow: 'let a woken Claude Code read and reply with no prompt',
    yes: 'with no name, register with every agent that is found',
    check: 'change nothing; exit 1 unless all of it is installed',
    uninstall: 'Undo exactly what install did',
    hook: 'Wake an idle Claude Code (it runs this by itself)',
  },
  {
    install: 'Se registra en claude, codex, cursor, vscode, gemini, opencode o claude-desktop',
    allow: 'dejar que Claude Code, al despertar, lea y responda sin pedir permiso',
    yes: 'sin nombre, registrarse en todos los agentes que encuentre',
    check: 'no cambiar nada; terminar con 1 si falta algo',
    uninstall: 'Deshace exactamente lo que hizo install',
    hook: 'Despierta a un Claude Code inactivo (lo ejecuta él mismo)',
  },
)
