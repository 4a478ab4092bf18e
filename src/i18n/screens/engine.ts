import { catalogue } from '../catalogue.ts'

export const engineWords = catalogue(
  {
    title: 'Who writes the answers?',
    about: 'The engine reads the shared folder for each question, and can do nothing else.',
    vendor: 'Claude Code and Codex use your own account, and send what they read to their vendor.',
    noAgent: 'Install Claude Code or Codex, and it will be offered here too.',
    engines: {
      claude: 'Claude Code writes them',
      codex: 'Codex writes them',
      api: "any model server with OpenAI's chat API, such as Ollama",
      excerpts: 'quotes passages, with no AI',
      manual: 'you write them',
    },
    settings: {
      url: "The address of the server's API, such as http://localhost:11434/v1. What the engine reads goes there.",
      model: 'The name of the model there. It must be one that can call tools.',
      keyEnv: 'If the server needs a key: the name of the environment variable that holds it, never the key itself.',
    },
    trying: 'Trying the server…',
    savedAnyway: 'The settings were saved. Questions wait until it works.',
    paused: 'Paused: questions wait until you press p again.',
    loginTitle: (engine: string) => `Log in to ${engine}`,
    checking: 'Checking the login…',
    loggedOut: (engine: string) =>
      `${engine} is not logged in, so questions would wait. Its own login opens here, and then you come back.`,
    stillOut: 'The login was not completed.',
    logInNow: 'Log in now',
    later: 'Later',
  },
  {
    title: '¿Quién escribe las respuestas?',
    about: 'El motor lee la carpeta compartida para cada pregunta y no puede hacer nada más.',
    vendor: 'Claude Code y Codex usan tu propia cuenta y envían lo que leen a su proveedor.',
    noAgent: 'Si instalas Claude Code o Codex, también aparecerán aquí.',
    engines: {
      claude: 'las escribe Claude Code',
      codex: 'las escribe Codex',
      api: 'cualquier servidor con la API de chat de OpenAI, como Ollama',
      excerpts: 'cita pasajes, sin IA',
      manual: 'las escribes tú',
    },
    settings: {
      url: 'La dirección de la API del servidor, como http://localhost:11434/v1. Lo que lee el motor se envía allí.',
      model: 'El nombre del modelo en ese servidor. Debe poder llamar a herramientas.',
      keyEnv: 'Si el servidor pide una clave: el nombre de la variable de entorno que la contiene, nunca la clave.',
    },
    trying: 'Probando el servidor…',
    savedAnyway: 'Los ajustes se han guardado. Las preguntas esperan hasta que funcione.',
    paused: 'En pausa: las preguntas esperan hasta que vuelvas a pulsar p.',
    loginTitle: (engine) => `Inicia sesión en ${engine}`,
    checking: 'Comprobando la sesión…',
    loggedOut: (engine) =>
      `${engine} no tiene la sesión iniciada, así que las preguntas esperarían. Su inicio de sesión se abre aquí y después vuelves.`,
    stillOut: 'El inicio de sesión no se completó.',
    logInNow: 'Iniciar sesión ahora',
    later: 'Más tarde',
  },
)
