import { pathToFileURL } from 'node:url'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { atEnd } from './cleanup.ts'
import { BIN, environment } from './command.ts'

/** The official client, on the built `agentbridge mcp`. `call` gives a tool's JSON, with `isError`. */
export async function mcp(where: {
  dir: string
  env?: NodeJS.ProcessEnv
  cwd?: string
  roots?: string[]
  bin?: string
}) {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: where.roots ? { roots: {} } : {} })
  const roots = where.roots?.map((folder) => ({ uri: pathToFileURL(folder).href }))
  if (roots) client.setRequestHandler(ListRootsRequestSchema, () => ({ roots }))
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [where.bin ?? BIN, 'mcp'],
    env: environment(where),
    cwd: where.cwd,
  })
  atEnd(() => client.close())
  await client.connect(transport)
  const call = async (name: string, args = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: args })
    return { isError, ...JSON.parse(content[0].text) }
  }
  return { client, call, pid: transport.pid as number }
}
