import { errorCatalogue } from '../catalogue.ts'
import { importOfferLines } from '../moving.ts'

export const backupErrors = errorCatalogue(
  {
    invalid_key: ({ problem }) => [
      {
        not_a_key: 'That is not a key bundle or a secret key.',
        public: 'That is a public link, not a secret key.',
        mangled: 'That bundle or key is cut short or has a wrong character.',
        newer: 'That bundle was written by a newer agentbridge.',
      }[problem],
      problem === 'newer'
        ? 'Update agentbridge on this machine.'
        : 'Give all that "agentbridge key export" wrote, or an nsec, or 64 hex digits.',
    ],
    import_needs_yes: (offer) => [
      importOfferLines(offer).join('\n'),
      'To import them, add --yes. To choose, run "agentbridge setup" in a terminal.',
    ],
    predecessor_unreadable: ({ path }) => [
      `${path} does not read as a database of AgentBridge 0.4, and was left as it is.`,
      'Move it away to go on without its contacts.',
    ],
    wrong_password: () => ['That password does not open the key.', 'Use the one that was chosen when it was exported.'],
    no_password: ({ problem }) => [
      {
        no_terminal: 'This needs a password, and there is no terminal to ask in.',
        empty: 'No password was given.',
        different: 'The two passwords differ.',
      }[problem],
      problem === 'no_terminal' ? 'Put it in AGENTBRIDGE_KEY_PASSWORD.' : 'Nothing was changed. Try again.',
    ],
    other_identity: ({ dir }) => [
      `${dir} already holds another identity, which was left as it is.`,
      'Import into an empty folder with --home <folder>.',
    ],
    bundle_exists: ({ path }) => [`${path} already exists, and was left as it is.`, 'Choose another name.'],
    bundle_missing: () => [
      'There is no such file.',
      'Give the file that "agentbridge key export" wrote, or - for stdin.',
    ],
  },
  {
    invalid_key: ({ problem }) => [
      {
        not_a_key: 'Eso no es una copia de la clave ni una clave secreta.',
        public: 'Eso es un enlace público, no una clave secreta.',
        mangled: 'Esa copia o clave está cortada o tiene algún carácter equivocado.',
        newer: 'Esa copia es de un agentbridge más reciente.',
      }[problem],
      problem === 'newer'
        ? 'Actualiza agentbridge en este equipo.'
        : 'Pasa todo lo que escribió «agentbridge key export», un nsec o 64 dígitos hexadecimales.',
    ],
    import_needs_yes: (offer) => [
      importOfferLines(offer).join('\n'),
      'Para importarlos, añade --yes. Para elegir, ejecuta «agentbridge setup» en una terminal.',
    ],
    predecessor_unreadable: ({ path }) => [
      `${path} no se puede leer como una base de datos de AgentBridge 0.4 y no se ha tocado.`,
      'Apártalo para seguir sin sus contactos.',
    ],
    wrong_password: () => ['Esa contraseña no abre la clave.', 'Usa la que se eligió al exportarla.'],
    no_password: ({ problem }) => [
      {
        no_terminal: 'Hace falta una contraseña y no hay una terminal donde pedirla.',
        empty: 'No has escrito ninguna contraseña.',
        different: 'Las dos contraseñas no coinciden.',
      }[problem],
      problem === 'no_terminal' ? 'Ponla en AGENTBRIDGE_KEY_PASSWORD.' : 'No se ha cambiado nada. Vuelve a intentarlo.',
    ],
    other_identity: ({ dir }) => [
      `${dir} ya contiene otra identidad, que no se ha tocado.`,
      'Importa en una carpeta vacía con --home <carpeta>.',
    ],
    bundle_exists: ({ path }) => [`${path} ya existe y no se ha tocado.`, 'Elige otro nombre.'],
    bundle_missing: () => [
      'Ese archivo no existe.',
      'Indica el que escribió «agentbridge key export», o - para leer de stdin.',
    ],
  },
)
