import { type ReportOptions, writeReport } from '../../core/api/report.ts'
import type { Cli } from '../cli.ts'
import { freshChannel } from './channel.ts'
import { reportMarkdown } from './report-markdown.ts'

export async function report(cli: Cli, options: ReportOptions, name: string): Promise<void> {
  const channel = await freshChannel(cli, name)
  const written = await writeReport(await cli.home(), channel, options, reportMarkdown)
  cli.print(written, written.path)
}
