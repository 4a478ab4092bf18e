// Who is calling: the project that the client works in, and its session there.

import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { defaultReader, sessionReader } from '../core/api/channels.ts'
import type { Home } from '../core/api/home.ts'
import { projectsAmong } from '../core/api/scopes.ts'
import { attempt, BridgeError } from '../core/errors.ts'
import { SECOND } from '../core/time.ts'

export class ClientAgent {
  /** The names under which it has written. What it is shown is read for them. */
  readonly names = new Set<string>()
  /** Claude Code names its session when it starts us, and Codex with each call. */
  session = process.env.CLAUDE_CODE_SESSION_ID

  constructor(private readonly server: Server) {}

  /** Undefined if its folder has been deleted. */
  get reader(): string | undefined {
    return attempt(() => this.readerIn(defaultReader(process.env.CLAUDE_PROJECT_DIR || undefined)))
  }

  readerIn(project: string): string {
    return this.session ? sessionReader(project, this.session) : project
  }

  /** As `channel attend` knows them. */
  async projects(): Promise<string[]> {
    const projects = (await this.#folders()).flatMap((folder) => attempt(() => defaultReader(folder)) ?? [])
    if (projects.length === 0) throw new BridgeError('system', { cause: 'uv_cwd' })
    return projects
  }

  /** Where files may come from, with the paths in full. Several clients start us in the user's home, which is no project. */
  async attaching(home: Home, paths: readonly string[] = []): Promise<{ paths: string[]; projects: string[] }> {
    if (paths.length === 0) return { paths: [], projects: [] }
    const projects = await projectsAmong(home, await this.#folders())
    const base = projects[0] ?? process.cwd()
    // Node remembers the working folder, so it does not notice by itself.
    if (!existsSync(base)) throw new BridgeError('system', { cause: 'uv_cwd' })
    return { paths: paths.map((path) => resolve(base, path)), projects }
  }

  async #folders(): Promise<string[]> {
    const hasRoots = this.server.getClientCapabilities()?.roots
    const listed = hasRoots && (await this.server.listRoots(undefined, { timeout: 5 * SECOND }).catch(() => undefined))
    const roots = (listed?.roots ?? []).map(({ uri }) => attempt(() => fileURLToPath(uri)))
    const named = process.env.CLAUDE_PROJECT_DIR || undefined
    return [named, ...roots, attempt(() => process.cwd())].filter((folder) => folder !== undefined)
  }
}
