import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { atEnd } from '../../../test/support/cleanup.ts'
import { folder } from '../../../test/support/files.ts'
import { mcp } from '../../../test/support/mcp.ts'
import { ms, percentile, type Row, timed } from '../harness.ts'

const WATCHER = "require('fs').watch(process.argv[1], () => console.log()); console.log()"

export default async function wake(): Promise<Row[]> {
  const file = join(folder({ bell: '' }), 'bell')
  const watcher = spawn(process.execPath, ['-e', WATCHER, file])
  atEnd(() => watcher.kill())
  await once(watcher.stdout, 'data')
  const home = { dir: folder() }
  const [writer, reader] = [await mcp(home), await mcp(home)]

  const times: Record<'ours' | 'bare', number[]> = { ours: [], bare: [] }
  for (let since = 0; since < 300; since++) {
    const woken = reader.call('bridge_wait', { channel: 'work', since })
    await sleep(15)
    // From the call that posts, so its commit to disk counts too.
    const time = timed(() => woken)
    await writer.call('bridge_post', { channel: 'work', from: 'api', body: 'Done.' })
    times.ours.push(await time)
    if ((await woken).messages[0]?.seq !== since + 1) throw new Error('The waiter did not get the post.')
    await sleep(15)
    const started = performance.now()
    writeFileSync(file, '!', { flag: 'r+' })
    await once(watcher.stdout, 'data')
    times.bare.push(performance.now() - started)
  }
  const [ours, bare] = [percentile(times.ours, 0.95), percentile(times.bare, 0.95)]
  return [
    {
      work: 'A local post waking `bridge_wait` in another process, p95',
      ours: ms(ours),
      baseline: `a bare \`fs.watch\`: ${ms(bare)}`,
      result: `${ms(ours - bare)} more`,
      target: 'within 15 ms',
      met: ours - bare <= 15,
    },
  ]
}
