import { saveEngineSettings } from '../../src/core/responder/settings.ts'
import { saveScope } from '../../src/core/scopes/scopes.ts'
import { folder } from '../support/files.ts'
import { person } from '../support/people.ts'

const FILES = {
  'deploy.md': '# Deploy\n\nStaging is deployed every Tuesday.\nDB_PASSWORD=hunter2hunter2x9\n',
  'private/salaries.md': '# Salaries\n\nThe bonus is paid in March.\n',
  '.env': 'TOKEN=1',
}

/** Olga, who shares a folder. */
export async function owner(engine = 'excerpts', ...relays: string[]) {
  const home = await person('olga', ...relays)
  const shared = folder(FILES)
  await home.store.transaction((tx) =>
    saveScope(tx, { name: 'default', folders: [shared], personal: false, exclude: [] }),
  )
  await saveEngineSettings(home, { engine })
  return { home, shared }
}
