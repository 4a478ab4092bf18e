// A channel's report.
import { mkdirSync, statSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import type { Channel } from '../channels/channels.ts'
import { safeName } from '../channels/files/names.ts'
import type { Home } from '../home.ts'
import type { Scenario, TestCycle } from '../report/cycle.ts'
import { type ChannelReport, readReport } from '../report/report.ts'

export type { ChannelReport, Scenario }

export interface ReportOptions {
  readonly thread?: string
  /** A file, or a folder in which the report gets a dated name. */
  readonly out?: string
}

/** `render` puts it into the owner's language. */
export async function writeReport(
  home: Home,
  channel: Channel,
  { thread, out }: ReportOptions,
  render: (report: ChannelReport) => AsyncIterable<string>,
): Promise<TestCycle & { readonly path: string }> {
  const report = await readReport(home.store, channel, thread)
  const namesFile = out && !/[/\\]$/.test(out) && !statSync(out, { throwIfNoEntry: false })?.isDirectory()
  const path = namesFile ? resolve(out) : resolve(out || join(home.dir, 'reports'), datedName(report))
  mkdirSync(dirname(path), { recursive: true })
  await writeFile(path, render(report), { mode: 0o600 })
  const { scenarios, bugs, cleanup } = report
  return { path, scenarios, bugs, cleanup }
}

function datedName({ channel, thread }: ChannelReport): string {
  const digits = new Date().toISOString().replace(/\D/g, '')
  const label = [digits.slice(0, 8), digits.slice(8, 14), channel, thread].filter(Boolean).join('-')
  return safeName(`${label.replace(/[\s/\\]/g, '_')}.md`)
}
