import { catalogue, plural } from '../catalogue.ts'

type Tip = readonly [heading: string, how: string]

export const dashboardWords = catalogue(
  {
    detail: 'Detail',
    relays: (up: number, all: number) => `relays ${up}/${all}`,
    offline: 'offline',
    noMatch: 'Nothing matches. Esc shows everything.',
    notFound: (words: string) => `"${words}" is not in this text.`,
    noMore: (words: string) => `There is no further "${words}" that way.`,
    searchFirst: 'Press / to search, then n and N for the next and the previous match.',
    draftKept: 'Your draft is kept. The same key opens it again.',
    noSuchKey: (key: string) => `${key} does nothing here. ? lists the keys.`,
    undecided: (count: number) => `${plural(count, 'request waits', 'requests wait')} for you. Press 2 to look.`,
    held: (count: number) => `${plural(count, 'ticket waits', 'tickets wait')} for your answer.`,
    goToHeld: 'Press 3, then h.',
    listHeld: 'Press h to list only those.',
    nobodyAnswers: (count: number) =>
      `${plural(count, 'question waits', 'questions wait')} until you share a folder. Press s.`,
    unread: (since: string | null) =>
      `No relay has been read ${since ? `since ${since}` : 'yet'}, so news may be waiting.`,
    seeRequests: 'Press 2 to see who.',
    readerNotification: 'Someone new in your team can read your files.',
    stopsAnswering:
      'This dashboard was answering your questions. Unless a responder or the service runs, they now wait.\nTo answer with no window open: agentbridge service install',
    seeResponder: 'Press 4 to see why.',
    notification: 'A request is waiting for you.',
    leftUnsent: (count: number) =>
      `${plural(count, 'message is', 'messages are')} still in the outbox, and will leave when agentbridge next runs.`,
    start: [
      ['Ask someone', 'Press c and paste their link. Once they approve, n asks them a question.'],
      ['Let someone ask you', 'Press s to share a folder, and l for the link to send them.'],
      ['Let live agents talk', 'Press P to pair with another machine.'],
    ] as readonly Tip[],
    demo: {
      mark: 'demo',
      coming: 'You asked your team, and whoever knows answers. Press z to read it, n to ask.',
      approve: 'mobile wants to ask you. Press a to let them in.',
      ask: 'Now ask your own question: press n. Nothing is kept when you quit.',
      about: [
        'You are "backend", in the team "shop". Everyone here is a throwaway identity on this machine, and their messages are encrypted and carried as real ones are.',
        '',
        'When the stranger "mobile" asks for permission, approve it, and watch their question being answered from the shared folder.',
      ],
    },
  },
  {
    detail: 'Detalle',
    relays: (up, all) => `relays ${up}/${all}`,
    offline: 'sin conexión',
    noMatch: 'Nada coincide. Esc lo muestra todo.',
    notFound: (words) => `«${words}» no está en este texto.`,
    noMore: (words) => `No hay más «${words}» en esa dirección.`,
    searchFirst: 'Pulsa / para buscar, y luego n y N para la siguiente coincidencia y la anterior.',
    draftKept: 'Tu borrador sigue ahí. La misma tecla lo vuelve a abrir.',
    noSuchKey: (key) => `${key} no hace nada aquí. ? muestra las teclas.`,
    undecided: (count) =>
      `Tienes ${plural(count, 'solicitud pendiente', 'solicitudes pendientes')}. Pulsa 2 para decidir.`,
    held: (count) => `${plural(count, 'ticket espera', 'tickets esperan')} tu respuesta.`,
    goToHeld: 'Pulsa 3 y luego h.',
    listHeld: 'Pulsa h para ver solo los retenidos.',
    nobodyAnswers: (count) =>
      `${plural(count, 'pregunta espera', 'preguntas esperan')} a que compartas una carpeta. Pulsa s.`,
    unread: (since) => `Ningún relay leído ${since ? `desde ${since}` : 'todavía'}: puede haber novedades.`,
    seeRequests: 'Pulsa 2 para ver quién.',
    readerNotification: 'Alguien nuevo en tu equipo puede leer tus archivos.',
    stopsAnswering:
      'Este panel respondía tus preguntas. Si no hay un respondedor o el servicio en marcha, ahora esperan.\nPara responder sin ninguna ventana abierta: agentbridge service install',
    seeResponder: 'Pulsa 4 para saber más.',
    notification: 'Tienes una solicitud pendiente.',
    leftUnsent: (count) =>
      `${count === 1 ? 'Queda 1 mensaje' : `Quedan ${count} mensajes`} en la bandeja de salida, hasta que agentbridge vuelva a ejecutarse.`,
    start: [
      ['Pregunta a alguien', 'Pulsa c y pega su enlace. Cuando te apruebe, pregúntale con n.'],
      ['Deja que te pregunten', 'Pulsa s para compartir una carpeta y l para ver el enlace que debes enviar.'],
      ['Deja que los agentes hablen', 'Pulsa P para emparejarte con otra máquina.'],
    ],
    demo: {
      mark: 'demo',
      coming: 'Has preguntado a tu equipo, y responde quien lo sabe. z amplía; n pregunta.',
      approve: 'mobile quiere preguntarte. Pulsa a para darle permiso.',
      ask: 'Ahora pregunta tú: pulsa n. Al salir no se guarda nada.',
      about: [
        'Tú eres «backend», del equipo «shop». Todas las identidades son de prueba y están en esta máquina, y sus mensajes se cifran y viajan como los de verdad.',
        '',
        'Cuando «mobile» pida permiso, apruébalo y mira cómo se responde su pregunta con la carpeta compartida.',
      ],
    },
  },
)
