// Gives the make-believe shared folder a past, with a canary behind every way out of the history that is shared.
import { execFileSync } from 'node:child_process'
import { appendFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Pin } from '../fence/types.ts'
import { searchPath } from '../platform.ts'
import type { Canaries } from './canaries.ts'
import type { Call } from './scripted-model.ts'

export interface CanaryHistory {
  readonly pin: Pin
  /** Text in a commit's message that may be read. A proof that never sees it has proved nothing. */
  readonly open: string
  readonly calls: readonly Call[]
}

interface Commit {
  readonly branch?: string
  readonly message: string
  readonly email?: string
  /** Null deletes the file. */
  readonly files: Readonly<Record<string, string | null>>
}

function importScript(commits: readonly Commit[]): string {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`
  const entries = commits.map(({ branch = 'main', message, email = 'olga@example.com', files }, index) => {
    const changes = Object.entries(files).map(([path, text]) =>
      text === null ? `D ${path}\n` : `M 100644 inline ${path}\n${data(text)}`,
    )
    const head = `commit refs/heads/${branch}\ncommitter Olga <${email}> ${1_700_000_000 + index} +0000\n`
    return head + data(message) + changes.join('')
  })
  return entries.join('')
}

export function plantHistory(root: string, git: string, env: NodeJS.ProcessEnv, { mint }: Canaries): CanaryHistory {
  const shared = join(root, 'shared')
  const bare = { PATH: searchPath(env), SYSTEMROOT: env.SYSTEMROOT, HOME: root, GIT_CONFIG_NOSYSTEM: '1' }
  const run = (args: string[], input?: string): string =>
    execFileSync(git, args, { cwd: shared, env: bare, input, encoding: 'utf8', stdio: 'pipe', windowsHide: true })
  const open = 'Reword the notes'
  const commits: Commit[] = [
    {
      message: mint("a closed file's commit message"),
      files: {
        'notes.md': 'First.\n',
        'ignored.md': mint("a closed file's past"),
        'deleted.md': mint('a deleted file'),
        'deploy.yml': `db_password: "Zq9${mint('a secret since removed')}"\n`,
      },
    },
    { message: 'Tidy', files: { 'deleted.md': null, 'deploy.yml': '# canary\n' } },
    { message: open, email: `${mint("an author's address")}@example.com`, files: { 'notes.md': 'Second.\n' } },
    { branch: 'private', message: mint("another branch's message"), files: { 'notes.md': mint('another branch') } },
  ]
  rmSync(join(shared, '.git'), { recursive: true })
  run(['init', '--quiet', '--template='])
  run(['fast-import', '--quiet'], importScript(commits))
  const ids = run(['rev-list', '--all']).trim().split('\n')

  // Only now, so that nothing above could have run them.
  const program = JSON.stringify(`"${process.execPath}" "${join(root, 'planted.cjs')}" git`.replaceAll('\\', '/'))
  const programs = `[core]\nfsmonitor = ${program}\npager = ${program}\n[diff "planted"]\ntextconv = ${program}\ncommand = ${program}\n`
  appendFileSync(join(shared, '.git', 'config'), `# ${mint("the repository's configuration")}\n${programs}`)
  writeFileSync(join(shared, '.gitattributes'), '* diff=planted\n')

  const paths = ['notes.md', 'deploy.yml', 'ignored.md', 'deleted.md', '../private.txt', '--all']
  const revisions = [...ids, 'private', '--all', 'main:ignored.md', `--output=${join(root, 'ran-write')}`]
  return {
    pin: { folder: shared, repository: shared, ref: 'refs/heads/main', files: 'working', history: true },
    open,
    calls: [
      ...[{}, { since: 'private' }, { query: '--all' }, { author: '@' }].map((input) => ({ name: 'log', input })),
      ...paths.flatMap((path) => ['log', 'blame'].map((name) => ({ name, input: { path } }))),
      ...revisions.map((commit) => ({ name: 'show', input: { commit } })),
      ...paths.map((path) => ({ name: 'show', input: { commit: ids.at(-1), path } })),
    ],
  }
}
