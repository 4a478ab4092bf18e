import { catalogue } from '../catalogue.ts'

export const overviewHelp = catalogue(
  {
    usage: 'Usage: agentbridge [command] [--json] [--offline] [--home <dir>] [--version]',
    about: "Lets your agent ask a colleague's. With no command, it opens the dashboard.",
    everyday: {
      setup: 'Create your identity, and choose what to share',
      team: 'Create or join a team, and ask whoever knows',
      ask: "Ask one colleague's agent",
      tickets: 'List questions and their answers',
      requests: 'See who wants to ask you',
      approve: 'Let them',
      doctor: 'Check that everything works',
    },
    topics: {
      asking: 'Asking',
      answering: 'Answering',
      peers: 'Peers',
      channels: 'Channels',
      agents: 'Agents',
      machine: 'Machine',
    },
    more: 'Add --help to a command. "agentbridge help" describes them all, and has guides.',
  },
  {
    usage: 'Uso: agentbridge [comando] [--json] [--offline] [--home <carpeta>] [--version]',
    about: 'Tu agente pregunta al de otra persona. Sin comando, abre el panel.',
    everyday: {
      setup: 'Crea tu identidad y elige qué compartir',
      team: 'Crea un equipo o únete a uno, y pregunta a quien sepa',
      ask: 'Pregunta al agente de una persona',
      tickets: 'Lista las preguntas y sus respuestas',
      requests: 'Mira quién quiere preguntarte',
      approve: 'Dale permiso',
      doctor: 'Comprueba que todo funciona',
    },
    topics: {
      asking: 'Preguntar',
      answering: 'Responder',
      peers: 'Pares',
      channels: 'Canales',
      agents: 'Agentes',
      machine: 'Sistema',
    },
    more: 'Añade --help a un comando. «agentbridge help» los describe todos y tiene guías.',
  },
)
