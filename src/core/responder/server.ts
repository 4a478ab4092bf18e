// The tools as an MCP server on loopback, for one run. Only the agent engines load this, and with it the SDK.
import { randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import {
  CallToolRequestSchema,
  isJSONRPCRequest,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  type JSONRPCRequest,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js'
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv'
import { SERVER } from '../fence/lockdown/lockdown.ts'
import { VERSION } from '../package.ts'
import { callTool, definitionsOf } from './tool-calls.ts'
import type { Tools } from './tools.ts'

export interface ToolServer {
  readonly url: string
  /** Good for this run's ticket only, and for nothing once the server has closed. */
  readonly token: string
  close(): Promise<void>
}

const jsonSchemaValidator = new AjvJsonSchemaValidator()

export async function serveTools(tools: Tools): Promise<ToolServer> {
  const token = randomBytes(32).toString('hex')
  const expected = Buffer.from(`Bearer ${token}`)
  const exchange = await connect(describe(tools))
  const handle = async (request: IncomingMessage, response: ServerResponse): Promise<unknown> => {
    // Only a browser names an origin, and MCP requires that it be refused.
    if (request.headers.origin) return response.writeHead(403).end()
    const given = Buffer.from(request.headers.authorization ?? '')
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) return response.writeHead(401).end()
    if (request.method !== 'POST') return response.writeHead(405).end()
    const message = await json(request).catch(() => undefined)
    if (!JSONRPCMessageSchema.safeParse(message).success) return response.writeHead(400).end()
    if (!isJSONRPCRequest(message)) return response.writeHead(202).end()
    return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(await exchange(message)))
  }
  const listener = createServer((request, response) => handle(request, response).catch(() => response.destroy()))
  await once(listener.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(listener.address() as AddressInfo).port}/mcp`,
    token,
    async close() {
      listener.closeAllConnections()
      await once(listener.close(), 'close')
    },
  }
}

/** The SDK's HTTP transport needs a new server for each request, and loads a web framework. This one needs neither. */
async function connect(server: Server): Promise<(request: JSONRPCRequest) => Promise<JSONRPCMessage>> {
  const [ours, theirs] = InMemoryTransport.createLinkedPair()
  // By the order of arrival, since an agent that connects twice uses the same ids twice.
  const waiting: ((reply: JSONRPCMessage) => void)[] = []
  ours.onmessage = (message) => 'id' in message && waiting[Number(message.id)]?.(message)
  await server.connect(theirs)
  return (request) =>
    new Promise((resolve, reject) => {
      const id = waiting.push((reply) => resolve({ ...reply, id: request.id })) - 1
      ours.send({ ...request, id }).catch(reject)
    })
}

function describe(tools: Tools): Server {
  const server = new Server({ name: SERVER, version: VERSION }, { capabilities: { tools: {} }, jsonSchemaValidator })
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    // An agent runs calls to read-only tools side by side.
    tools: definitionsOf(tools).map((tool) => ({ ...tool, annotations: { readOnlyHint: tool.name !== 'reply' } })),
  }))
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const { text, isError } = await callTool(tools, params.name, params.arguments)
    // This spares the owner a last model turn with nothing to say.
    const endsTurn = params.name === 'reply' && !isError
    return { content: [{ type: 'text', text }], isError, ...(endsTurn && { _meta: { 'claude/endTurn': true } }) }
  })
  return server
}
