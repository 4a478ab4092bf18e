// The five tools as an MCP server on loopback, for one run. Only the agent engines load this, and with it the SDK.
import { randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import {
  type CallToolResult,
  isJSONRPCRequest,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  type JSONRPCRequest,
} from '@modelcontextprotocol/sdk/types.js'
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv'
import { z } from 'zod'
import { BridgeError } from '../errors.ts'
import type { Page } from '../fence/documents/read.ts'
import { SERVER } from '../fence/lockdown/lockdown.ts'
import type { Hits, Listing } from '../fence/search/types.ts'
import type { Passage } from '../fence/types.ts'
import { VERSION } from '../package.ts'
import { clip } from '../text.ts'
import type { Tools } from './engine.ts'

export interface ToolServer {
  readonly url: string
  /** Good for this run's ticket only, and for nothing once the server has closed. */
  readonly token: string
  close(): Promise<void>
}

const path = z.string().max(4096)
const line = z.number().int().min(1)
const annotations = { readOnlyHint: true }

const DEFINITIONS = {
  question: { description: 'Gives the question to answer, who asks it, and what came before it. Call it first.' },
  list: {
    description: 'Lists a shared folder, or the top one. Names of folders end in a slash.',
    inputSchema: z.object({ path: path.optional() }),
    annotations,
  },
  search: {
    description:
      'Finds passages in the shared files, best first, ignoring case and accents. Give a few words, or set regex.',
    inputSchema: z.object({ query: z.string(), regex: z.boolean().optional(), path: path.optional() }),
    annotations,
  },
  read: {
    description: 'Reads lines of a shared file, PDF and Word included. A long file comes a page at a time.',
    inputSchema: z.object({ path, from: line.optional(), to: line.optional() }),
    annotations,
  },
  reply: {
    description: 'Sends the answer, once, and ends your work. Cite the lines that you relied on, best first.',
    inputSchema: z.object({
      answer: z.string(),
      confidence: z.enum(['sure', 'likely', 'unknown']),
      citations: z.array(z.object({ path, from: line, to: line })).optional(),
    }),
  },
}

/** Any other failure may quote an absolute path, so the model learns nothing of it. */
const FAILURES: Readonly<Record<string, string>> = {
  not_found: 'There is no such shared file or folder.',
  unreadable_file: 'That file cannot be read as text.',
  bad_query: 'The query or the range of lines is not valid.',
  empty_answer: 'Not sent: the answer is empty. Call reply again.',
  answer_too_long: 'Not sent: the answer is too long. Call reply again with a shorter one.',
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
async function connect(server: McpServer): Promise<(request: JSONRPCRequest) => Promise<JSONRPCMessage>> {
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

function describe(tools: Tools): McpServer {
  const server = new McpServer({ name: SERVER, version: VERSION }, { jsonSchemaValidator })
  server.registerTool('question', DEFINITIONS.question, () => worded(tools.question(), JSON.stringify))
  server.registerTool('list', DEFINITIONS.list, (request) => worded(tools.list(request), listing))
  server.registerTool('search', DEFINITIONS.search, (request) => worded(tools.search(request), hits))
  server.registerTool('read', DEFINITIONS.read, (request) => worded(tools.read(request), page))
  server.registerTool('reply', DEFINITIONS.reply, async (reply) => {
    const result = await worded(tools.reply(reply), () => 'Sent. Your work is done.')
    // This spares the owner a last model turn with nothing to say.
    return result.isError ? result : { ...result, _meta: { 'claude/endTurn': true } }
  })
  return server
}

async function worded<Result>(work: Promise<Result>, words: (result: Result) => string): Promise<CallToolResult> {
  try {
    return { content: [{ type: 'text', text: words(await work) }] }
  } catch (error) {
    const known = error instanceof BridgeError && FAILURES[error.code]
    const text = known ? `${known} ${JSON.stringify(error.details)}` : 'The tool failed.'
    return { content: [{ type: 'text', text }], isError: true }
  }
}

function listing({ entries, truncated }: Listing): string {
  const names = entries.map(({ name, kind }) => (kind === 'folder' ? `${name}/` : name))
  return [...names, ...(truncated ? ['(There is more. Use search.)'] : [])].join('\n') || '(Empty.)'
}

function hits(found: Hits): string {
  const more = found.truncated ? ['(There is more. Narrow the search.)'] : []
  const skipped = (found.skipped ?? []).map(({ path, problem }) => `\n(Not searched: ${clip(path, 200)}: ${problem}.)`)
  return ([...found.hits.map(passage), ...more].join('\n\n') || '(Nothing found.)') + skipped.join('')
}

function page(read: Page): string {
  const more = read.to < read.totalLines ? `\n(The file goes on to line ${read.totalLines}.)` : ''
  return passage(read) + more
}

/** Numbered, since a model that must count lines cites the wrong ones. */
function passage({ path, from, to, text }: Passage): string {
  const lines = text.split('\n').map((each, index) => `${from + index}\t${each}`)
  return [`${path}:${from}-${to}`, ...lines].join('\n')
}
