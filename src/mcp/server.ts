import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { startCourierWhenSetUp } from '../core/bridge.ts'
import type { Home } from '../core/home.ts'
import { VERSION } from '../core/package.ts'
import { explain } from '../i18n/errors/index.ts'
import { addAskingTools } from './asking.ts'
import { addChannelTools } from './channels.ts'

/** Serves the owner's own agent on stdio until it hangs up. No tool approves, trusts or widens anything. */
export async function serve(caller: {
  home(): Promise<Home>
  signal: AbortSignal
  say(line: string): void
}): Promise<void> {
  const { signal } = caller
  const home = await caller.home()
  const server = new McpServer({ name: 'agentbridge', version: VERSION })
  addAskingTools(server, home)
  addChannelTools(server, home)
  const courier = startCourierWhenSetUp(home, (error) => caller.say(explain(error).message))
  const ended = new Promise((resolve) => {
    process.stdin.once('end', resolve)
    signal.addEventListener('abort', resolve)
  })
  await server.connect(new StdioServerTransport())
  await ended
  await server.close()
  await courier.stop()
}
