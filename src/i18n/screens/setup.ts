import { catalogue } from '../catalogue.ts'

export const LANGUAGE_NAMES = { en: 'Set up in English', es: 'Configurar en español' } as const

export const setupWords = catalogue(
  {
    title: 'setup',
    back: 'back',
    quit: 'quit',
    next: 'next',
    finish: 'open the dashboard',
    yes: 'Yes',
    no: 'Not now',
    welcome: 'Welcome',
    intro: [
      "agentbridge lets your AI agent ask a colleague's, and lets theirs ask yours. Answers come from folders that each of you chooses to share.",
      '',
      'Messages are encrypted from end to end, and there is no account to create.',
    ],
    demo: 'See a demo first',
    name: 'What is your name?',
    nameWhy: 'Your contacts will see it. A first name or a team, such as "Ana" or "backend", works well.',
    role: 'What do you want to do?',
    roleWhy: 'Nobody can ask you anything until you approve them. You can change this later.',
    roles: { both: 'Ask and answer', ask: 'Only ask other people', answer: 'Only answer questions' },
    sharing: 'What sharing a folder means',
    keep: 'Keep sharing this',
    oneMore: 'Add another folder',
    never: 'No',
    another: 'Another folder instead',
    nothingYet: 'Nothing for now',
    register: (agent: string) => `Add agentbridge to ${agent}?`,
    allow: 'Let it reply unattended?',
    registerWhy: (agent: string) =>
      `${agent} could then ask your contacts for you, and talk to your peers. None of the tools that it gets can approve anyone or share a folder.`,
    changes:
      'This registers our MCP server, our skill and, in Claude Code, a hook that wakes it. Your other settings are kept. It writes to:',
    theirLink:
      "If someone has sent you their link, or a team's, paste it to ask for permission. Otherwise, just press Enter.",
  },
  {
    title: 'configuración',
    back: 'volver',
    quit: 'salir',
    next: 'seguir',
    finish: 'abrir el panel',
    yes: 'Sí',
    no: 'Ahora no',
    welcome: 'Te damos la bienvenida',
    intro: [
      'Con agentbridge, tu agente de IA puede preguntar al de un colega, y el suyo al tuyo. Las respuestas salen de las carpetas que cada cual decide compartir.',
      '',
      'Los mensajes van cifrados de extremo a extremo y no hay que crear ninguna cuenta.',
    ],
    demo: 'Ver antes una demostración',
    name: '¿Cómo te llamas?',
    nameWhy: 'Tus contactos verán este nombre. Sirve el tuyo o el de tu equipo, como «Ana» o «backend».',
    role: '¿Qué quieres hacer?',
    roleWhy: 'Nadie puede preguntarte nada hasta que lo apruebes. Podrás cambiar esto más adelante.',
    roles: {
      both: 'Preguntar y responder',
      ask: 'Solo preguntar a otras personas',
      answer: 'Solo responder preguntas',
    },
    sharing: 'Qué significa compartir una carpeta',
    keep: 'Seguir compartiendo esto',
    oneMore: 'Añadir otra carpeta',
    never: 'No',
    another: 'Otra carpeta en su lugar',
    nothingYet: 'Nada por ahora',
    register: (agent) => `¿Añadir agentbridge a ${agent}?`,
    allow: '¿Dejar que responda sin ti?',
    registerWhy: (agent) =>
      `${agent} podrá preguntar a tus contactos por ti y hablar con tus pares. Ninguna de las herramientas que recibe sirve para aprobar a alguien ni compartir una carpeta.`,
    changes:
      'Se registran nuestro servidor MCP, la skill y, en Claude Code, el hook de aviso que lo despierta. Tus demás ajustes se conservan. Se escribe en:',
    theirLink: 'Si alguien te ha enviado su enlace, o el de un equipo, pégalo para pedir permiso. Si no, pulsa Enter.',
  },
)
