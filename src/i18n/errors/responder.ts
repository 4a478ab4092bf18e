import { errorCatalogue } from '../catalogue.ts'

const API_EXAMPLE = 'agentbridge setup-responder --engine api --url http://localhost:11434/v1 --model qwen3'

export const responderErrors = errorCatalogue(
  {
    engine_missing: ({ engine, install }) => [
      `The engine ${engine} is not installed, or not on the PATH.`,
      `Install it with "${install}", or choose --engine excerpts, which needs no model.`,
    ],
    profile_not_folder: ({ path }) => [
      `${path} is not a folder.`,
      'A profile is a folder where the engine keeps its login. Name one, or a new one.',
    ],
    setting_needed: ({ engine, flag }) => [`The engine ${engine} needs ${flag}.`, `For example: ${API_EXAMPLE}`],
    setting_not_taken: ({ engine, flag }) => [
      `The engine ${engine} does not take ${flag}.`,
      'Name the engine that it is meant for, with --engine.',
    ],
    responder_running: ({ suspended }) =>
      suspended
        ? ['The responder for this identity is suspended, so nothing is answered.', 'Resume it with fg, or close it.']
        : [
            'A responder is already running for this identity.',
            'It may be the dashboard or the service. See it with: agentbridge status',
          ],
  },
  {
    engine_missing: ({ engine, install }) => [
      `El motor ${engine} no está instalado o no está en el PATH.`,
      `Instálalo con «${install}», o elige --engine excerpts, que no necesita modelo.`,
    ],
    profile_not_folder: ({ path }) => [
      `${path} no es una carpeta.`,
      'Un perfil es una carpeta donde el motor guarda su sesión. Indica una, aunque sea nueva.',
    ],
    setting_needed: ({ engine, flag }) => [`El motor ${engine} necesita ${flag}.`, `Por ejemplo: ${API_EXAMPLE}`],
    setting_not_taken: ({ engine, flag }) => [
      `El motor ${engine} no admite ${flag}.`,
      'Indica con --engine el motor al que va dirigido.',
    ],
    responder_running: ({ suspended }) =>
      suspended
        ? [
            'El respondedor de esta identidad está suspendido, así que no se responde nada.',
            'Reanúdalo con fg, o ciérralo.',
          ]
        : [
            'Ya hay un respondedor en marcha para esta identidad.',
            'Puede ser el panel o el servicio. Compruébalo con: agentbridge status',
          ],
  },
)
