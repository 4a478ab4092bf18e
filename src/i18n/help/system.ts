import { catalogue } from '../catalogue.ts'

export const systemHelp = catalogue(
  {
    service: 'Keep the responder running across logins and crashes',
    install: 'Start it now, and at every login',
    uninstall: 'Stop it, and remove it',
    status: 'Say whether it is running; exit 1 if not',
    run: 'What the service runs: answer whenever no other process does',
    detach: 'with no window, and again whenever it ends, as the Windows task runs it',
    events: 'Stream what needs you: requests, held answers, approvals and troubles',
    completion: 'Print the Tab completion for bash, zsh or fish',
  },
  {
    service: 'Mantiene el respondedor en marcha tras cada inicio de sesión o caída',
    install: 'Lo arranca ahora y cada vez que inicies sesión',
    uninstall: 'Lo detiene y lo quita',
    status: 'Indica si está en marcha; si no, termina con 1',
    run: 'Lo que ejecuta el servicio: responde cuando no lo hace otro proceso',
    detach: 'sin ventana, y de nuevo cada vez que termine, como lo ejecuta la tarea de Windows',
    events: 'Muestra en directo lo que te requiere: solicitudes, respuestas retenidas, aprobaciones y problemas',
    completion: 'Muestra el autocompletado para bash, zsh o fish',
  },
)
