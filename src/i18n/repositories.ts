import type { RepositoryProblem } from '../core/fence/history/git.ts'
import { catalogue } from './catalogue.ts'

type Problems = Record<RepositoryProblem, readonly [message: string, hint: string]>

/** Why a ref or a history cannot be shared. */
export const repositoryProblems = catalogue<(folder: string, ref?: string) => Problems>(
  (folder, ref) => ({
    no_git: ['git is not installed, or is not on the PATH.', 'A ref and history need it. Install it, and try again.'],
    no_repository: [
      `${folder} is not in a git repository that can be read.`,
      'Only a repository has a ref or history. To share its files as they are: --no-ref --no-history',
    ],
    no_ref: [
      `${folder} has no branch or tag "${ref}" with a commit.`,
      'Fetch it, choose another with --ref, or share the working tree with --no-ref --no-history.',
    ],
    two_refs: [`More than one ref of ${folder} is called "${ref}".`, `Say which, as in heads/${ref} or tags/${ref}.`],
    no_branch: [`No branch is checked out in ${folder}.`, 'Check one out, or name one with --ref.'],
    not_in_ref: [`${folder} holds no file on ${ref}.`, 'Commit its files there, or choose another ref.'],
    damaged: [`git cannot read ${ref} in ${folder}.`, 'Check the repository with: git fsck'],
  }),
  (folder, ref) => ({
    no_git: [
      'git no está instalado, o no está en el PATH.',
      'Una referencia y el historial lo necesitan. Instálalo y vuelve a intentarlo.',
    ],
    no_repository: [
      `${folder} no está en un repositorio git que se pueda leer.`,
      'Solo un repositorio tiene referencias o historial. Para compartir sus archivos tal cual: --no-ref --no-history',
    ],
    no_ref: [
      `${folder} no tiene ninguna rama ni etiqueta «${ref}» con un commit.`,
      'Descárgala, elige otra con --ref o comparte el árbol de trabajo con --no-ref --no-history.',
    ],
    two_refs: [`Más de una referencia de ${folder} se llama «${ref}».`, `Indica cuál: heads/${ref} o tags/${ref}.`],
    no_branch: [`En ${folder} no hay ninguna rama activa.`, 'Activa una, o indícala con --ref.'],
    not_in_ref: [`${folder} no tiene ningún archivo en ${ref}.`, 'Confirma ahí sus archivos, o elige otra referencia.'],
    damaged: [`git no puede leer ${ref} en ${folder}.`, 'Revisa el repositorio con: git fsck'],
  }),
)
