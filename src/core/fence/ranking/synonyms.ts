// Everyday words that an asker and a writer often swap for each other, a group on each line. They only reorder what the
// asker's own words have found.
export const SYNONYMS: readonly (readonly string[])[] = `
  add insert append
  remove delete drop erase uninstall rid discard strip
  clear clean purge wipe empty reset
  create generate build produce
  change edit modify update alter
  upgrade update bump
  show display print list view
  find search locate look
  check verify validate test
  fix repair solve
  start begin launch
  stop end exit quit kill terminate
  run execute invoke
  enable activate
  disable deactivate
  send transmit post
  save store write keep
  read load parse
  convert transform turn
  compare diff difference
  shorten truncate cut trim
  merge combine join
  limit restrict throttle
  allow permit grant
  block deny forbid reject
  force override
  declare specify define
  error failure crash
  bug issue problem
  folder directory
  config configuration settings options
  version release
  library package module dependency
  user account member
  permission rights access
  login authenticate
  size length width
  fast quick speed performance
  slow latency
  timeout time
  old outdated obsolete deprecated
  new latest newest recent
  big large huge
  small tiny short
  colour color
  text string
  terminal console
  docs documentation manual
  database db
  repository repo
  image picture photo
  cost price fee
  holiday vacation
  anadir agregar insertar
  borrar eliminar quitar suprimir
  cambiar modificar editar
  mostrar listar
  comprobar verificar validar
  arreglar corregir solucionar
  iniciar arrancar empezar
  enviar mandar
  guardar almacenar
  archivo fichero
  carpeta directorio
  precio coste costo tarifa
`
  .trim()
  .split('\n')
  .map((line) => line.trim().split(' '))
