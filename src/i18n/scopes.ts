import type { FolderAudit, FolderWarningKind, Pin, Withheld } from '../core/api/scopes.ts'
import type { Gain, Widening } from '../core/api/sharing.ts'
import { oneLine, shellWord, shortRef } from '../core/text.ts'
import { catalogue, plural } from './catalogue.ts'

export const scopeWords = catalogue(
  {
    withheld: {
      vault: 'in the vault',
      excluded: 'excluded from the scope',
      gitignore: "closed by git's ignore rules",
      agentbridgeignore: 'closed by .agentbridgeignore',
      copy: 'a copy of a closed file',
      link_in_ref: 'a link or a submodule in the ref',
      outside: 'outside the scope',
      hard_link: 'a hard link',
      special: 'not an ordinary file',
      no_access: 'a broken link, or no permission',
    } satisfies Record<Withheld, string>,
    warning: {
      git: 'a git repository (its files are open; its history only if you share that too)',
      credentials: 'names that suggest credentials (only those in the vault stay closed)',
      symlinks: 'symbolic links (followed only while they stay inside the scope)',
      node_modules: 'node_modules (readable and searched, unless ignored or excluded)',
      agent_config: 'agent configuration (never loaded or run, but it may be read as text)',
      unreadable: 'a part that could not be read, and so was not inspected',
      too_deep: 'folders too deep to inspect',
      too_large: 'too many files to inspect them all',
    } satisfies Record<FolderWarningKind, string>,
    holds: (folder: string) => `${folder} holds:`,
    andMore: (count: number) => `and ${count} more`,
    shareAnyway: 'Share it anyway? [y/N] ',
    personalNotice: (folder: string) => [
      `This shares all of ${folder} except the vault.`,
      'Still readable: your documents, desktop and downloads, every project, notes, local mail, the settings of most programs, and the names of your photos and other files.',
      'Closed: keys, logins, shell histories, browser profiles, and the folders of agentbridge and of your agents.',
      "Whatever is readable can be quoted to anyone who has this scope, and goes to the model's vendor.",
    ],
    team: (name: string) => `the team ${name}`,
    willGain: (readers: readonly string[]) => `${readers.join(', ')} will be able to read:`,
    anyoneGains: (name: string) => `Whoever gets the scope "${name}" will be able to read:`,
    gain: {
      folder: (folder: string) => folder,
      working_tree: (folder: string) => `the working tree of ${folder}, with whatever is not committed`,
      ref: (folder: string, ref: string) => `${folder}, as it is on ${ref}`,
      history: (folder: string, ref: string, since?: string) =>
        `the history of ${folder} on ${ref}${since ? ` since ${since}` : ''}, with lines since deleted from its open files`,
      uncovered: (folder: string, example: string) => `files in ${folder} that are closed now, such as ${example}`,
      unchecked: (folder: string) => `perhaps more of ${folder}, which is too large to check`,
      unexcluded: (exclusion: string) => `whatever the exclusion ${exclusion} closes now`,
      negation: (pattern: string) => `whatever matches ${pattern}, though it is excluded now`,
    },
    byRef: (folder: string, ref: string) => `${folder} is shared as it is on ${ref}. Work in progress stays private.`,
    withHistory: (folder: string, ref: string, since?: string) =>
      `The history of ${folder} on ${ref} is shared${since ? `, since ${since}` : ''}.`,
    historyNotice: 'With history, lines since deleted from open files become readable.',
    history: 'history',
    goOn: 'Go on? [y/N] ',
    typeConfirm: 'Type CONFIRM to go on: ',
    confirmFlag: '--confirm CONFIRM',
    saved: (name: string, folders: readonly string[]) =>
      `The scope "${name}" shares ${folders.join(', ') || 'nothing'}.`,
    noLonger: (folders: readonly string[]) => `It no longer shares ${folders.join(', ')}.`,
    assignHint: (name: string) => `Give it to a contact with: agentbridge scope assign <name> ${shellWord(name)}`,
    removed: (name: string) => `The scope "${name}" was removed.`,
    waiting: (names: readonly string[]) => `Questions from ${names.join(', ')} will wait until you assign another.`,
    assigned: (contact: string, scope: string) => `${contact} now has the scope "${scope}".`,
    mayNotAsk: (contact: string) => `${contact} may not ask you, and so can read nothing.`,
    scopeMissing: (name: string) => `The scope "${name}" does not exist, so nothing can be read and questions wait.`,
    none: 'Nothing is shared yet. Share a folder with: agentbridge setup-responder --share <folder>',
    columns: ['SCOPE', 'FOLDERS', 'EXCLUDES', 'CONTACTS'],
    engine: (engine: string) => `Questions will be answered by the engine "${engine}".`,
    startHint: 'See what it can read with "agentbridge fence", and start it with "agentbridge responder".',
    fenceOf: (scope: string, contact?: string) =>
      contact ? `${contact} has the scope "${scope}":` : `The scope "${scope}":`,
    gone: 'no longer there, or its ref cannot be read',
    open: (count: number, truncated: boolean) =>
      `Open: ${truncated ? 'at least ' : ''}${plural(count, 'file', 'files')}, with secrets masked.`,
    withheldTitle: (count: number) => (count ? `Withheld (${count}):` : 'Nothing in it is withheld.'),
    restInJson: (count: number) => `and ${count} more; --json lists them all`,
    lockdown: (engine: string) => `Lockdown of ${engine}, made anew for each question:`,
    noLockdown: (engine: string) => `The engine "${engine}" starts no agent, so there is nothing to lock down.`,
    environment: 'Its whole environment:',
    readable: (path: string) => `${path} can be read.`,
    maskedLines: (lines: readonly number[]) =>
      `Secrets are masked in ${lines.length === 1 ? 'line' : 'lines'} ${lines.join(', ')}.`,
    notReadable: (path: string, reason: string) => `${path} cannot be read: ${reason}.`,
    missing: 'it does not exist',
    noHits: 'Nothing matches.',
    moreHits: 'There may be more. Narrow the search to see them.',
  },
  {
    withheld: {
      vault: 'en la bóveda',
      excluded: 'excluido del ámbito',
      gitignore: 'cerrado por las reglas de exclusión de git',
      agentbridgeignore: 'cerrado por .agentbridgeignore',
      copy: 'copia de un archivo cerrado',
      link_in_ref: 'un enlace o un submódulo de la referencia',
      outside: 'fuera del ámbito',
      hard_link: 'un enlace duro',
      special: 'no es un archivo normal',
      no_access: 'un enlace roto, o faltan permisos',
    },
    warning: {
      git: 'un repositorio git (sus archivos quedan abiertos; su historial, solo si también lo compartes)',
      credentials: 'nombres que sugieren credenciales (solo quedan cerrados los de la bóveda)',
      symlinks: 'enlaces simbólicos (solo se siguen si no salen del ámbito)',
      node_modules: 'node_modules (se lee y se busca en él, salvo que se ignore o se excluya)',
      agent_config: 'configuración de agentes (nunca se carga ni se ejecuta, pero puede leerse como texto)',
      unreadable: 'una parte que no se ha podido leer y queda sin revisar',
      too_deep: 'carpetas demasiado profundas para revisarlas',
      too_large: 'demasiados archivos para revisarlos todos',
    },
    holds: (folder) => `${folder} contiene:`,
    andMore: (count) => `y ${count} más`,
    shareAnyway: '¿Compartirla de todos modos? [s/N] ',
    personalNotice: (folder) => [
      `Esto comparte todo ${folder} salvo la bóveda.`,
      'Se podrán leer: tus documentos, el escritorio y las descargas, todos tus proyectos, notas, correo local, los ajustes de casi todos los programas y los nombres de tus fotos y demás archivos.',
      'Quedan cerrados: claves, credenciales, historiales de la terminal, perfiles del navegador y las carpetas de agentbridge y de tus agentes.',
      'Todo lo legible puede citarse a quien tenga este ámbito, y llega al proveedor del modelo.',
    ],
    team: (name) => `el equipo ${name}`,
    willGain: (readers) => `${readers.join(', ')} ${readers.length === 1 ? 'podrá' : 'podrán'} leer:`,
    anyoneGains: (name) => `Quien reciba el ámbito «${name}» podrá leer:`,
    gain: {
      folder: (folder) => folder,
      working_tree: (folder) => `el árbol de trabajo de ${folder}, con lo que no esté confirmado en git`,
      ref: (folder, ref) => `${folder}, tal como está en ${ref}`,
      history: (folder, ref, since) =>
        `el historial de ${folder} en ${ref}${since ? ` desde el ${since}` : ''}, con las líneas ya borradas de sus archivos abiertos`,
      uncovered: (folder, example) => `archivos de ${folder} que ahora están cerrados, como ${example}`,
      unchecked: (folder) => `quizá más de ${folder}, que es demasiado grande para comprobarlo`,
      unexcluded: (exclusion) => `todo lo que ahora cierra la exclusión ${exclusion}`,
      negation: (pattern) => `lo que coincida con ${pattern}, aunque ahora esté excluido`,
    },
    byRef: (folder, ref) => `${folder} se comparte tal como está en ${ref}. El trabajo en curso sigue siendo privado.`,
    withHistory: (folder, ref, since) =>
      `Se comparte el historial de ${folder} en ${ref}${since ? `, desde el ${since}` : ''}.`,
    historyNotice: 'Con el historial, se pueden leer las líneas ya borradas de los archivos abiertos.',
    history: 'historial',
    goOn: '¿Continuar? [s/N] ',
    typeConfirm: 'Escribe CONFIRMAR para continuar: ',
    confirmFlag: '--confirm CONFIRMAR',
    saved: (name, folders) =>
      `El ámbito «${name}» ${folders.length > 0 ? `comparte ${folders.join(', ')}` : 'no comparte nada'}.`,
    noLonger: (folders) => `Ya no comparte ${folders.join(', ')}.`,
    assignHint: (name) => `Asígnalo a un contacto con: agentbridge scope assign <nombre> ${shellWord(name)}`,
    removed: (name) => `Se ha eliminado el ámbito «${name}».`,
    waiting: (names) => `Las preguntas de ${names.join(', ')} esperarán hasta que asignes otro.`,
    assigned: (contact, scope) => `${contact} tiene ahora el ámbito «${scope}».`,
    mayNotAsk: (contact) => `${contact} no tiene permiso para preguntarte, así que no puede leer nada.`,
    scopeMissing: (name) => `El ámbito «${name}» no existe, así que no se puede leer nada y las preguntas esperan.`,
    none: 'Todavía no compartes nada. Comparte una carpeta con: agentbridge setup-responder --share <carpeta>',
    columns: ['ÁMBITO', 'CARPETAS', 'EXCLUYE', 'CONTACTOS'],
    engine: (engine) => `Las preguntas las responderá el motor «${engine}».`,
    startHint: 'Mira qué puede leer con «agentbridge fence» y ponlo en marcha con «agentbridge responder».',
    fenceOf: (scope, contact) => (contact ? `${contact} tiene el ámbito «${scope}»:` : `El ámbito «${scope}»:`),
    gone: 'ya no existe, o no se puede leer su referencia',
    open: (count, truncated) =>
      `Abierto: ${truncated ? 'al menos ' : ''}${plural(count, 'archivo', 'archivos')}, con los secretos enmascarados.`,
    withheldTitle: (count) => (count ? `Cerrado (${count}):` : 'No hay nada cerrado en él.'),
    restInJson: (count) => `y ${count} más; --json los muestra todos`,
    lockdown: (engine) => `Restricciones de ${engine}, generadas de nuevo para cada pregunta:`,
    noLockdown: (engine) => `El motor «${engine}» no inicia ningún agente, así que no hay nada que restringir.`,
    environment: 'Todo su entorno:',
    readable: (path) => `${path} se puede leer.`,
    maskedLines: (lines) =>
      `Hay secretos enmascarados en ${lines.length === 1 ? 'la línea' : 'las líneas'} ${lines.join(', ')}.`,
    notReadable: (path, reason) => `${path} no se puede leer: ${reason}.`,
    missing: 'no existe',
    noHits: 'No hay coincidencias.',
    moreHits: 'Puede haber más. Afina la búsqueda para verlas.',
  },
)

/** A heading, then one line for each warning. */
export function warningLines({ folder, warnings }: FolderAudit): string[] {
  const words = scopeWords()
  const lines = warnings.map(({ kind, count, examples }) => {
    const more = count > examples.length ? ` ${words.andMore(count - examples.length)}` : ''
    return `- ${words.warning[kind]}${kind === 'too_large' ? '' : `: ${examples.join(', ')}${more}`}`
  })
  return [words.holds(folder), ...lines].map(oneLine)
}

/** The day in this machine's time zone, as `2026-01-31`. */
export const dayOf = (time?: number): string | undefined =>
  time === undefined ? undefined : new Date(time).toLocaleDateString('sv')

/** Which folders are shared by a ref or with history, and what history gives away. */
export function pinLines({ pins = [] }: { readonly pins?: readonly Pin[] }): string[] {
  const words = scopeWords()
  const lines = pins.flatMap(({ folder, ref, files, history, since }) => [
    ...(files === 'ref' ? [words.byRef(folder, shortRef(ref))] : []),
    ...(history ? [words.withHistory(folder, shortRef(ref), dayOf(since))] : []),
  ])
  return [...lines, ...(pins.some((pin) => pin.history) ? [words.historyNotice] : [])].map(oneLine)
}

/** Such as `/srv/api (main, history)`. */
export function folderLabel({ pins }: { readonly pins?: readonly Pin[] }, folder: string): string {
  const pin = pins?.find((each) => each.folder === folder)
  if (!pin) return folder
  const terms = [pin.files === 'ref' && shortRef(pin.ref), pin.history && scopeWords().history]
  return `${folder} (${terms.filter(Boolean).join(', ')})`
}

function describeGain(gain: Gain): string {
  const words = scopeWords().gain
  switch (gain.kind) {
    case 'unexcluded':
      return gain.exclusion.startsWith('!') ? words.negation(gain.exclusion.slice(1)) : words.unexcluded(gain.exclusion)
    case 'ref':
      return words.ref(gain.folder, shortRef(gain.ref))
    case 'uncovered':
      return gain.example ? words.uncovered(gain.folder, oneLine(gain.example)) : words.unchecked(gain.folder)
    case 'history':
      return words.history(gain.folder, shortRef(gain.ref), dayOf(gain.since))
    default:
      return words[gain.kind](gain.folder)
  }
}

export function readerNames({
  contacts,
  teams = [],
}: {
  contacts: readonly string[]
  teams?: readonly string[]
}): string[] {
  return [...contacts, ...teams.map(scopeWords().team)]
}

/** Who gains what: a heading, then one line for each gain. */
export function gainLines({ scope, readers, gains }: Widening): string[] {
  const words = scopeWords()
  const names = readerNames(readers)
  const heading = names.length > 0 ? words.willGain(names) : words.anyoneGains(scope.name)
  return [heading, ...gains.map((gain) => `- ${describeGain(gain)}`)].map(oneLine)
}
