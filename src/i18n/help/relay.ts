import { catalogue } from '../catalogue.ts'

export const relayHelp = catalogue(
  {
    relay: 'Run a relay of your own',
    host: 'where to listen: 0.0.0.0 opens it to your network (default: 127.0.0.1)',
    port: 'the port; 0 picks a free one (default: 7777)',
    publicUrl: 'the address that others dial, if a name or a reverse proxy stands in front',
    key: 'Back up your identity, or restore it on another machine or in CI',
    export: 'Write your key, contacts and permissions, encrypted with a password (or AGENTBRIDGE_KEY_PASSWORD)',
    import: 'Restore a bundle, an nsec or a hex key from a file or stdin. A bundle only asks, until it is claimed',
    claim: 'Move the identity to this home, which then answers, receives and decides',
  },
  {
    relay: 'Pone en marcha tu propio relay',
    host: 'dónde escuchar: 0.0.0.0 lo abre a tu red (por defecto: 127.0.0.1)',
    port: 'el puerto; 0 elige uno libre (por defecto: 7777)',
    publicUrl: 'la dirección que usan los demás, si hay un nombre o un proxy inverso delante',
    key: 'Guarda una copia de tu identidad, o la restaura en otro equipo o en CI',
    export: 'Guarda tu clave, contactos y permisos, cifrados con una contraseña (o AGENTBRIDGE_KEY_PASSWORD)',
    import:
      'Restaura una copia, un nsec o una clave hexadecimal desde un archivo o stdin. Una copia solo pregunta hasta que la reclamas',
    claim: 'Trae la identidad a esta instalación, que pasa a responder, recibir y decidir',
  },
)
