// The tools as a model meets them: their definitions, and a call from its arguments to the text that it gets back.
import { z } from 'zod'
import { toolNames } from '../fence/lockdown/lockdown.ts'
import { parseJson } from '../text.ts'
import { failureText, hitsText, listingText, pageText } from './tool-results.ts'
import type { Tools } from './tools.ts'

export interface ToolDefinition {
  readonly name: string
  readonly description: string
  readonly inputSchema: { readonly type: 'object' }
}

export interface ToolResult {
  readonly text: string
  readonly isError: boolean
}

interface Tool {
  readonly description: string
  readonly input: z.ZodType
  call(tools: Tools, input: never): Promise<string>
}

function tool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  call: (tools: Tools, input: z.output<z.ZodObject<Shape>>) => Promise<string>,
): Tool {
  return { description, input: z.object(shape), call }
}

/** Models send numbers, booleans and even lists as JSON inside a string. */
function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess((value) => (typeof value === 'string' ? (parseJson(value) ?? value) : value), schema)
}

const path = z.string().max(4096)
const count = lenient(z.int().min(1).max(1e9))
const flag = lenient(z.boolean())

const TOOLS: Readonly<Record<string, Tool>> = {
  question: tool('Gives the question to answer, and what came before it. Call it first.', {}, async (tools) =>
    JSON.stringify(await tools.question()),
  ),
  list: tool(
    'Lists a shared folder, or the top one. Names of folders end in a slash.',
    { path: path.optional() },
    async (tools, request) => listingText(await tools.list(request)),
  ),
  search: tool(
    'Finds passages in the shared files, best first, ignoring case and accents. Give a few words, or set regex.',
    { query: z.string(), regex: flag.optional(), path: path.optional() },
    async (tools, request) => hitsText(await tools.search(request)),
  ),
  read: tool(
    'Reads lines of a shared file, PDF and Office files included. A long file comes a page at a time.',
    { path, from: count.optional(), to: count.optional() },
    async (tools, request) => pageText(await tools.read(request)),
  ),
  reply: tool(
    'Sends the answer, once, and ends your work. Cite the lines that you relied on, best first.',
    {
      answer: z.string().default(''),
      confidence: z.enum(['sure', 'likely', 'unknown']),
      citations: lenient(z.array(z.object({ path, from: count, to: count }))).optional(),
    },
    (tools, reply) => tools.reply(reply).then(() => 'Sent. Your work is done.'),
  ),
}

export function definitionsOf(tools: Tools): ToolDefinition[] {
  return toolNames(tools).map((name) => {
    const { description, input } = TOOLS[name] as Tool
    const { $schema: _dialect, additionalProperties: _strict, ...schema } = z.toJSONSchema(input)
    return { name, description, inputSchema: { ...schema, type: 'object' } }
  })
}

/** It never throws: a failure is something for the model to read. */
export async function callTool(tools: Tools, name: string, input: unknown): Promise<ToolResult> {
  const found = toolNames(tools).includes(name) ? TOOLS[name] : undefined
  if (!found) return { text: `There is no such tool. Use: ${toolNames(tools).join(', ')}.`, isError: true }
  const given = Object.entries(input ?? {}).filter(([, value]) => value !== '' && value !== null)
  const parsed = found.input.safeParse(Object.fromEntries(given))
  if (!parsed.success) return { text: `The arguments are not valid.\n${z.prettifyError(parsed.error)}`, isError: true }
  try {
    return { text: await found.call(tools, parsed.data as never), isError: false }
  } catch (error) {
    return { text: failureText(error), isError: true }
  }
}
