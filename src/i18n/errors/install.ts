import { errorCatalogue } from '../catalogue.ts'

export const installErrors = errorCatalogue(
  {
    notify_failed: ({ cause }) => [
      `The last time, notify-command failed (${cause}).`,
      'Check it with: agentbridge config get notify-command',
    ],
    settings_unreadable: ({ path, format }) => [
      `${path} is not valid ${format} in UTF-8, so nothing was changed.`,
      'Mend it, or move it away, and try again.',
    ],
    settings_unusual: ({ path, key }) => [
      `"${key}" in ${path} is written in a way that cannot be changed safely, so nothing was changed.`,
      "Write it as the agent's own manual shows, and try again.",
    ],
    bad_arguments: ({ tool, problems, known }) => [
      `${tool} did nothing. ${problems.join('. ')}.`,
      `Its arguments are: ${known.join(', ')}`,
    ],
    name_in_use: ({ part, path }) =>
      part === 'skill'
        ? [`${path} holds another skill, so nothing was changed.`, 'Move it away and try again.']
        : [
            `${path} already has another MCP server called agentbridge, so nothing was changed.`,
            `Remove it and try again${removal(path)}`,
          ],
  },
  {
    notify_failed: ({ cause }) => [
      `La última vez, notify-command falló (${cause}).`,
      'Revísalo con: agentbridge config get notify-command',
    ],
    settings_unreadable: ({ path, format }) => [
      `${path} no es ${format} válido en UTF-8, así que no se ha cambiado nada.`,
      'Corrígelo o apártalo, y vuelve a intentarlo.',
    ],
    settings_unusual: ({ path, key }) => [
      `«${key}» está escrito en ${path} de una forma que no se puede editar sin riesgo, así que no se ha cambiado nada.`,
      'Escríbelo como indica el manual del agente y vuelve a intentarlo.',
    ],
    bad_arguments: ({ tool, problems, known }) => [
      `${tool} no ha hecho nada. ${problems.join('. ')}.`,
      `Sus argumentos son: ${known.join(', ')}`,
    ],
    name_in_use: ({ part, path }) =>
      part === 'skill'
        ? [`${path} contiene otra skill, así que no se ha cambiado nada.`, 'Apártala y vuelve a intentarlo.']
        : [
            `${path} ya tiene otro servidor MCP llamado agentbridge, así que no se ha cambiado nada.`,
            `Quítalo y vuelve a intentarlo${removal(path)}`,
          ],
  },
)

function removal(path: string): string {
  if (path.endsWith('.toml')) return ': codex mcp remove agentbridge'
  return path.endsWith('.claude.json') ? ': claude mcp remove agentbridge --scope user' : '.'
}
