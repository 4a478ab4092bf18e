import type { ServiceManager } from '../core/install/service/manager.ts'
import { catalogue } from './catalogue.ts'

function inspection(manager: ServiceManager['kind'], name: string): string {
  return {
    systemd: `systemctl --user status ${name}`,
    launchd: `launchctl print gui/$(id -u)/${name}`,
    schtasks: `schtasks /Query /V /FO LIST /TN ${name}`,
  }[manager]
}

export const serviceWords = catalogue(
  {
    rows: { service: 'Service', name: 'Name', file: 'File', log: 'Log' },
    states: {
      answering: 'running',
      standingBy: 'running; it takes over when the open dashboard or responder ends',
      stopped: 'installed, but not running',
      absent: 'not installed',
    },
    starting: 'Starting the service…',
    installed: 'It starts at every login, and again after a crash.',
    linger: 'To keep it running while you are logged out: loginctl enable-linger',
    withheld: (names: string, file: string) =>
      `No key or password is written into the service, so it lacks the ones in: ${names}\nIf it needs them, put NAME=value lines in ${file} and run "agentbridge service install" again.`,
    noScope: 'Questions wait until you share a folder: agentbridge setup-responder --share <folder>',
    howToInstall: 'Install it with: agentbridge service install',
    notRunning: (manager: ServiceManager['kind'], name: string) =>
      `For the cause, read the log or run: ${inspection(manager, name)}`,
    missing: (path: string) => `It needs ${path}, which is gone. Mend that with: agentbridge service install`,
    removed: 'The service is removed. Your identity and history are untouched.',
    nothing: 'No service is installed. Nothing was changed.',
    logsTo: (file: string) => `Running until stopped. The log is ${file}`,
    started: (version: string) => `agentbridge ${version} started.`,
    waiting: 'Another process is answering. The service takes over when that one ends.',
    changed: 'The program or the service was replaced or removed.',
    crashed: (kind: string) => `Ended by a bug (${kind}).`,
    seeStatus: '(for its words, run "agentbridge status --json").',
  },
  {
    rows: { service: 'Servicio', name: 'Nombre', file: 'Archivo', log: 'Registro' },
    states: {
      answering: 'en marcha',
      standingBy: 'en marcha; tomará el relevo cuando cierres el panel o el respondedor',
      stopped: 'instalado, pero detenido',
      absent: 'sin instalar',
    },
    starting: 'Arrancando el servicio…',
    installed: 'Arranca cada vez que inicias sesión, y de nuevo si se cae.',
    linger: 'Para que siga en marcha aunque cierres la sesión: loginctl enable-linger',
    withheld: (names, file) =>
      `En el servicio no se guardan claves ni contraseñas, así que le faltan las de: ${names}\nSi las necesita, escribe líneas NOMBRE=valor en ${file} y repite «agentbridge service install».`,
    noScope: 'Las preguntas esperarán hasta que compartas una carpeta: agentbridge setup-responder --share <carpeta>',
    howToInstall: 'Instálalo con: agentbridge service install',
    notRunning: (manager, name) => `Para saber por qué, lee el registro o ejecuta: ${inspection(manager, name)}`,
    missing: (path) => `Necesita ${path}, que ya no existe. Arréglalo con: agentbridge service install`,
    removed: 'Se ha quitado el servicio. Tu identidad y tu historial siguen intactos.',
    nothing: 'No hay ningún servicio instalado. No se ha cambiado nada.',
    logsTo: (file) => `En marcha hasta que lo detengas. El registro está en ${file}`,
    started: (version) => `agentbridge ${version} ha arrancado.`,
    waiting: 'Otro proceso está respondiendo. El servicio tomará el relevo cuando termine.',
    changed: 'Se ha sustituido o quitado el programa o el servicio.',
    crashed: (kind) => `Se ha cerrado por un error del programa (${kind}).`,
    seeStatus: '(para ver su mensaje, ejecuta «agentbridge status --json»).',
  },
)
