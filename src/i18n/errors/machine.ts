// What can go wrong with this machine, as opposed to the program or the network.
import { catalogue } from '../catalogue.ts'

type Words = readonly [what: string, fix: string]

/** By the system's code, or SQLite's, or ours. */
const CAUSES = {
  full: /ENOSPC|EDQUOT|SQLITE_FULL/,
  busy: /SQLITE_BUSY/,
  readOnly: /EROFS|SQLITE_READONLY|SQLITE_CANTOPEN/,
  damaged: /store_damaged/,
  movedOn: /store_moved_on/,
  diskError: /SQLITE_IOERR/,
  folderGone: /uv_cwd/,
}

const words = catalogue<Record<keyof typeof CAUSES, Words> & { refused(cause: string, path?: string): Words }>(
  {
    full: ['The disk is full, so nothing was changed.', 'Free some space and try again.'],
    busy: [
      'Another agentbridge is holding the store.',
      'If one is suspended with Ctrl+Z, resume or end it, then try again.',
    ],
    readOnly: [
      "agentbridge's home is read-only, so nothing was changed.",
      'Make that folder and its files writable for you, or choose another with --home <folder>.',
    ],
    damaged: ['The store is damaged, and was left as it is.', 'See: agentbridge doctor'],
    movedOn: ['agentbridge was upgraded while this was running.', 'Restart it.'],
    diskError: ['The store could not be written: its disk is full or failing.', 'Free some space and try again.'],
    folderGone: ['The working folder has been deleted.', 'Change to a folder that exists, and try again.'],
    refused: (cause, path) => [
      `The system refused${path ? ` ${path}` : ''} (${cause}).`,
      'Check that it exists, that you may use it, and that it is not read-only.',
    ],
  },
  {
    full: ['El disco está lleno, así que no se ha cambiado nada.', 'Libera espacio y vuelve a intentarlo.'],
    busy: [
      'Otro agentbridge tiene bloqueados los datos.',
      'Si hay uno suspendido con Ctrl+Z, reanúdalo o ciérralo y vuelve a intentarlo.',
    ],
    readOnly: [
      'La carpeta de agentbridge es de solo lectura, así que no se ha cambiado nada.',
      'Da permiso de escritura a esa carpeta y a sus archivos, o elige otra con --home <carpeta>.',
    ],
    damaged: ['Los datos están dañados y no se han tocado.', 'Consulta: agentbridge doctor'],
    movedOn: ['agentbridge se actualizó mientras esto estaba en marcha.', 'Reinícialo.'],
    diskError: [
      'No se pudieron escribir los datos: el disco está lleno o falla.',
      'Libera espacio y vuelve a intentarlo.',
    ],
    folderGone: ['La carpeta de trabajo se ha borrado.', 'Cambia a una carpeta que exista y vuelve a intentarlo.'],
    refused: (cause, path) => [
      `El sistema ha rechazado ${path ?? 'la operación'} (${cause}).`,
      'Comprueba que existe, que tienes permiso para usarlo y que no es de solo lectura.',
    ],
  },
)

export const isFull = (cause: string): boolean => CAUSES.full.test(cause)

function knownWords(cause: string): Words | undefined {
  const kind = (Object.keys(CAUSES) as (keyof typeof CAUSES)[]).find((each) => CAUSES[each].test(cause))
  return kind && words()[kind]
}

export function machineWords(cause: string, path?: string): Words {
  return knownWords(cause) ?? words().refused(cause, path)
}

/** Words the error in a courier's or a responder's health. One that is not the machine's stays as it is. */
export function machineTrouble(error: string): string {
  return knownWords(error)?.join(' ') ?? error
}
