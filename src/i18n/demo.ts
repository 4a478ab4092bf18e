import { catalogue } from './catalogue.ts'

export const demoWords = catalogue(
  {
    ready: (relay: string, folder: string) =>
      `1. Four throwaway identities meet on a relay at ${relay}.\n   backend shares ${folder}. billing and design share a page each.`,
    askAbout: (name = 'this folder'): string => `What does ${name} say?`,
    joined: (team: string) =>
      `2. backend creates the team ${team}. The others join by its link, and backend approves them.`,
    asking: '3. mobile asks the team. Each member searches their own folder, and backend looks at:',
    passed: (names: readonly string[]) => `4. Passed, with no model and no tokens: ${names.join(', ') || 'nobody'}.`,
    byName: '   So mobile asks backend by name.',
    answered: '5. The answer is back. The identities are deleted when this ends.\n',
  },
  {
    ready: (relay, folder) =>
      `1. Cuatro identidades de prueba se encuentran en un relay en ${relay}.\n   backend comparte ${folder}. billing y design comparten una página cada uno.`,
    askAbout: (name = 'esta carpeta') => `¿Qué hay en ${name}?`,
    joined: (team) => `2. backend crea el equipo ${team}. Los demás se unen con su enlace y backend los aprueba.`,
    asking: '3. mobile pregunta al equipo. Cada miembro busca en su carpeta, y backend consulta:',
    passed: (names) => `4. Han pasado, sin modelo ni tokens: ${names.join(', ') || 'nadie'}.`,
    byName: '   Así que mobile pregunta a backend por su nombre.',
    answered: '5. La respuesta ha llegado. Las identidades se borran al terminar.\n',
  },
)
