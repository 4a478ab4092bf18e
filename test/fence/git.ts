import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { folder } from '../support/files.ts'

const IDENTITY = ['-c', 'user.name=Olga', '-c', 'user.email=olga@example.com', '-c', 'init.defaultBranch=main']

/** Runs the real git, under the test's own personal folder unless `env` gives another. */
export const gitWith =
  (env: NodeJS.ProcessEnv, input?: string | Buffer) =>
  (dir: string, ...args: string[]) =>
    execFileSync('git', [...IDENTITY, ...args], {
      cwd: dir,
      env: { PATH: process.env.PATH, HOME: process.env.HOME, GIT_CONFIG_NOSYSTEM: '1', ...env },
      input,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 1e9,
    }).trim()

export const git = gitWith({})

export function write(dir: string, files: Record<string, string | Buffer>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true })
    writeFileSync(join(dir, path), content)
  }
}

/** A repository with these files, none of them committed. */
export function repository(files: Record<string, string | Buffer> = {}, ...options: string[]) {
  const dir = folder()
  git(dir, 'init', '--template=', ...options)
  write(dir, files)
  return dir
}

export interface Step {
  readonly message: string
  /** Null deletes a file, and `{ link }` makes a symbolic link. */
  readonly files?: Record<string, string | null | { link: string }>
  readonly author?: string
  readonly date?: string
  readonly branch?: string
  /** Earlier steps, by their index. The first parent is otherwise the branch's last commit. */
  readonly from?: number
  readonly merge?: number
  readonly tag?: string
}

const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`

function imported({ message, files = {}, author, date, branch = 'main', from, merge, tag }: Step, index: number) {
  const seconds = (date ? Date.parse(date) : Date.UTC(2024, 0, 1, 12, index)) / 1000
  const who = `${author ?? 'Olga <olga@example.com>'} ${seconds} +0000`
  const changes = Object.entries(files).map(([path, content]) => {
    if (content === null) return `D ${path}\n`
    return typeof content === 'string'
      ? `M 100644 inline ${path}\n${data(content)}`
      : `M 120000 inline ${path}\n${data(content.link)}`
  })
  return [
    `commit refs/heads/${branch}\nmark :${index + 1}\nauthor ${who}\ncommitter ${who}\n${data(message)}`,
    from === undefined ? '' : `from :${from + 1}\n`,
    merge === undefined ? '' : `merge :${merge + 1}\n`,
    ...changes,
    `\nget-mark :${index + 1}\n`,
    tag ? `tag ${tag}\nfrom :${index + 1}\ntagger ${who}\n${data('A release')}` : '',
  ].join('')
}

/** A repository with these commits, and `main` checked out. `ids` has one for each step. */
export function history(steps: readonly Step[], ...options: string[]) {
  const dir = repository({}, ...options)
  const ids = gitWith({}, steps.map(imported).join(''))(dir, 'fast-import', '--quiet').split('\n')
  git(dir, 'reset', '--hard', '--quiet')
  return { dir, ids }
}
