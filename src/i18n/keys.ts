import { catalogue, plural } from './catalogue.ts'

export const keyWords = catalogue(
  {
    choose: 'Choose a password for the bundle: ',
    again: 'Type it again: ',
    password: 'Password: ',
    paste: 'Paste the bundle or key (it is not shown): ',
    exported: (file: string) => `Saved to ${file}. Whoever has it and the password can act as you.`,
    restored: (name: string, contacts: number) => `Restored ${name}, with ${plural(contacts, 'contact', 'contacts')}.`,
    bareKey: 'Imported the key. It came with no contacts: connect to each again.',
    alreadyHere: 'This identity is here already, and was left as it is.',
    onlyAsks:
      'This home only asks, since one home answers for an identity.\nTo answer, receive and decide here instead, run: agentbridge key claim',
    claimed: 'This home now answers, receives and decides. Any other will only ask, once it has read its relays.',
    inHistory: "That key is now in your shell's history. Next time, give it in a file or on stdin.",
  },
  {
    choose: 'Elige una contraseña para la copia: ',
    again: 'Repítela: ',
    password: 'Contraseña: ',
    paste: 'Pega la copia o la clave (no se muestra): ',
    exported: (file) => `Copia guardada en ${file}. Quien la tenga y sepa la contraseña puede hacerse pasar por ti.`,
    restored: (name, contacts) => `Se ha restaurado ${name}, con ${plural(contacts, 'contacto', 'contactos')}.`,
    bareKey: 'Clave importada. No traía contactos: vuelve a conectar con cada uno.',
    alreadyHere: 'Esta identidad ya estaba aquí y no se ha tocado.',
    onlyAsks:
      'Esta instalación solo pregunta, porque una sola responde por cada identidad.\nPara responder, recibir y decidir aquí, ejecuta: agentbridge key claim',
    claimed:
      'Ahora esta instalación responde, recibe y decide. Cualquier otra solo preguntará, en cuanto lea sus relays.',
    inHistory: 'Esa clave ha quedado en el historial de tu terminal. La próxima vez, pásala en un archivo o por stdin.',
  },
)
