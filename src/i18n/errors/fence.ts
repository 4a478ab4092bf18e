import { errorCatalogue } from '../catalogue.ts'
import { unreadableHints, unreadableWords } from '../documents.ts'
import { repositoryProblems } from '../repositories.ts'
import { gainLines, warningLines } from '../scopes.ts'

export const fenceErrors = errorCatalogue<
  | 'not_found'
  | 'unreadable_file'
  | 'bad_query'
  | 'outside_project'
  | 'ambiguous_path'
  | 'not_in_scope'
  | 'repository_unreadable'
  | 'history_unreadable'
  | 'bad_history_query'
  | 'scope_changed'
  | 'scope_widens'
  | 'not_attachable'
  | 'folder_refused'
  | 'unknown_scope'
  | 'invalid_scope_name'
  | 'no_folders'
  | 'not_confirmed'
  | 'not_shared'
  | 'folder_warnings'
  | 'scope_needs_approval'
>(
  {
    not_found: ({ path }) => [`There is no "${path}" in the shared files.`, 'Use a path as the listing shows it.'],
    ambiguous_path: ({ paths }) => [
      `These names differ only in characters that cannot be seen: ${paths.join(', ')}`,
      'Copy one of them exactly.',
    ],
    unreadable_file: ({ path, problem }) => [
      `${path} cannot be read: ${unreadableWords()[problem]}.`,
      unreadableHints()[problem],
    ],
    bad_query: ({ problem, lines }) =>
      (
        ({
          empty: ['The search is empty.', 'Give some words to look for.'],
          too_long: ['The search is too long.', 'Use fewer words.'],
          regex: [
            'That regular expression is not valid, or is too complex.',
            'Write it for one line, with no look-around or back-references.',
          ],
          too_slow: ['The search took too long.', 'Search a smaller folder.'],
          unavailable: ['The search could not be started.', 'Try again. If it goes on failing, reinstall agentbridge.'],
          range: [`Those lines are not in the file, which has ${lines}.`, 'Lines count from 1.'],
        }) as const
      )[problem],
    not_attachable: ({ path, problem, max }) =>
      (
        ({
          too_large: [`${path} is over the limit of ${max} bytes.`, 'Compress it, or send a part of it.'],
          closed: [
            `Not sent: ${path} is closed by an .agentbridgeignore, or is a copy of a closed file.`,
            'To send it, its owner can take that rule out.',
          ],
          not_a_file: [
            `${path} does not exist, or is not a file that can be read.`,
            'Check its path and permissions. To send a folder, make an archive of it first.',
          ],
        }) as const
      )[problem],
    outside_project: ({ path, projects }) =>
      projects.length > 0
        ? [
            `Not sent: ${path} is outside the project, ${projects.join(', ')}.`,
            'Only files of the project can be sent.',
          ]
        : [
            `Not sent: ${path} is in no project, since this server was not started in one.`,
            "Start it in a project's folder, or set CLAUDE_PROJECT_DIR to one.",
          ],
    not_in_scope: ({ typed, name, folders, exclude }) => [
      `"${typed}" is neither a folder nor an exclusion of the scope "${name}".`,
      `It has: ${[...folders, ...exclude].join(', ')}`,
    ],
    repository_unreadable: ({ folder, problem, ref }) => repositoryProblems()(folder, ref)[problem],
    history_unreadable: () => ['The repository could not be read.', 'Its owner can check it with: agentbridge doctor'],
    bad_history_query: () => [
      '`since` is neither a date nor a tag of this history.',
      'Give a date such as 2026-01-31.',
    ],
    scope_changed: ({ name }) => [
      `The scope "${name}", or who has it, changed in the meantime, so nothing was saved.`,
      'Try again.',
    ],
    scope_widens: (plan) => [
      [...plan.audits.flatMap(warningLines), ...gainLines(plan)].join('\n'),
      'Nothing was changed. To agree, add --yes.',
    ],
    folder_refused: ({ path, problem }) =>
      (
        ({
          missing: [`There is no folder "${path}".`, 'Check the path, or create the folder first.'],
          not_a_folder: [`${path} is not a folder.`, 'Share the folder that holds it.'],
          personal: [
            `${path} is your personal folder, or contains it.`,
            'Choose a folder inside it. To share all of it: agentbridge scope add <scope> --personal-folder',
          ],
          holds_ours: [
            `${path} contains agentbridge's own home or an engine's profile.`,
            'Choose a folder that holds only what you want to share.',
          ],
          spread_pattern: [
            `${path} lies inside a shared folder, and may have been meant for --exclude. Nothing was saved.`,
            'Put a pattern in quotes, and repeat --exclude for each path. To share that folder, add it by itself.',
          ],
          vault: [
            `${path} is in the vault, which no scope can open.`,
            'Copy what you want to share into another folder.',
          ],
        }) as const
      )[problem],
    unknown_scope: ({ name, names }) => [
      `There is no scope called "${name}".`,
      names.length ? `The scopes are: ${names.join(', ')}.` : 'Create one with: agentbridge scope add <scope> <folder>',
    ],
    invalid_scope_name: ({ max }) => [
      `A scope's name must have 1 to ${max} characters.`,
      'Choose a short one, such as "docs".',
    ],
    no_folders: () => [
      'A scope needs either folders or --personal-folder.',
      'For example: agentbridge scope add docs ./docs',
    ],
    not_shared: () => ['Nothing was shared.', 'Choose another folder, or leave parts of this one out with --exclude.'],
    folder_warnings: ({ audits }) => [
      audits.flatMap(warningLines).join('\n'),
      'Nothing was shared. To share it anyway, add --yes.',
    ],
    scope_needs_approval: ({ name }) => [
      `${name} may not ask you, and so has no scope.`,
      'When they request it, run: agentbridge approve <id> --scope <scope>',
    ],
    not_confirmed: () => ['Your personal folder was not shared.', 'To share it, type CONFIRM in capitals.'],
  },
  {
    not_found: ({ path }) => [
      `No existe «${path}» en los archivos compartidos.`,
      'Usa la ruta tal como aparece en el listado.',
    ],
    ambiguous_path: ({ paths }) => [
      `Estos nombres solo se distinguen por caracteres invisibles: ${paths.join(', ')}`,
      'Copia uno de ellos tal cual.',
    ],
    unreadable_file: ({ path, problem }) => [
      `No se puede leer ${path}: ${unreadableWords()[problem]}.`,
      unreadableHints()[problem],
    ],
    bad_query: ({ problem, lines }) =>
      (
        ({
          empty: ['La búsqueda está vacía.', 'Indica qué palabras buscar.'],
          too_long: ['La búsqueda es demasiado larga.', 'Usa menos palabras.'],
          regex: [
            'Esa expresión regular no es válida o es demasiado compleja.',
            'Escríbela para una sola línea, sin aserciones de contexto ni retrorreferencias.',
          ],
          too_slow: ['La búsqueda ha tardado demasiado.', 'Busca en una carpeta más pequeña.'],
          unavailable: [
            'No se ha podido iniciar la búsqueda.',
            'Vuelve a intentarlo. Si sigue fallando, reinstala agentbridge.',
          ],
          range: [`Esas líneas no están en el archivo, que tiene ${lines}.`, 'Las líneas se cuentan desde 1.'],
        }) as const
      )[problem],
    not_attachable: ({ path, problem, max }) =>
      (
        ({
          too_large: [`${path} supera el límite de ${max} bytes.`, 'Comprímelo o envía solo una parte.'],
          closed: [
            `No se ha enviado: ${path} está cerrado por un .agentbridgeignore, o es copia de un archivo cerrado.`,
            'Para enviarlo, su propietario puede quitar esa regla.',
          ],
          not_a_file: [
            `${path} no existe o no es un archivo que se pueda leer.`,
            'Revisa la ruta y los permisos. Para enviar una carpeta, comprímela antes.',
          ],
        }) as const
      )[problem],
    outside_project: ({ path, projects }) =>
      projects.length > 0
        ? [
            `No se ha enviado: ${path} está fuera del proyecto, ${projects.join(', ')}.`,
            'Solo se pueden enviar archivos del proyecto.',
          ]
        : [
            `No se ha enviado: ${path} no está en ningún proyecto, porque este servidor no se inició en uno.`,
            'Inícialo en la carpeta de un proyecto, o indica una con CLAUDE_PROJECT_DIR.',
          ],
    not_in_scope: ({ typed, name, folders, exclude }) => [
      `«${typed}» no es una carpeta ni una exclusión del ámbito «${name}».`,
      `Tiene: ${[...folders, ...exclude].join(', ')}`,
    ],
    repository_unreadable: ({ folder, problem, ref }) => repositoryProblems()(folder, ref)[problem],
    history_unreadable: () => [
      'No se ha podido leer el repositorio.',
      'Su propietario puede revisarlo con: agentbridge doctor',
    ],
    bad_history_query: () => [
      '`since` no es una fecha ni una etiqueta de este historial.',
      'Indica una fecha como 2026-01-31.',
    ],
    scope_changed: ({ name }) => [
      `El ámbito «${name}», o quién lo tiene, ha cambiado entretanto, así que no se ha guardado nada.`,
      'Vuelve a intentarlo.',
    ],
    scope_widens: (plan) => [
      [...plan.audits.flatMap(warningLines), ...gainLines(plan)].join('\n'),
      'No se ha cambiado nada. Para aceptar, añade --yes.',
    ],
    folder_refused: ({ path, problem }) =>
      (
        ({
          missing: [`No existe la carpeta «${path}».`, 'Revisa la ruta o crea antes la carpeta.'],
          not_a_folder: [`${path} no es una carpeta.`, 'Comparte la carpeta que lo contiene.'],
          personal: [
            `${path} es tu carpeta personal o la contiene.`,
            'Elige una carpeta de dentro. Para compartirla entera: agentbridge scope add <ámbito> --personal-folder',
          ],
          holds_ours: [
            `${path} contiene la carpeta de agentbridge o el perfil de un motor.`,
            'Elige una carpeta que tenga solo lo que quieres compartir.',
          ],
          spread_pattern: [
            `${path} está dentro de una carpeta compartida, y quizá iba para --exclude. No se ha guardado nada.`,
            'Pon los patrones entre comillas y repite --exclude con cada ruta. Para compartir esa carpeta, añádela sola.',
          ],
          vault: [
            `${path} está en la bóveda, que ningún ámbito puede abrir.`,
            'Copia en otra carpeta lo que quieras compartir.',
          ],
        }) as const
      )[problem],
    unknown_scope: ({ name, names }) => [
      `No existe el ámbito «${name}».`,
      names.length ? `Los ámbitos son: ${names.join(', ')}.` : 'Crea uno con: agentbridge scope add <ámbito> <carpeta>',
    ],
    invalid_scope_name: ({ max }) => [
      `El nombre de un ámbito debe tener entre 1 y ${max} caracteres.`,
      'Elige uno corto, como «docs».',
    ],
    no_folders: () => [
      'Un ámbito necesita carpetas o --personal-folder, pero no ambas cosas.',
      'Por ejemplo: agentbridge scope add docs ./docs',
    ],
    not_shared: () => ['No se ha compartido nada.', 'Elige otra carpeta o deja fuera partes de esta con --exclude.'],
    folder_warnings: ({ audits }) => [
      audits.flatMap(warningLines).join('\n'),
      'No se ha compartido nada. Para compartirla de todos modos, añade --yes.',
    ],
    scope_needs_approval: ({ name }) => [
      `${name} no tiene permiso para preguntarte, así que no tiene ámbito.`,
      'Cuando lo solicite, ejecuta: agentbridge approve <id> --scope <ámbito>',
    ],
    not_confirmed: () => [
      'No se ha compartido tu carpeta personal.',
      'Para compartirla, escribe CONFIRMAR en mayúsculas.',
    ],
  },
)
