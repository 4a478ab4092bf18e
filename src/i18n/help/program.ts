import { catalogue } from '../catalogue.ts'
import { localUsage } from './usage.ts'

export const programHelp = catalogue(
  {
    about: "Lets your coding agent ask a colleague's, end-to-end encrypted. With no command, it opens the dashboard.",
    home: 'the folder with your identity and history (default: ~/.agentbridge)',
    json: 'print JSON',
    offline: 'do not catch up with the relays first',
    allowSecrets: 'send it even if it looks as if it holds a secret',
    maskSecrets: 'send it with its secrets masked',
    help: 'show this help',
    version: 'print the version',
    example: 'Example:',
    titles: {
      'Usage:': 'Usage:',
      'Options:': 'Options:',
      'Commands:': 'Commands:',
    },
    groups: { start: 'Start:', ask: 'Ask and answer:', talk: 'Peers and channels:', install: 'Installation:' },
    problems: {
      unknownCommand: (word: string) => `There is no command "${word}".`,
      unknownOption: (word: string) => `There is no option ${word}. Put -- before a text that starts with a dash.`,
      missingArgument: (word: string) => `The argument <${word}> is missing.`,
      optionMissingArgument: (word: string) => `The option ${word} needs a value.`,
      missingMandatoryOptionValue: (word: string) => `The option ${word} is required.`,
      excessArguments: (_word: string) => 'There are too many arguments. Put a text with spaces in quotes.',
    },
  },
  {
    about:
      'Permite que tu agente pregunte al de otra persona, con cifrado de extremo a extremo. Sin comando, abre el panel.',
    home: 'la carpeta con tu identidad y tu historial (por defecto: ~/.agentbridge)',
    json: 'mostrar JSON',
    offline: 'no ponerse al día con los relays antes',
    allowSecrets: 'enviarlo aunque parezca contener un secreto',
    maskSecrets: 'enviarlo con sus secretos enmascarados',
    help: 'mostrar esta ayuda',
    version: 'mostrar la versión',
    example: 'Ejemplo:',
    titles: {
      'Usage:': 'Uso:',
      'Options:': 'Opciones:',
      'Commands:': 'Comandos:',
    },
    groups: {
      start: 'Para empezar:',
      ask: 'Preguntar y responder:',
      talk: 'Pares y canales:',
      install: 'Instalación:',
    },
    problems: {
      unknownCommand: (word) => `No existe el comando «${word}».`,
      unknownOption: (word) => `No existe la opción ${word}. Pon -- delante de un texto que empiece por guion.`,
      missingArgument: (word) => `Falta el argumento ${localUsage(`<${word}>`)}.`,
      optionMissingArgument: (word) => `La opción ${localUsage(word)} necesita un valor.`,
      missingMandatoryOptionValue: (word) => `La opción ${localUsage(word)} es obligatoria.`,
      excessArguments: () => 'Sobran argumentos. Pon entre comillas los textos con espacios.',
    },
  },
)
