// The tools as a model meets them: their definitions, and a call from its arguments to the text that it gets back.
import { z } from 'zod'
import { toolNames } from '../fence/lockdown/lockdown.ts'
import { parseJson } from '../text.ts'
import { briefing } from './briefing.ts'
import { blameText, commitPageText, failureText, hitsText, listingText, logText, pageText } from './tool-results.ts'
import type { HistoryTools, Tools } from './tools.ts'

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
const words = z.string().max(1000)
const count = lenient(z.int().min(1).max(1e9))
const flag = lenient(z.boolean())

const TOOLS: Readonly<Record<string, Tool>> = {
  question: tool(
    'Gives the question to answer, what came before it, a map of the shared files and their best passages. Call it first.',
    {},
    briefing,
  ),
  list: tool(
    'Lists a shared folder, or the top one. Names of folders end in a slash. A glob, such as *.md, looks at any depth.',
    { path: path.optional(), glob: z.string().optional(), depth: count.optional() },
    async (tools, request) => listingText(await tools.list(request)),
  ),
  search: tool(
    'Finds passages in the shared files, best first, ignoring case and accents. Give a few words, a name to find its definition, or set regex, with context for the lines around each match.',
    {
      query: z.string(),
      regex: flag.optional(),
      path: path.optional(),
      glob: z.string().optional(),
      context: lenient(z.int().min(0).max(1e9)).optional(),
    },
    async (tools, request) => hitsText(await tools.search(request)),
  ),
  read: tool(
    'Reads lines of a shared file, PDF and Office files included. A long file, or a long line, comes a page at a time.',
    { path, from: count.optional(), to: count.optional(), column: count.optional() },
    async (tools, request) => pageText(await tools.read(request)),
  ),
  log: tool(
    'Lists commits, newest first. query finds words in their messages, and since takes a date or a tag.',
    {
      path: path.optional(),
      query: words.optional(),
      since: words.optional(),
      author: words.optional(),
      limit: count.optional(),
      skip: lenient(z.int().min(0).max(1e9)).optional(),
    },
    async ({ history }, request) => logText(await (history as HistoryTools).log(request)),
  ),
  show: tool(
    'Shows what a commit changed, in one file if path is given. A long diff comes a page at a time.',
    { commit: words, path: path.optional(), from: count.optional() },
    async ({ history }, request) => commitPageText(await (history as HistoryTools).show(request)),
  ),
  blame: tool(
    'Reads lines of a file, with the commit that last changed each: who, when and why.',
    { path, from: count.optional(), to: count.optional() },
    async ({ history }, request) => blameText(await (history as HistoryTools).blame(request)),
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
