// As much of Anthropic's Messages API and OpenAI's Responses and chat APIs as an engine needs.
import { toolNames as ourTools, SERVER } from '../fence/lockdown/lockdown.ts'

export interface Call {
  /** One of ours by its short name, or any other tool by the agent's name for it. */
  readonly name: string
  /** For Codex, the MCP server of a tool that is not ours. */
  readonly namespace?: string
  /** A text is for Codex's free-form tools. */
  readonly input?: object | string
}

type Speech = { readonly calls: readonly Call[] } | { readonly text: string }

export type Turn =
  Speech | { readonly status: number; readonly error: object; readonly headers?: Readonly<Record<string, string>> }

export interface ModelRequest {
  /** The whole request, as it was sent. */
  readonly body: string
  readonly model: string
  /** The tools on offer, ours by their short names. */
  readonly tools: readonly string[]
  /** What each call so far gave back. */
  readonly results: readonly string[]
  /** How many turns the model has had in this conversation. */
  readonly turn: number
}

interface StreamEvent {
  readonly type?: string
  readonly [field: string]: unknown
}

export interface ModelApi {
  parse(body: string): ModelRequest
  stream(request: ModelRequest, speech: Speech): StreamEvent[]
}

/** A message, a block or a tool: the APIs nest them freely. */
interface Item {
  readonly type?: string
  readonly role?: string
  readonly name?: string
  readonly text?: string
  readonly call_id?: string
  readonly content?: string | Item[]
  readonly output?: string | Item[]
  readonly tools?: Item[]
  readonly function?: Item
}

const NAMESPACE = `mcp__${SERVER}`
const isOurs = (name: string): boolean => ourTools({ history: {} }).includes(name)
const blocks = (content: Item['content']): Item[] =>
  typeof content === 'string' ? [{ text: content }] : (content ?? [])
const textOf = (content: Item['content']): string =>
  blocks(content)
    .map((block) => block.text ?? '')
    .join('\n')

function toolNames(tools: readonly Item[] = []): string[] {
  return tools.flatMap((tool) =>
    tool.tools ? toolNames(tool.tools) : (tool.name ?? tool.type ?? '').replace(`${NAMESPACE}__`, ''),
  )
}

export const messagesApi: ModelApi = {
  parse(body) {
    const { model, messages, tools } = JSON.parse(body) as { model: string; messages: Item[]; tools?: Item[] }
    const results = messages.flatMap(({ content }) => blocks(content)).filter(({ type }) => type === 'tool_result')
    return {
      body,
      model,
      tools: toolNames(tools),
      results: results.map(({ content }) => textOf(content)),
      turn: messages.filter(({ role }) => role === 'assistant').length,
    }
  },
  stream({ model, turn }, speech) {
    const parts =
      'text' in speech
        ? [{ block: { type: 'text', text: '' }, delta: { type: 'text_delta', text: speech.text } }]
        : speech.calls.map(({ name, input = {} }, index) => ({
            block: {
              type: 'tool_use',
              id: `toolu_${turn}_${index}`,
              name: isOurs(name) ? `${NAMESPACE}__${name}` : name,
              input: {},
            },
            delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
          }))
    const usage = { input_tokens: 100, output_tokens: 10 }
    return [
      {
        type: 'message_start',
        message: { id: `msg_${crypto.randomUUID()}`, type: 'message', role: 'assistant', model, content: [], usage },
      },
      ...parts.flatMap(({ block, delta }, index) => [
        { type: 'content_block_start', index, content_block: block },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: 'text' in speech ? 'end_turn' : 'tool_use' }, usage },
      { type: 'message_stop' },
    ]
  },
}

export const responsesApi: ModelApi = {
  parse(body) {
    const { model, input, tools } = JSON.parse(body) as { model: string; input: Item[]; tools?: Item[] }
    return {
      body,
      model,
      tools: [...toolNames(tools), ...input.flatMap((item) => toolNames(item.tools))],
      results: input.filter(({ type }) => type?.endsWith('call_output')).map(({ output }) => textOf(output)),
      turn: new Set(input.flatMap(({ call_id }) => call_id?.split('_')[1] ?? [])).size,
    }
  },
  stream({ turn }, speech) {
    const items =
      'text' in speech
        ? [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: speech.text }] }]
        : speech.calls.map(({ name, namespace, input = {} }, index) => ({
            call_id: `call_${turn}_${index}`,
            name,
            namespace: namespace ?? (isOurs(name) ? NAMESPACE : undefined),
            ...(typeof input === 'string'
              ? { type: 'custom_tool_call', input }
              : { type: 'function_call', arguments: JSON.stringify(input) }),
          }))
    const id = `resp_${crypto.randomUUID()}`
    return [
      { type: 'response.created', response: { id } },
      ...items.map((item) => ({ type: 'response.output_item.done', item })),
      {
        type: 'response.completed',
        response: { id, usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 } },
      },
    ]
  },
}

export const chatApi: ModelApi = {
  parse(body) {
    const { model, messages, tools = [] } = JSON.parse(body) as { model: string; messages: Item[]; tools?: Item[] }
    return {
      body,
      model,
      tools: toolNames(tools.map((tool) => tool.function ?? tool)),
      results: messages.filter(({ role }) => role === 'tool').map(({ content }) => textOf(content)),
      turn: messages.filter(({ role }) => role === 'assistant').length,
    }
  },
  stream({ turn }, speech) {
    const toCall = ({ name, input = {} }: Call, index: number): object => ({
      index,
      id: `call_${turn}_${index}`,
      function: { name, arguments: JSON.stringify(input) },
    })
    const delta = 'text' in speech ? { content: speech.text } : { tool_calls: speech.calls.map(toCall) }
    return [
      { choices: [{ index: 0, delta, finish_reason: 'text' in speech ? 'stop' : 'tool_calls' }] },
      { choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } },
    ]
  },
}
